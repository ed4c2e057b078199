// RUN: pyopt %s --canonicalize='disable-patterns="(anonymous namespace)::AddIAddConstant"' | FileCheck %s --check-prefix=SELECT
// RUN: pyopt %s --canonicalize=disable-patterns=merge_constant_terms | FileCheck %s --check-prefix=SELECT
// RUN: pyopt %s --canonicalize=enable-patterns=AddIAddConstant,NoSuchPattern | FileCheck %s --check-prefix=SUM

// SELECT-COUNT-2: arith.addi
// SELECT-NEXT: arith.select
// SUM: arith.addi %arg0, %c2_i32
// SUM-NEXT: scf.if
func.func @f(%x: i32, %p: i1) -> i32 {
  %one = arith.constant 1 : i32
  %a = arith.addi %x, %one : i32
  %b = arith.addi %a, %one : i32
  %r = scf.if %p -> i32 {
    scf.yield %b : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}
