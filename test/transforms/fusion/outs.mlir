// RUN: pyopt %s --linalg-fuse-elementwise-ops --verify-semantics | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: pyopt %s --linalg-fuse-elementwise | FileCheck %s --check-prefixes=CHECK,KEEP
// RUN: pyopt %s --linalg-fuse-elementwise-ops=keep-argument-outs | FileCheck %s --check-prefixes=CHECK,KEEP

#id = affine_map<(i) -> (i)>
#id2 = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func @destination
//        FREE:   %[[E:.+]] = tensor.empty()
//        FREE:   outs(%[[E]] :
//        KEEP:   outs(%arg1 :
func.func @destination(%x: tensor<4xf32>, %into: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%into : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.sin %a : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func @linearised_write_covers_all
//        FREE:   tensor.empty
func.func @linearised_write_covers_all(%x: tensor<2x3xf32>, %into: tensor<6xf32>) -> tensor<6xf32> {
  %r = linalg.generic {indexing_maps = [#id2, affine_map<(i, j) -> (i * 3 + j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2x3xf32>) outs(%into : tensor<6xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// CHECK-LABEL: func @strided_write_leaves_gaps
//       CHECK:   outs(%arg1 :
func.func @strided_write_leaves_gaps(%x: tensor<3xf32>, %into: tensor<5xf32>) -> tensor<5xf32> {
  %r = linalg.generic {indexing_maps = [#id, affine_map<(i) -> (i * 2)>], iterator_types = ["parallel"]}
      ins(%x : tensor<3xf32>) outs(%into : tensor<5xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<5xf32>
  return %r : tensor<5xf32>
}

// CHECK-LABEL: func @loop_that_may_not_run
//       CHECK:   outs(%arg1 :
func.func @loop_that_may_not_run(%x: tensor<2x?xf32>, %into: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.generic {indexing_maps = [#id2, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<2x?xf32>) outs(%into : tensor<2xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: func @reversed_write_covers_all
//        FREE:   tensor.empty
func.func @reversed_write_covers_all(%x: tensor<4xf32>, %into: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [#id, affine_map<(i) -> (3 - i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%into : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func @shifted_write_misses_one
//       CHECK:   outs(%arg1 :
func.func @shifted_write_misses_one(%x: tensor<3xf32>, %into: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [#id, affine_map<(i) -> (i + 1)>], iterator_types = ["parallel"]}
      ins(%x : tensor<3xf32>) outs(%into : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// Fusing the reshape puts an expand_shape between the argument and the generic.
// CHECK-LABEL: func @reshaped_destination
//        FREE:   tensor.empty
//        KEEP:   %[[INTO:.+]] = tensor.expand_shape %arg1
//        KEEP:   outs(%[[INTO]] :
func.func @reshaped_destination(%x: tensor<2x3xf32>, %into: tensor<6xf32>) -> tensor<6xf32> {
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      ins(%flat : tensor<6xf32>) outs(%into : tensor<6xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.sin %a : f32
    linalg.yield %v : f32
  } -> tensor<6xf32>
  return %r : tensor<6xf32>
}
