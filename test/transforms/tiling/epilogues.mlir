// RUN: pyopt %s --linalg-tile-and-fuse=sizes=4,4 --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --linalg-tile-and-fuse="sizes=4,4 forall" --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --linalg-tile-and-fuse=sizes=4,4 --explain=missed 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY

// The product has two readers, one of which writes into it, and is still computed once.
// CHECK-LABEL: func @diamond
// CHECK-NOT: linalg
// CHECK: scf.for
// CHECK: linalg.fill
// CHECK: linalg.matmul
// CHECK-NOT: linalg.matmul
// CHECK: linalg.tanh
// CHECK: linalg.mul
// CHECK-NOT: linalg
func.func @diamond(%a: tensor<?x5xf32>, %b: tensor<5x6xf32>, %c: tensor<?x6xf32>) -> tensor<?x6xf32> {
  %zero = arith.constant 0.0 : f32
  %f = linalg.fill ins(%zero : f32) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  %m = linalg.matmul ins(%a, %b : tensor<?x5xf32>, tensor<5x6xf32>) outs(%f : tensor<?x6xf32>) -> tensor<?x6xf32>
  %t = linalg.tanh ins(%m : tensor<?x6xf32>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  %r = linalg.mul ins(%m, %t : tensor<?x6xf32>, tensor<?x6xf32>) outs(%m : tensor<?x6xf32>) -> tensor<?x6xf32>
  return %r : tensor<?x6xf32>
}

// WHY: not tile-fused: {{.*}} the reader is a reduction
// CHECK-LABEL: func @before_reduction
// CHECK: scf.for
// CHECK: linalg.tanh
// CHECK: insert_slice
// CHECK: linalg.reduce
func.func @before_reduction(%a: tensor<?x5xf32>, %b: tensor<5x6xf32>, %c: tensor<?x6xf32>, %d: tensor<?xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %f = linalg.fill ins(%zero : f32) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  %m = linalg.matmul ins(%a, %b : tensor<?x5xf32>, tensor<5x6xf32>) outs(%f : tensor<?x6xf32>) -> tensor<?x6xf32>
  %t = linalg.tanh ins(%m : tensor<?x6xf32>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  %r = linalg.reduce { arith.maximumf } ins(%t : tensor<?x6xf32>) outs(%d : tensor<?xf32>) dimensions = [1]
  return %r : tensor<?xf32>
}

// WHY: not tile-fused: {{.*}} several tiles read the same part of it
// CHECK-LABEL: func @computed_factor
// CHECK: linalg.exp
// CHECK: scf.for
// CHECK-NOT: linalg.exp
func.func @computed_factor(%a: tensor<?x5xf32>, %b: tensor<5x6xf32>, %c: tensor<?x6xf32>) -> tensor<?x6xf32> {
  %e = linalg.exp ins(%a : tensor<?x5xf32>) outs(%a : tensor<?x5xf32>) -> tensor<?x5xf32>
  %m = linalg.matmul ins(%e, %b : tensor<?x5xf32>, tensor<5x6xf32>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  return %m : tensor<?x6xf32>
}

// WHY: not tile-fused: {{.*}} its result is also returned
// CHECK-LABEL: func @product_returned
// CHECK: linalg.matmul
// CHECK: insert_slice
// CHECK: linalg.tanh
func.func @product_returned(%a: tensor<?x5xf32>, %b: tensor<5x6xf32>, %c: tensor<?x6xf32>) -> (tensor<?x6xf32>, tensor<?x6xf32>) {
  %zero = arith.constant 0.0 : f32
  %f = linalg.fill ins(%zero : f32) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  %m = linalg.matmul ins(%a, %b : tensor<?x5xf32>, tensor<5x6xf32>) outs(%f : tensor<?x6xf32>) -> tensor<?x6xf32>
  %t = linalg.tanh ins(%m : tensor<?x6xf32>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  return %m, %t : tensor<?x6xf32>, tensor<?x6xf32>
}

// WHY: not tiled: {{.*}} its result fits in one tile
// CHECK-LABEL: func @small
// CHECK-NOT: scf.for
func.func @small(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %m = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %m : tensor<4x4xf32>
}
