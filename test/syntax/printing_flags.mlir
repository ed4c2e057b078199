// RUN: pyopt %s --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMED
// RUN: pyopt %s --mlir-print-unique-ssa-ids | FileCheck %s --check-prefix=UNIQUE
// RUN: pyopt %s --mlir-print-skip-regions | FileCheck %s --check-prefix=SKIP
// RUN: pyopt %s --mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=PRETTY
// RUN: pyopt %s --mlir-print-debuginfo --strip-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=STRIP
// RUN: pyopt %s --cse --cse --mlir-timing --mlir-timing-display=list 2>&1 | FileCheck %s --check-prefix=TIMES

// NAMED: @first(%hidden_state: f32)
// NAMED-NEXT: %gate = math.exp %hidden_state
// NAMED-NEXT: %gate_0 = math.log %gate
// UNIQUE: @first(%arg1: f32)
// UNIQUE: @second(%arg0: f32)
// SKIP: module {...}
// PRETTY: math.exp %arg0 : f32 "gate"(model.py:3:4)
// PRETTY-NEXT: math.log %0 : f32 "gate" at main.py:9:1
// STRIP: @first(%arg0: f32 loc(unknown))
// STRIP-NEXT: math.exp %arg0 : f32 loc(unknown)
// TIMES: %)  root
// TIMES: %)  CSE
// TIMES-NOT: CSE
func.func @first(%x: f32 loc("hidden state")) -> f32 {
  %a = math.exp %x : f32 loc("gate"("model.py":3:4))
  %b = math.log %a : f32 loc(callsite("gate" at "main.py":9:1))
  return %b : f32
}
func.func @second(%x: f32) -> f32 {
  return %x : f32
}
