// RUN: pyopt %s --split-input-file --linalg-block-pack-matmul="block-factors=2,4,3 allow-padding=false" --verify-semantics | FileCheck %s

// CHECK-LABEL: func @even
// CHECK: tensor<2x2x2x3xf32>, tensor<2x2x4x3xf32>) outs({{.*}} : tensor<2x2x2x4xf32>)
func.func @even(%a: tensor<4x6xf32>, %b: tensor<6x8xf32>, %c: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<4x6xf32>, tensor<6x8xf32>) outs(%c : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}

// -----

// CHECK-LABEL: func @ragged
// CHECK-NEXT: linalg.matmul
func.func @ragged(%a: tensor<5x3xf32>, %b: tensor<3x6xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x6xf32>) outs(%c : tensor<5x6xf32>) -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
