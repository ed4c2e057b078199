// RUN: pyopt %s --eliminate-empty-tensors --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --empty-tensor-to-alloc-tensor | FileCheck %s --check-prefix=ALLOC
// RUN: pyopt %s --empty-tensor-to-alloc-tensor | not grep tensor.empty

// ALLOC-COUNT-2: bufferization.alloc_tensor() : tensor<2xf32>

// CHECK-LABEL: @offset_moves_up
// CHECK: %[[AT:.*]] = arith.constant 1
// CHECK: %[[PART:.*]] = tensor.extract_slice %arg0[%[[AT]]]
// CHECK: linalg.fill {{.*}} outs(%[[PART]]
func.func @offset_moves_up(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %at = arith.constant 1 : index
  %r = tensor.insert_slice %f into %t[%at] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @destination_needs_the_source
// CHECK-NOT: tensor.extract_slice
func.func @destination_needs_the_source(%x: f32) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %t = tensor.concat dim(0) %f, %f : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %f into %t[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func @before_copy
// CHECK: linalg.fill {{.*}} outs(%arg1
func.func @before_copy(%x: f32, %t: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  %r = linalg.copy ins(%f : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func @before_converting_copy
// CHECK: linalg.fill {{.*}} outs(%0
func.func @before_converting_copy(%x: f16, %t: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf16>
  %f = linalg.fill ins(%x : f16) outs(%e : tensor<4xf16>) -> tensor<4xf16>
  %r = linalg.copy ins(%f : tensor<4xf16>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
