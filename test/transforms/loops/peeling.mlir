// RUN: pyopt %s --scf-for-loop-peeling --verify-semantics=strict | FileCheck %s --check-prefixes=CHECK,SKIP
// RUN: pyopt %s --scf-for-loop-peeling=skip-partial=false --verify-semantics=strict | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: pyopt %s --scf-for-loop-peeling=peel-front --verify-semantics=strict | FileCheck %s --check-prefix=FRONT

// CHECK-LABEL: func @nest
// SKIP-COUNT-5: scf.for
// ALL-COUNT-6: scf.for
// CHECK-NOT: scf.for
// FRONT-LABEL: func @nest
// FRONT-COUNT-6: scf.for
func.func @nest(%seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %outer = scf.for %i = %c0 to %c10 step %c4 iter_args(%a = %seed) -> index {
    %inner = scf.for %j = %c0 to %c10 step %c4 iter_args(%b = %a) -> index {
      %size = affine.min affine_map<(j) -> (4, 10 - j)>(%j)
      %next = affine.apply affine_map<(b, i, size) -> (b * 3 + i + size)>(%b, %i, %size)
      scf.yield %next : index
    }
    scf.yield %inner : index
  }
  return %outer : index
}

// A remainder from -4 to -1 would run once, where the loop never does.
// CHECK-LABEL: func @reversed
// CHECK-COUNT-1: scf.for
// CHECK-NOT: scf.for
// FRONT-LABEL: func @reversed
// FRONT-COUNT-1: scf.for
// FRONT-NOT: scf.for
func.func @reversed(%seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %before = arith.constant -1 : index
  %r = scf.for %i = %c0 to %before step %c4 iter_args(%a = %seed) -> index {
    %next = arith.addi %a, %i : index
    scf.yield %next : index
  }
  return %r : index
}
