// RUN: pyopt %s --keep-names --verify-roundtrip | FileCheck %s
// RUN: pyopt %s --keep-names --inline | pyopt --keep-names | FileCheck %s --check-prefix=INLINED

// A name may come back once the region that held it has ended.
// CHECK-LABEL: func.func @names(%flag: i1, %x: i32)
// CHECK-NEXT:    %7 = scf.if %flag
// CHECK-NEXT:      %t = arith.muli %x, %x
// CHECK:         %t = arith.addi %7, %x
// CHECK-NEXT:    %pair:2, %last = "test.three"(%t)
// CHECK-NEXT:    cf.br ^exit(%pair#1 : i32)
// CHECK-NEXT:  ^exit(%out: i32):  // pred: ^bb0
func.func @names(%flag: i1, %x: i32) -> i32 {
  %7 = scf.if %flag -> i32 {
    %t = arith.muli %x, %x : i32
    scf.yield %t : i32
  } else {
    scf.yield %x : i32
  }
  %t = arith.addi %7, %x : i32
  %pair:2, %last = "test.three"(%t) : (i32) -> (i32, i32, i32)
  cf.br ^exit(%pair#1 : i32)
^exit(%out: i32):
  return %out : i32
}

func.func private @cube(%v: i32) -> i32 {
  %square = arith.muli %v, %v : i32
  %0 = arith.muli %square, %v : i32
  return %0 : i32
}

// The second copy of each name must differ, and must not take one that the input uses later.
// INLINED-LABEL: func.func @copies(%x: i32)
// INLINED-NEXT:    %square = arith.muli %x, %x
// INLINED-NEXT:    %0 = arith.muli %square, %x
// INLINED-NEXT:    %square_0 = arith.muli %0, %0
// INLINED-NEXT:    %2 = arith.muli %square_0, %0
// INLINED-NEXT:    %1 = arith.xori %2, %x
func.func @copies(%x: i32) -> i32 {
  %a = call @cube(%x) : (i32) -> i32
  %b = call @cube(%a) : (i32) -> i32
  %1 = arith.xori %b, %x : i32
  return %1 : i32
}
