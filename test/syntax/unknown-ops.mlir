// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics | FileCheck %s

// An op passes through if pyopt lacks its dialect, or has only a part of it.
// CHECK: "other.op"
// CHECK: "util.list.create"
"other.op"() : () -> ()
"util.list.create"() : () -> ()

// -----

// In a dialect that pyopt has whole, an unknown name is a mistake.
// expected-error @+1 {{unregistered operation 'arith.adddi' found in dialect ('arith') that does not allow unknown operations; did you mean 'arith.addi'?}}
"arith.adddi"() : () -> ()
