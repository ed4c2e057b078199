// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries no-analysis-func-filter=b" | FileCheck %s

// CHECK-LABEL: func.func @a
// CHECK-NOT: memref.copy
// CHECK-LABEL: func.func @b
// CHECK-COUNT-2: memref.copy
func.func @a(%t: tensor<2xf32>, %x: f32, %i: index) -> tensor<2xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @b(%t: tensor<2xf32>, %x: f32, %i: index) -> tensor<2xf32> {
  %r = tensor.insert %x into %t[%i] : tensor<2xf32>
  %s = call @a(%r, %x, %i) : (tensor<2xf32>, f32, index) -> tensor<2xf32>
  return %s : tensor<2xf32>
}
