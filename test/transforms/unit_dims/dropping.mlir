// RUN: pyopt %s --linalg-fold-unit-extent-dims --verify-semantics | FileCheck %s
// RUN: pyopt %s --linalg-fold-unit-extent-dims=use-rank-reducing-slices --verify-semantics | FileCheck %s --check-prefix=SLICES
// RUN: pyopt %s --linalg-inline-scalar-operands --verify-semantics | FileCheck %s --check-prefix=SCALARS

#id2 = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func @unit_loop
//       CHECK:   iterator_types = ["parallel"]} ins(%{{.*}} : tensor<i32>, tensor<4xi32>)
//       CHECK:     linalg.index 0
// SLICES-LABEL: func @unit_loop
//       SLICES:   tensor.extract_slice
//       SLICES:   tensor.insert_slice
// SCALARS-LABEL: func @unit_loop
//       SCALARS:   linalg.generic {{.*}}]} outs(
//       SCALARS:     tensor.extract %arg0[%c0]
func.func @unit_loop(%s: tensor<1xi32>, %y: tensor<1x4xi32>) -> tensor<1x4xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (0)>, #id2], iterator_types = ["parallel", "parallel"]}
      ins(%s : tensor<1xi32>) outs(%y : tensor<1x4xi32>) {
  ^bb0(%a: i32, %old: i32):
    %j = linalg.index 1 : index
    %n = arith.index_cast %j : index to i32
    %p = arith.muli %a, %n : i32
    %v = arith.addi %p, %old : i32
    linalg.yield %v : i32
  } -> tensor<1x4xi32>
  return %r : tensor<1x4xi32>
}

// CHECK-LABEL: func @only_unpadded_unit_axes_go
//       CHECK:   tensor<1x2xf32> to tensor<3x2xf32>
func.func @only_unpadded_unit_axes_go(%x: tensor<1x1x2xf32>) -> tensor<1x3x2xf32> {
  %p = tensor.pad %x low[0, 2, 0] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    %one = arith.constant 1.0 : f32
    tensor.yield %one : f32
  } : tensor<1x1x2xf32> to tensor<1x3x2xf32>
  return %p : tensor<1x3x2xf32>
}

// CHECK-LABEL: func @slices
//       CHECK:   tensor<4x4x4xf32> to tensor<2xf32>
//       CHECK:   tensor<2xf32> into tensor<4x4x4xf32>
func.func @slices(%x: tensor<4x4x4xf32>) -> tensor<4x4x4xf32> {
  %s = tensor.extract_slice %x[1, 2, 0] [1, 1, 2] [1, 1, 2] : tensor<4x4x4xf32> to tensor<1x2xf32>
  %r = tensor.insert_slice %s into %x[3, 0, 1] [1, 2, 1] [1, 1, 1] : tensor<1x2xf32> into tensor<4x4x4xf32>
  return %r : tensor<4x4x4xf32>
}

// CHECK-LABEL: func @buffers
//       CHECK:   memref.collapse_shape %arg0 {{.*}} into memref<4xf32>
//       CHECK:   iterator_types = ["parallel", "parallel"]} outs(%arg1
// SLICES-LABEL: func @buffers
//       SLICES:   memref.subview %arg0[0, 0] [1, 4] [1, 1]
func.func @buffers(%plain: memref<1x4xf32>, %laid_out: memref<1x4xf32, strided<[8, 2]>>, %x: f32) {
  linalg.generic {indexing_maps = [#id2], iterator_types = ["parallel", "parallel"]} outs(%plain : memref<1x4xf32>) {
  ^bb0(%old: f32):
    linalg.yield %x : f32
  }
  linalg.generic {indexing_maps = [#id2], iterator_types = ["parallel", "parallel"]}
      outs(%laid_out : memref<1x4xf32, strided<[8, 2]>>) {
  ^bb0(%old: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: func @size_of_an_insertion
//   CHECK-NOT:   tensor.insert_slice
//       CHECK:   tensor.dim %arg1
func.func @size_of_an_insertion(%part: tensor<2xf32>, %whole: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %r = tensor.insert_slice %part into %whole[0] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %n = tensor.dim %r, %c0 : tensor<?xf32>
  return %n : index
}
