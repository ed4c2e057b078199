// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-debuginfo | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @bounds
func.func @bounds(%n: index, %x: f32) {
  // CHECK-NEXT: affine.for %arg2 = -2 to %arg0 step 3 {
  // CHECK-NEXT:   affine.for %arg3 = max affine_map<(d0) -> (d0, 0)>(%arg2) to affine_map<(d0)[s0] -> (d0 + s0)>(%arg2)[%arg0] {
  // CHECK-NEXT:   } {unrolled}
  affine.for %i = -2 to %n step 3 {
    affine.for %j = max affine_map<(i) -> (i, 0)>(%i) to min affine_map<(i)[n] -> (n + i)>(%i)[%n] step 1 {
      affine.yield
    } {unrolled}
  }
  // CHECK:      affine.for %arg2 = 1 to 5 iter_args(%arg3 = %arg1) -> (f32) {
  // CHECK-NEXT:   affine.yield %arg3 : f32
  %0 = affine.for %i = affine_map<() -> (1)>() to 5 iter_args(%sum = %x) -> f32 {
    affine.yield %sum : f32
  }
  return
}

// CHECK-LABEL: @conditions
func.func @conditions(%n: index, %x: f32) {
  // CHECK-NEXT: affine.if affine_set<()[s0] : (-s0 + 7 >= 0)>()[%arg0] {
  // CHECK-NEXT: }
  affine.if affine_set<()[n] : (n <= 7)>()[%n] {}
  // CHECK-NEXT: affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%arg0) -> f32 {
  // CHECK-NEXT:   affine.yield %arg1 : f32
  // CHECK-NEXT: } else {
  %0 = affine.if affine_set<(i) : (i mod 2 == 0)>(%n) -> (f32) {
    affine.yield %x : f32
  } else {
    affine.yield %x : f32
  }
  return
}

// CHECK-LABEL: @bands
func.func @bands(%n: index, %x: f32) {
  // CHECK-NEXT: affine.parallel (%arg2, %arg3) = (max(%arg0 - 4, 0), 1) to (symbol(%arg0), min(%arg0, 9)) step (2, 1) reduce ("mulf") -> (f32) {
  %0 = affine.parallel (%i, %j) = (max(%n - 4, 0), max(1)) to (symbol(%n), min(%n, 9)) step (2, 1) reduce ("mulf") -> f32 {
    affine.yield %x : f32
  }
  // CHECK: affine.parallel (%arg2) = (0) to (3) {
  affine.parallel (%i) = (0) to (3) step (1) {}
  return
}

// CHECK-LABEL: @accesses
func.func @accesses(%m: memref<6x?xi8>, %tag: memref<i32>, %n: index) {
  // CHECK-NEXT: %0:2 = affine.delinearize_index %arg2 into (6, %arg2) : index, index
  %d:2 = affine.delinearize_index %n into (6, %n) : index, index
  // CHECK-NEXT: affine.linearize_index disjoint [%0#1, %0#0] by (6) {tag} : index
  %l = affine.linearize_index disjoint [%d#1, %d#0] by (6) {tag} : index
  // CHECK-NEXT: %2 = affine.load %arg0[%0#0, %0#1 * 2 + symbol(%arg2)] : memref<6x?xi8>
  %0 = affine.load %m[%d#0, symbol(%n) + 2 * %d#1] : memref<6x?xi8>
  // CHECK-NEXT: affine.store %2, %arg0[%arg2, %arg2 floordiv 2] {tag} : memref<6x?xi8>
  affine.store %0, %m[%n, symbol(%n) floordiv 2] {tag} : memref<6x?xi8>
  // CHECK-NEXT: %3 = affine.vector_load %arg0[0, 1] : memref<6x?xi8>, vector<4xi8>
  %1 = affine.vector_load %m[0, 1] : memref<6x?xi8>, vector<4xi8>
  // CHECK-NEXT: affine.vector_store %3, %arg0[1, 0] : memref<6x?xi8>, vector<4xi8>
  affine.vector_store %1, %m[1, 0] : memref<6x?xi8>, vector<4xi8>
  // CHECK-NEXT: affine.prefetch %arg0[5, %arg2], write, locality<2>, instr : memref<6x?xi8>
  affine.prefetch %m[5, %n], write, locality<2>, instr : memref<6x?xi8>
  // CHECK-NEXT: affine.dma_start %arg0[0, %arg2], %arg0[1, 0], %arg1[], %arg2, %1, %1 : memref<6x?xi8>, memref<6x?xi8>, memref<i32>
  affine.dma_start %m[0, %n], %m[1, 0], %tag[], %n, %l, %l : memref<6x?xi8>, memref<6x?xi8>, memref<i32>
  // CHECK-NEXT: affine.dma_wait %arg1[], %arg2 : memref<i32>
  affine.dma_wait %tag[], %n : memref<i32>
  return
}
