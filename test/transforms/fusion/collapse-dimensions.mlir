// RUN: pyopt %s --linalg-collapse-dimensions --mlir-print-local-scope --verify-semantics | FileCheck %s
// RUN: pyopt %s --linalg-collapse-dimensions=dims=0,1 --verify-semantics | FileCheck %s --check-prefix=FIRST

#id = affine_map<(i, j, k) -> (i, j, k)>
#first = affine_map<(i, j, k) -> (0, j, k)>
#from_first_row = {indexing_maps = [#first, #id], iterator_types = ["parallel", "parallel", "parallel"]}

// CHECK-LABEL: func @zero_for_a_unit_loop
//       CHECK:   ins(%{{.*}} : tensor<12xi32>)
//       CHECK:     arith.remsi
// FIRST-LABEL: func @zero_for_a_unit_loop
//       FIRST:   ins(%{{.*}} : tensor<3x4xi32>)
func.func @zero_for_a_unit_loop(%x: tensor<1x3x4xi32>) -> tensor<1x3x4xi32> {
  %r = linalg.generic #from_first_row ins(%x : tensor<1x3x4xi32>) outs(%x : tensor<1x3x4xi32>) {
  ^bb0(%a: i32, %o: i32):
    %k = linalg.index 2 : index
    %n = arith.index_cast %k : index to i32
    %v = arith.addi %a, %n : i32
    linalg.yield %v : i32
  } -> tensor<1x3x4xi32>
  return %r : tensor<1x3x4xi32>
}

// CHECK-LABEL: func @zero_as_a_broadcast
//       CHECK:   affine_map<(d0, d1) -> (0, d1)>{{.*}} ins(%{{.*}} : tensor<1x12xi32>)
// FIRST-LABEL: func @zero_as_a_broadcast
//  FIRST-NEXT:   linalg.generic {{.*}} ins(%arg0 :
func.func @zero_as_a_broadcast(%x: tensor<1x3x4xi32>, %y: tensor<2x3x4xi32>) -> tensor<2x3x4xi32> {
  %r = linalg.generic #from_first_row ins(%x : tensor<1x3x4xi32>) outs(%y : tensor<2x3x4xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<2x3x4xi32>
  return %r : tensor<2x3x4xi32>
}

// FIRST-LABEL: func @zero_picks_a_row
//  FIRST-NEXT:   linalg.generic {{.*}} ins(%arg0 :
func.func @zero_picks_a_row(%x: tensor<5x3x4xi32>, %y: tensor<1x3x4xi32>) -> tensor<1x3x4xi32> {
  %r = linalg.generic #from_first_row ins(%x : tensor<5x3x4xi32>) outs(%y : tensor<1x3x4xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<1x3x4xi32>
  return %r : tensor<1x3x4xi32>
}

// CHECK-LABEL: func @reductions_merge_only_with_each_other
//       CHECK:   iterator_types = ["parallel", "reduction"]
func.func @reductions_merge_only_with_each_other(%x: tensor<2x?x4xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.generic {indexing_maps = [#id, affine_map<(i, j, k) -> (i)>], iterator_types = ["parallel", "reduction", "reduction"]}
      ins(%x : tensor<2x?x4xf32>) outs(%y : tensor<2xf32>) {
  ^bb0(%a: f32, %sum: f32):
    %v = arith.addf %a, %sum : f32
    linalg.yield %v : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: func @buffers
//       CHECK:   linalg.copy ins(%{{.*}} : memref<6xf32>)
//       CHECK:   linalg.copy ins(%arg1 :
func.func @buffers(%a: memref<2x3xf32>, %gapped: memref<2x3xf32, strided<[8, 1]>>, %b: memref<2x3xf32>) {
  linalg.copy ins(%a : memref<2x3xf32>) outs(%b : memref<2x3xf32>)
  linalg.copy ins(%gapped : memref<2x3xf32, strided<[8, 1]>>) outs(%a : memref<2x3xf32>)
  return
}

// CHECK-LABEL: func @bias_stays_beside_its_matmul
//       CHECK:   %[[BIAS:.+]] = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (0, d0)>]
//       CHECK:   linalg.matmul {{.*}} outs(%[[BIAS]] :
func.func @bias_stays_beside_its_matmul(%a: tensor<1x2xf32>, %b: tensor<2x4xf32>, %bias: tensor<4xf32>) -> tensor<1x4xf32> {
  %e = tensor.empty() : tensor<1x4xf32>
  %start = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%bias : tensor<4xf32>) outs(%e : tensor<1x4xf32>) {
  ^bb0(%x: f32, %o: f32):
    linalg.yield %x : f32
  } -> tensor<1x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<1x2xf32>, tensor<2x4xf32>) outs(%start : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}

// CHECK-LABEL: func @bias_of_two_long_loops_is_reshaped
//       CHECK:   linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>]
//       CHECK:   %[[BIAS:.+]] = tensor.expand_shape
//       CHECK:   linalg.matmul {{.*}} outs(%[[BIAS]] :
func.func @bias_of_two_long_loops_is_reshaped(%a: tensor<2x2xf32>, %bias: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %start = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%bias : tensor<2x2xf32>) outs(%bias : tensor<2x2xf32>) {
  ^bb0(%x: f32, %o: f32):
    %v = arith.negf %x : f32
    linalg.yield %v : f32
  } -> tensor<2x2xf32>
  %r = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%start : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: func @stride_of_a_unit_axis_does_not_matter
//       CHECK:   linalg.copy ins(%{{.*}} : memref<?xf32, strided<[?]>>)
func.func @stride_of_a_unit_axis_does_not_matter(%a: memref<1x?xf32, strided<[8, 1]>>, %b: memref<1x?xf32>) {
  linalg.copy ins(%a : memref<1x?xf32, strided<[8, 1]>>) outs(%b : memref<1x?xf32>)
  return
}

// CHECK-LABEL: func @result_sizes_are_the_loops
//       CHECK:   tensor.expand_shape {{.*}} output_shape [%{{.+}}, %{{.+}}] : tensor<?xf32> into tensor<2x?xf32>
func.func @result_sizes_are_the_loops(%a: tensor<?x?xf32>, %b: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %r = linalg.copy ins(%a : tensor<?x?xf32>) outs(%b : tensor<2x?xf32>) -> tensor<2x?xf32>
  return %r : tensor<2x?xf32>
}
