// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics | FileCheck %s
// RUN: pyopt %s --split-input-file --verify-roundtrip --verify-diagnostics=only-expected --transform-interpreter

// CHECK-LABEL: func @f
// CHECK-NEXT: arith.addi {{.*}} {included, marked, place = 1 : i64}
// CHECK-NEXT: arith.muli {{.*}} {after_failure, included, place = 2 : i64}
func.func @f(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_sum(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["arith.addi"] : !transform.any_op
    transform.yield %op : !transform.any_op
  }
  transform.named_sequence @mark(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.annotate %op "marked" : !transform.any_op
    transform.yield %op : !transform.any_op
  }
  transform.named_sequence @note(%op: !transform.any_op {transform.readonly}) {
    transform.annotate %op "included" : !transform.any_op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %mul = transform.structured.match ops{["arith.muli"]} in %root : (!transform.any_op) -> !transform.any_op
    %add = transform.collect_matching @is_sum in %root : (!transform.any_op) -> !transform.any_op
    %both = transform.merge_handles %add, %mul : !transform.any_op
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    %two = transform.param.constant 2 : i64 -> !transform.param<i64>
    %places = transform.merge_handles %one, %two, %two : !transform.param<i64>
    %again = transform.foreach %both, %places with_zip_shortest : !transform.any_op, !transform.param<i64> -> !transform.any_op {
    ^bb0(%op: !transform.any_op, %place: !transform.param<i64>):
      transform.annotate %op "place" = %place : !transform.any_op, !transform.param<i64>
      transform.yield %op : !transform.any_op
    }
    transform.include @note failures(propagate) (%again) : (!transform.any_op) -> ()
    transform.sequence %mul : !transform.any_op failures(suppress) {
    ^bb0(%op: !transform.any_op):
      transform.match.operation_empty %op : !transform.any_op
      annotate %op "after_failure" : !transform.any_op
    }
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %same, %marked = transform.foreach_match flatten_results in %func @is_sum -> @mark : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// What a failed alternative did is undone.
// CHECK-LABEL: func @f
// CHECK-SAME: attributes {second}
func.func @f() {
  call @f() : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.alternatives %func : !transform.any_op {
    ^bb0(%copy: !transform.any_op):
      transform.annotate %copy "first" : !transform.any_op
      transform.match.operation_empty %copy : !transform.any_op
    }, {
    ^bb0(%copy: !transform.any_op):
      %same = transform.apply_registered_pass "cse" to %copy : (!transform.any_op) -> !transform.any_op
      transform.annotate %same "second" : !transform.any_op
    }
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @f
// CHECK-NEXT: return %arg0
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %a = arith.addi %x, %zero : i32
  return %a : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %rounds = transform.param.constant 3 : i64 -> !transform.param<i64>
    %new = transform.apply_registered_pass "canonicalize" with options = {"top-down" = false, "max-iterations" = %rounds} to %func : (!transform.any_op, !transform.param<i64>) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{all alternatives failed}}
    transform.alternatives %func : !transform.any_op {
    ^bb0(%copy: !transform.any_op):
      transform.match.operation_empty %copy : !transform.any_op
    }
    transform.yield
  }
}

// -----

func.func @f(%x: i32) -> i32 {
  // expected-note @below {{when applied to this matching payload}}
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_sum(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.match.operation_name %op ["arith.addi"] : !transform.any_op
    transform.yield %op : !transform.any_op
  }
  transform.named_sequence @mark(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    transform.annotate %op "marked" : !transform.any_op
    transform.yield %op : !transform.any_op
  }
  // expected-note @below {{failed action: operation is not empty}}
  transform.named_sequence @fail(%op: !transform.any_op {transform.readonly}) {
    transform.match.operation_empty %op : !transform.any_op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{actions failed}}
    %same = transform.foreach_match in %func @is_sum -> @fail : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @f(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{unknown pass or pass pipeline: polish}}
    %new = transform.apply_registered_pass "polish" to %func : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @below {{target payload op}}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{cannot apply transform to itself (or one of its ancestors)}}
    transform.apply_cse to %root : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @elsewhere(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{unresolved external named sequence}}
    transform.include @elsewhere failures(suppress) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}
