// RUN: pyopt %s --verify-semantics \
// RUN:   --test-tensor-transform-patterns="test-drop-redundant-insert-slice-rank-expansion test-fold-extract-from-collapse-shape" | FileCheck %s

// CHECK-LABEL: @there_and_back(
// CHECK-NEXT: tensor.extract_slice %arg0[1, 0] [1, 3] [1, 1] : tensor<2x4xf32> to tensor<3xf32>
func.func @there_and_back(%x: tensor<2x4xf32>, %d: tensor<1x2x4xf32>) -> tensor<3xf32> {
  %i = tensor.insert_slice %x into %d[0, 0, 0] [1, 2, 4] [1, 1, 1] : tensor<2x4xf32> into tensor<1x2x4xf32>
  %r = tensor.extract_slice %i[0, 1, 0] [1, 1, 3] [1, 1, 1] : tensor<1x2x4xf32> to tensor<3xf32>
  return %r : tensor<3xf32>
}

// CHECK-LABEL: @keeps_part_of_the_destination(
// CHECK-NEXT: tensor.extract_slice
// CHECK-NEXT: tensor.insert_slice
func.func @keeps_part_of_the_destination(%x: tensor<3x4xf32>, %d: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %s = tensor.extract_slice %x[2, 0] [1, 4] [1, 1] : tensor<3x4xf32> to tensor<4xf32>
  %r = tensor.insert_slice %s into %d[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// CHECK-LABEL: @element(
// CHECK: tensor.extract %arg0[%c1, %c2]
func.func @element(%x: tensor<2x3xf32>) -> f32 {
  %c5 = arith.constant 5 : index
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %r = tensor.extract %flat[%c5] : tensor<6xf32>
  return %r : f32
}
