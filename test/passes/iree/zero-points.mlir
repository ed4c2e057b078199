// RUN: pyopt %s --iree-global-opt-quantized-matmul-to-matmul --mlir-print-local-scope --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @one_zero_point(
// CHECK: linalg.matmul
// CHECK: } -> tensor<2xi32>
// CHECK-NOT: tensor<4xi32>
// CHECK: return
func.func @one_zero_point(%x: tensor<2x3xi8>, %w: tensor<3x4xi8>, %p: i32, %q: i32, %y: tensor<2x4xi32>) -> tensor<2x4xi32> {
  %zero = arith.constant 0 : i32
  %m = linalg.quantized_matmul ins(%x, %w, %zero, %q : tensor<2x3xi8>, tensor<3x4xi8>, i32, i32) outs(%y : tensor<2x4xi32>) -> tensor<2x4xi32>
  return %m : tensor<2x4xi32>
}

// CHECK-LABEL: @both_dynamic(
// CHECK: linalg.batch_matmul
// CHECK: } -> tensor<?x2xi32>
// CHECK: } -> tensor<?x4xi32>
// CHECK: arith.index_cast
func.func @both_dynamic(%x: tensor<?x2x?xi8>, %w: tensor<?x?x4xi8>, %p: i32, %q: i32, %y: tensor<?x2x4xi32>) -> tensor<?x2x4xi32> {
  %m = linalg.quantized_batch_matmul ins(%x, %w, %p, %q : tensor<?x2x?xi8>, tensor<?x?x4xi8>, i32, i32) outs(%y : tensor<?x2x4xi32>) -> tensor<?x2x4xi32>
  return %m : tensor<?x2x4xi32>
}
