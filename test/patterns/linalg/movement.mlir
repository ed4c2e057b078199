// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

!m = tensor<2x2xf32>
!c = tensor<2x2x2xf32>

// CHECK-LABEL: @identities
// CHECK-NEXT: linalg.copy ins(%arg2 : memref<2xf32>) outs(%arg3 :
// CHECK-NEXT: linalg.transpose ins(%arg2 : memref<2xf32>) outs(%arg3 :
// CHECK-NEXT: return %arg0
func.func @identities(%a: !m, %b: !m, %p: memref<2xf32>, %q: memref<2xf32>) -> !m {
  linalg.copy ins(%p : memref<2xf32>) outs(%p : memref<2xf32>)
  linalg.copy ins(%p : memref<2xf32>) outs(%q : memref<2xf32>)
  linalg.transpose ins(%p : memref<2xf32>) outs(%q : memref<2xf32>) permutation = [0]
  %0 = linalg.transpose ins(%a : !m) outs(%b : !m) permutation = [0, 1]
  %1 = linalg.broadcast ins(%0 : !m) outs(%b : !m) dimensions = []
  %2 = linalg.copy ins(%1 : !m) outs(%1 : !m) -> !m
  return %2 : !m
}

// CHECK-LABEL: @chains_merge
// CHECK-NEXT: linalg.transpose ins(%arg1 : {{.*}} permutation = [1, 2, 0]
// CHECK-NEXT: linalg.broadcast ins(%arg0 : {{.*}} dimensions = [0, 2]
// CHECK-NEXT: return
func.func @chains_merge(%v: tensor<2xf32>, %c: !c, %m: !m) -> (!c, !c) {
  %0 = linalg.transpose ins(%c : !c) outs(%c : !c) permutation = [1, 0, 2]
  %1 = linalg.transpose ins(%0 : !c) outs(%c : !c) permutation = [0, 2, 1]
  %2 = linalg.broadcast ins(%v : tensor<2xf32>) outs(%m : !m) dimensions = [1]
  %3 = linalg.broadcast ins(%2 : !m) outs(%c : !c) dimensions = [0]
  return %1, %3 : !c, !c
}

// CHECK-LABEL: @transpose_moves_before_a_broadcast
// CHECK: linalg.transpose ins(%arg0 : {{.*}} permutation = [1, 0]
// CHECK-NEXT: linalg.broadcast ins(%transposed : {{.*}} dimensions = [1]
func.func @transpose_moves_before_a_broadcast(%m: !m, %c: !c) -> !c {
  %0 = linalg.broadcast ins(%m : !m) outs(%c : !c) dimensions = [0]
  %1 = linalg.transpose ins(%0 : !c) outs(%c : !c) permutation = [2, 0, 1]
  return %1 : !c
}

// CHECK-LABEL: @but_not_a_shared_one
// CHECK-NEXT: linalg.broadcast
// CHECK-NEXT: linalg.transpose ins(%broadcasted :
func.func @but_not_a_shared_one(%m: !m, %c: !c) -> (!c, !c) {
  %0 = linalg.broadcast ins(%m : !m) outs(%c : !c) dimensions = [0]
  %1 = linalg.transpose ins(%0 : !c) outs(%c : !c) permutation = [2, 0, 1]
  return %0, %1 : !c, !c
}
