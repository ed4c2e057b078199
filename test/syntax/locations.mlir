// RUN: pyopt %s --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --allow-unregistered-dialect --mlir-print-debuginfo | pyopt --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: @f(%arg0: i1 loc("flag"))
func.func @f(%c: i1 loc("flag")) {
  // CHECK-NEXT: loc("{{.*}}locations.mlir":7:3)
  "my.op"() : () -> ()
  // CHECK-NEXT: loc("model.py":3:0)
  "my.op"() : () -> () loc("model.py":3)
  // CHECK-NEXT: loc("model.py":3:4 to :9)
  "my.op"() : () -> () loc("model.py":3:4 to 3:9)
  // CHECK-NEXT: loc(callsite("inner"("model.py":1:2) at unknown))
  "my.op"() : () -> () loc(callsite("inner"("model.py":1:2) at unknown))
  // CHECK-NEXT: loc(fused["a", "b"])
  "my.op"() : () -> () loc(fused["a", fused["b", "a"], unknown])
  // CHECK-NEXT: loc("defined later")
  return loc(#later)
}
#later = loc("defined later")
