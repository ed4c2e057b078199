// RUN: pyopt %s --iree-global-opt-generalize-linalg-named-ops --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-global-opt-generalize-linalg-named-ops=enable-generalize-matmul --mlir-print-local-scope --verify-semantics=strict | FileCheck %s --check-prefix=ALL

// CHECK-LABEL: @matmul_and_transpose(
// CHECK: linalg.matmul
// CHECK: linalg.generic
// ALL-LABEL: @matmul_and_transpose(
// ALL-COUNT-2: linalg.generic
func.func @matmul_and_transpose(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %m = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  %t_init = tensor.empty() : tensor<4x4xf32>
  %t = linalg.transpose ins(%m : tensor<4x4xf32>) outs(%t_init : tensor<4x4xf32>) permutation = [1, 0]
  return %t : tensor<4x4xf32>
}

// CHECK-LABEL: @fill(
// CHECK-NEXT: linalg.fill
// ALL-LABEL: @fill(
// ALL-NEXT: linalg.fill
func.func @fill(%x: tensor<4x4xf32>, %v: f32) -> tensor<4x4xf32> {
  %f = linalg.fill ins(%v : f32) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %f : tensor<4x4xf32>
}
