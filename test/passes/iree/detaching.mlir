// RUN: pyopt %s --iree-global-opt-detach-elementwise-from-named-ops --mlir-print-local-scope --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @bias(
// CHECK: %[[ZEROS:.+]] = linalg.fill
// CHECK: %[[M:.+]] = linalg.matmul {{.*}} outs(%[[ZEROS]] :
// CHECK: ins(%[[M]], %broadcasted :
func.func @bias(%x: tensor<2x3xf32>, %w: tensor<3x2xf32>, %b: tensor<2xf32>) -> tensor<2x2xf32> {
  %start_init = tensor.empty() : tensor<2x2xf32>
  %start = linalg.broadcast ins(%b : tensor<2xf32>) outs(%start_init : tensor<2x2xf32>) dimensions = [0]
  %m = linalg.matmul ins(%x, %w : tensor<2x3xf32>, tensor<3x2xf32>) outs(%start : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %m : tensor<2x2xf32>
}

// CHECK-LABEL: @argument(
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: return
func.func @argument(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %m = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %m : tensor<4x4xf32>
}

// CHECK-LABEL: @splat(
// CHECK: %[[ONES:.+]] = linalg.fill
// CHECK-NEXT: outs(%[[ONES]] :
// CHECK-NEXT: return
func.func @splat(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<4x4xf32>
  %m = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%ones : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %m : tensor<4x4xf32>
}
