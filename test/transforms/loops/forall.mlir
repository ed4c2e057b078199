// RUN: pyopt %s --split-input-file --verify-diagnostics --scf-forall-to-for --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --split-input-file --verify-diagnostics --scf-forall-to-parallel --scf-parallel-for-to-nested-fors --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: func @grid
// CHECK: scf.for %[[I:.+]] = %c1 to %c4 step %c2
// CHECK-NEXT: scf.for %[[J:.+]] = %c0 to %c3 step
// CHECK-NEXT: memref.store %[[J]], %arg0[%[[I]], %[[J]]]
func.func @grid(%m: memref<4x3xindex>) {
  scf.forall (%i, %j) = (1, 0) to (4, 3) step (2, 1) {
    memref.store %j, %m[%i, %j] : memref<4x3xindex>
  }
  return
}

// -----

func.func @on_tensors(%t: tensor<2xf32>, %one: tensor<1xf32>) -> tensor<2xf32> {
  // expected-error @below {{has shared outputs, so it cannot be lowered}}
  %r = scf.forall (%i) in (2) shared_outs(%all = %t) -> tensor<2xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %all[%i] [1] [1] : tensor<1xf32> into tensor<2xf32>
    }
  }
  return %r : tensor<2xf32>
}
