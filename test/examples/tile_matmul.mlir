// RUN: pyopt %s --load-pass-plugin=%S/../../examples/plugins/tile_matmul.py --tile-matmul=size=4 --verify-semantics \
// RUN:   | FileCheck %s

// CHECK-LABEL: func.func @static
//       CHECK:   scf.for
//       CHECK:     scf.for
//       CHECK:       linalg.matmul ins({{.*}} : tensor<4x5xf32>, tensor<5x4xf32>)
func.func @static(%a: tensor<8x5xf32>, %b: tensor<5x12xf32>, %c: tensor<8x12xf32>) -> tensor<8x12xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<8x5xf32>, tensor<5x12xf32>) outs(%c : tensor<8x12xf32>) -> tensor<8x12xf32>
  return %r : tensor<8x12xf32>
}

// CHECK-LABEL: func.func @ragged
//       CHECK:   affine.min
//       CHECK:   linalg.matmul ins({{.*}} : tensor<?x5xf32>, tensor<5x4xf32>)
func.func @ragged(%a: tensor<7x5xf32>, %b: tensor<5x12xf32>, %c: tensor<7x12xf32>) -> tensor<7x12xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x12xf32>) outs(%c : tensor<7x12xf32>) -> tensor<7x12xf32>
  return %r : tensor<7x12xf32>
}

// CHECK-LABEL: func.func @dynamic
//       CHECK:   tensor.dim
//       CHECK:   scf.for
//       CHECK:   linalg.matmul
func.func @dynamic(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @buffers
//  CHECK-NEXT:   linalg.matmul
func.func @buffers(%a: memref<8x8xf32>, %b: memref<8x8xf32>, %c: memref<8x8xf32>) {
  linalg.matmul ins(%a, %b : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  return
}
