// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @static_sizes_are_constant
// CHECK-NEXT: %0 = shape.const_shape [2, 5] : tensor<2xindex>
// CHECK-NEXT: return %0
func.func @static_sizes_are_constant(%t: tensor<2x5xf32>) -> tensor<2xindex> {
  %0 = shape.shape_of %t : tensor<2x5xf32> -> tensor<2xindex>
  %1 = shape.to_extent_tensor %0 : tensor<2xindex> -> tensor<2xindex>
  return %1 : tensor<2xindex>
}

// CHECK-LABEL: @dynamic_sizes
// CHECK-DAG: tensor.dim %arg0, %arg1
// CHECK-DAG: shape.shape_of %arg0 : tensor<?x5xf32> -> tensor<2xindex>
// CHECK-NOT: tensor.cast
func.func @dynamic_sizes(%t: tensor<?x5xf32>, %i: index) -> (index, tensor<2xindex>) {
  %0 = shape.shape_of %t : tensor<?x5xf32> -> tensor<?xindex>
  %1 = tensor.extract %0[%i] : tensor<?xindex>
  %2 = tensor.cast %0 : tensor<?xindex> to tensor<2xindex>
  return %1, %2 : index, tensor<2xindex>
}

// CHECK-LABEL: @a_cast_asserts_an_unknown_rank
// CHECK: tensor.cast
func.func @a_cast_asserts_an_unknown_rank(%t: tensor<*xf32>) -> tensor<2xindex> {
  %0 = shape.shape_of %t : tensor<*xf32> -> tensor<?xindex>
  %1 = tensor.cast %0 : tensor<?xindex> to tensor<2xindex>
  return %1 : tensor<2xindex>
}

// CHECK-LABEL: @sizes_of_a_reshape
// CHECK-NEXT: arith.index_cast %arg1 : tensor<2xi32> to tensor<2xindex>
// CHECK-NEXT: return
func.func @sizes_of_a_reshape(%t: tensor<?xf32>, %sizes: tensor<2xi32>) -> tensor<2xindex> {
  %0 = tensor.reshape %t(%sizes) : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = shape.shape_of %0 : tensor<?x?xf32> -> tensor<2xindex>
  return %1 : tensor<2xindex>
}
