// RUN: pyopt %s -o /dev/null --pass-pipeline='builtin.module(func.func(canonicalize, cse), symbol-dce)' \
// RUN:   --dump-pass-pipeline --mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-print-ir-before=symbol-dce \
// RUN:   --mlir-pass-statistics --mlir-timing --mlir-disable-threading 2>&1 | FileCheck %s
// RUN: pyopt %s -o /dev/null -p 'builtin.module(func.func(canonicalize), func.func(cse))' --mlir-print-ir-after-all \
// RUN:   2>&1 | FileCheck %s --check-prefix=JOINED
// RUN: not pyopt %s --pass-pipeline='func.func(cse)' 2>&1 | FileCheck %s --check-prefix=ANCHOR

// CHECK:      Pass Manager with 2 passes:
// CHECK-NEXT: builtin.module(
// CHECK-NEXT:   func.func(
// CHECK-NEXT:     canonicalize{{.*}}max-iterations=10
// CHECK-NEXT:     cse
// CHECK-NEXT:   ),
// CHECK-NEXT:   symbol-dce

// Only the first function changes, and the one in the inner module is not directly inside the root.
// CHECK:      IR Dump After Canonicalizer (canonicalize)
// CHECK-NEXT: func.func @folds(%arg0: i32) -> i32 {
// CHECK-NEXT:   return %arg0
// CHECK-NOT:  IR Dump After
// CHECK:      IR Dump Before SymbolDCE (symbol-dce)
// CHECK:      func.func @nested
// CHECK-NEXT:   arith.constant 7
// CHECK-NOT:  IR Dump

// CHECK:      Pass statistics report
// CHECK:      'func.func' Pipeline
// CHECK-NEXT:   Canonicalizer
// CHECK-NEXT:     (S) 1 fold
// CHECK:      Execution time report
// CHECK:      Parser
// CHECK-NEXT: 'func.func' Pipeline
// CHECK-NEXT:   Canonicalizer
// CHECK-NEXT:   CSE
// CHECK-NEXT: SymbolDCE
// CHECK-NEXT: Output

// Neighbouring nests finish one function before the next, as upstream's do.
// JOINED:      (cse)
// JOINED-NEXT: @folds
// JOINED:      (canonicalize)
// JOINED-NEXT: @stays

// ANCHOR: error: can't run 'func.func' pass manager on 'builtin.module' op; write builtin.module(func.func(...))

func.func @folds(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %x, %zero : i32
  return %sum : i32
}
func.func @stays() {
  return
}
module {
  func.func @nested() {
    %unused = arith.constant 7 : i32
    return
  }
}
