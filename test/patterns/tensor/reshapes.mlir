// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s
// RUN: pyopt %s --test-tensor-transform-patterns=test-expand-shape-bubbling | FileCheck %s --check-prefix=BUBBLE

// CHECK-LABEL: @round_trip
// CHECK-NEXT: return %arg0
func.func @round_trip(%t: tensor<?x4xf32>, %n: index) -> tensor<?x4xf32> {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %1 : tensor<?x4xf32>
}

// Neither two dynamic sizes, nor one beside a zero, follow from their product.
// CHECK-LABEL: @sizes_may_change
// CHECK: return %expanded, %expanded_1
// BUBBLE-LABEL: @sizes_may_change
// BUBBLE: return %expanded, %expanded_1
func.func @sizes_may_change(%t: tensor<?x?xf32>, %u: tensor<?x0xf32>, %n: index) -> (tensor<?x?xf32>, tensor<?x0xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>
  %2 = tensor.collapse_shape %u [[0, 1]] : tensor<?x0xf32> into tensor<?xf32>
  %3 = tensor.expand_shape %2 [[0, 1]] output_shape [%n, 0] : tensor<?xf32> into tensor<?x0xf32>
  return %1, %3 : tensor<?x?xf32>, tensor<?x0xf32>
}

// CHECK-LABEL: @collapse_of_expand
// CHECK: %0 = arith.muli %arg1, %c3
// CHECK-NEXT: tensor.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [%0, 5]
func.func @collapse_of_expand(%t: tensor<?xf32>, %n: index) -> tensor<?x5xf32> {
  %0 = tensor.expand_shape %t [[0, 1, 2]] output_shape [%n, 3, 5] : tensor<?xf32> into tensor<?x3x5xf32>
  %1 = tensor.collapse_shape %0 [[0, 1], [2]] : tensor<?x3x5xf32> into tensor<?x5xf32>
  return %1 : tensor<?x5xf32>
}

// CHECK-LABEL: @groups_cross
// CHECK-NEXT: tensor.expand_shape
// CHECK-NEXT: tensor.collapse_shape
func.func @groups_cross(%t: tensor<6x5xf32>) -> tensor<2x15xf32> {
  %0 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 3, 5] : tensor<6x5xf32> into tensor<2x3x5xf32>
  %1 = tensor.collapse_shape %0 [[0], [1, 2]] : tensor<2x3x5xf32> into tensor<2x15xf32>
  return %1 : tensor<2x15xf32>
}

// CHECK-LABEL: @expand_of_collapse
// CHECK-NEXT: tensor.collapse_shape %arg0 {{\[\[}}0], [1, 2]]
// CHECK-NEXT: return
// BUBBLE-LABEL: @expand_of_collapse
// BUBBLE-NEXT: tensor.collapse_shape
// BUBBLE-NEXT: tensor.expand_shape
func.func @expand_of_collapse(%t: tensor<2x3x5xf32>) -> tensor<2x15xf32> {
  %0 = tensor.collapse_shape %t [[0, 1, 2]] : tensor<2x3x5xf32> into tensor<30xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 15] : tensor<30xf32> into tensor<2x15xf32>
  return %1 : tensor<2x15xf32>
}

// BUBBLE-LABEL: @independent_axes
// BUBBLE: %dim = tensor.dim %arg0, %c0
// BUBBLE-NEXT: tensor.expand_shape %arg0 {{\[\[}}0], [1], [2, 3]] output_shape [%dim, 3, 2, 5]
// BUBBLE-NEXT: tensor.collapse_shape %expanded {{\[\[}}0, 1], [2], [3]]
func.func @independent_axes(%t: tensor<?x3x10xf32>, %n: index) -> tensor<?x2x5xf32> {
  %0 = tensor.collapse_shape %t [[0, 1], [2]] : tensor<?x3x10xf32> into tensor<?x10xf32>
  %1 = tensor.expand_shape %0 [[0], [1, 2]] output_shape [%n, 2, 5] : tensor<?x10xf32> into tensor<?x2x5xf32>
  return %1 : tensor<?x2x5xf32>
}

// CHECK-LABEL: @through_casts
// CHECK-NEXT: output_shape [3, 2] : tensor<6xf32> into tensor<3x2xf32>
// CHECK-NEXT: tensor.cast %expanded : tensor<3x2xf32> to tensor<?x2xf32>
func.func @through_casts(%t: tensor<6xf32>) -> tensor<?x2xf32> {
  %c3 = arith.constant 3 : index
  %0 = tensor.cast %t : tensor<6xf32> to tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%c3, 2] : tensor<?xf32> into tensor<?x2xf32>
  return %1 : tensor<?x2xf32>
}

// The type in the middle asserts a size that neither end does.
// CHECK-LABEL: @cast_asserts_a_size
// CHECK-COUNT-2: tensor.cast
func.func @cast_asserts_a_size(%t: tensor<?x?xf32>) -> tensor<?x3xf32> {
  %0 = tensor.cast %t : tensor<?x?xf32> to tensor<2x?xf32>
  %1 = tensor.cast %0 : tensor<2x?xf32> to tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}
