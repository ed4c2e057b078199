// RUN: pyopt %s --canonicalize | FileCheck %s
// CHECK:      arith.addi %arg0, %c3
// CHECK-NEXT: return
//
// RUN: pyopt %s --canonicalize='max-iterations=1 max-num-rewrites=1' | FileCheck %s --check-prefix=LIMITED
// LIMITED:      arith.addi
// LIMITED-NEXT: arith.addi
// LIMITED-NEXT: return
//
// RUN: not pyopt %s --canonicalize='max-iterations=1 test-convergence' 2>&1 | FileCheck %s --check-prefix=STOPPED
// STOPPED: did not converge

func.func @f(%x: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %0 = arith.addi %x, %c1 : i32
  %1 = arith.addi %0, %c1 : i32
  %2 = arith.addi %1, %c1 : i32
  return %2 : i32
}
