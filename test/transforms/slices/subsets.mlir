// RUN: pyopt %s --fold-tensor-subset-ops | FileCheck %s --check-prefix=INSERT
// RUN: pyopt %s --test-tensor-transform-patterns="test-fold-constant-extract-slice test-fold-consecutive-insert-extract-slice test-reassociative-reshape-folding" | FileCheck %s --check-prefixes=INSERT,ALL

// INSERT-LABEL: @covering_insert
// INSERT-NEXT: tensor.insert_slice %arg0 into %arg2[%arg3, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<8x4xf32>
func.func @covering_insert(%s: tensor<4xf32>, %m: tensor<1x4xf32>, %t: tensor<8x4xf32>, %i: index) -> tensor<8x4xf32> {
  %0 = tensor.insert_slice %s into %m[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
  %1 = tensor.insert_slice %0 into %t[%i, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<8x4xf32>
  return %1 : tensor<8x4xf32>
}

// INSERT-LABEL: @partial_insert
// INSERT-COUNT-2: tensor.insert_slice
func.func @partial_insert(%s: tensor<3xf32>, %m: tensor<4xf32>, %t: tensor<8xf32>) -> tensor<8xf32> {
  %0 = tensor.insert_slice %s into %m[0] [3] [1] : tensor<3xf32> into tensor<4xf32>
  %1 = tensor.insert_slice %0 into %t[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %1 : tensor<8xf32>
}

// ALL-LABEL: @slice_of_slice
// ALL-NEXT: tensor.extract_slice %arg0[2, 7] [1, 2] [1, 6] : tensor<4x20xf32> to tensor<2xf32>
func.func @slice_of_slice(%t: tensor<4x20xf32>) -> tensor<2xf32> {
  %0 = tensor.extract_slice %t[2, 1] [1, 6] [1, 3] : tensor<4x20xf32> to tensor<6xf32>
  %1 = tensor.extract_slice %0[2] [2] [2] : tensor<6xf32> to tensor<2xf32>
  return %1 : tensor<2xf32>
}

// ALL-LABEL: @slice_of_constant
// ALL-NEXT: dense<[4, 6]>
func.func @slice_of_constant() -> tensor<2xi32> {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %0 = tensor.extract_slice %t[1, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>
  return %0 : tensor<2xi32>
}

// ALL-LABEL: @unit_reshapes
// ALL-NEXT: %extracted_slice = tensor.extract_slice %arg0[1, 0] [1, 4] [1, 1] : tensor<2x4xf32> to tensor<4xf32>
// ALL-NEXT: tensor.insert_slice %extracted_slice into %arg1[0, 1] [4, 1] [1, 1] : tensor<4xf32>
func.func @unit_reshapes(%t: tensor<2x4xf32>, %u: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %0 = tensor.extract_slice %t[1, 0] [1, 4] [1, 1] : tensor<2x4xf32> to tensor<1x4xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
  %2 = tensor.expand_shape %1 [[0, 1]] output_shape [4, 1] : tensor<4xf32> into tensor<4x1xf32>
  %3 = tensor.insert_slice %2 into %u[0, 1] [4, 1] [1, 1] : tensor<4x1xf32> into tensor<4x2xf32>
  return %3 : tensor<4x2xf32>
}

// ALL-LABEL: @real_reshape
// ALL: tensor.collapse_shape
func.func @real_reshape(%t: tensor<4x4xf32>) -> tensor<8xf32> {
  %0 = tensor.extract_slice %t[1, 0] [2, 4] [1, 1] : tensor<4x4xf32> to tensor<2x4xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  return %1 : tensor<8xf32>
}
