// The options of --inline choose what tidies a callee first, and how large a callee may be.
//
// RUN: pyopt %s --inline=default-pipeline= | FileCheck %s --check-prefix=BOTH
// RUN: pyopt %s --inline=default-pipeline=cse | FileCheck %s --check-prefix=ONE
// RUN: pyopt %s --inline='op-pipelines=func.func(cse)' | FileCheck %s --check-prefix=ONE
// RUN: pyopt %s --inline=default-pipeline=cse,canonicalize | FileCheck %s --check-prefix=NONE
// BOTH:      @caller
// BOTH-NEXT:   arith.muli
// BOTH-NEXT:   arith.muli
// ONE:       @caller
// ONE-NEXT:    arith.muli
// ONE-NEXT:    arith.subi
// NONE:      @caller
// NONE-NEXT:   arith.constant 0
// NONE-NEXT:   return
//
// The threshold is a percentage of the caller's size.
// RUN: pyopt %s --inline=inlining-threshold=0 | FileCheck %s --check-prefix=CALLED
// RUN: pyopt %s --inline=inlining-threshold=199 | FileCheck %s --check-prefix=CALLED
// RUN: pyopt %s --inline=inlining-threshold=200 | FileCheck %s --check-prefix=BOTH
// CALLED: call @callee
//
// RUN: pyopt %s --inline --mlir-print-debuginfo | FileCheck %s --check-prefix=PLACE
// PLACE-NOT: @callee
// PLACE:     callsite(
//
// RUN: not pyopt %s --pass-pipeline='builtin.module(func.func(inline))' 2>&1 | FileCheck %s --check-prefix=TABLE
// RUN: not pyopt %s --pass-pipeline='builtin.module(func.func(symbol-dce))' 2>&1 | FileCheck %s --check-prefix=TABLE
// RUN: not pyopt %s --inline=op-pipelines=cse 2>&1 | FileCheck %s --check-prefix=ANCHOR
// TABLE:  does not define a symbol table
// ANCHOR: expects an op's name around 'cse'

func.func private @callee(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}
func.func @caller(%x: i32) -> i32 {
  %0 = call @callee(%x) : (i32) -> i32
  return %0 : i32
}
