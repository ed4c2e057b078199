// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics

// A handle into an op that has been consumed is invalid.
// expected-note @below {{ancestor payload op}}
func.func @f(%x: i32) -> i32 {
  // expected-note @below {{nested payload op}}
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{handle to invalidated ops}}
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    %new = transform.apply_registered_pass "cse" to %func : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{op uses a handle invalidated by a previously executed transform op}}
    transform.print %add : !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @below {{ancestor op associated}}
func.func @f(%x: i32) -> i32 {
  // expected-note @below {{op defining the value as result #0}}
  // expected-note @below {{payload value}}
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{invalidated handle}}
    %sum = transform.get_result %add[0] : (!transform.any_op) -> !transform.any_value
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    %new = transform.apply_registered_pass "cse" to %func : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{op uses a handle invalidated by a previously executed transform op}}
    transform.debug.emit_remark_at %sum, "gone" : !transform.any_value
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %none = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    %new = transform.apply_registered_pass "cse" to %none : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{associated with empty payload and invalidated}}
    transform.print %none : !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @below {{repeated target op}}
func.func @f(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %twice = transform.merge_handles %func, %func : !transform.any_op
    // expected-error @below {{points to a payload entity more than once}}
    %new = transform.apply_registered_pass "cse" to %twice : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// An op that is merged gives way to its twin, and one that is erased leaves the handle.
func.func @f(%x: i32) -> (i32, i32) {
  // expected-remark @below {{kept}}
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %dead = arith.muli %x, %x : i32
  %deader = arith.muli %dead, %x : i32
  return %a, %b : i32, i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %adds = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    %muls = transform.structured.match ops{["arith.muli"]} in %root : (!transform.any_op) -> !transform.any_op
    %first, %second = transform.split_handle %adds : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.apply_dce to %func : !transform.any_op
    transform.match.operation_empty %muls : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.debug.emit_remark_at %second, "kept" : !transform.any_op
    transform.verify %func : !transform.any_op
    transform.yield
  }
}

// -----

// The handle looks through the cast that canonicalisation adds.
func.func @f() -> tensor<?xf32> {
  %n = arith.constant 4 : index
  // expected-remark @below {{tensor<4xf32>}}
  %e = tensor.empty(%n) : tensor<?xf32>
  return %e : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %empty = transform.structured.match ops{["tensor.empty"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    %value = transform.get_result %empty[0] : (!transform.any_op) -> !transform.any_value
    %type = transform.get_type %value : (!transform.any_value) -> !transform.type
    transform.debug.emit_param_as_remark %type at %empty : !transform.type, !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @below {{[0] replacement value 0}}
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  // expected-note @below {{[0] replaced op}}
  %a = arith.addi %x, %zero : i32
  return %a : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-note @below {{replacement is required because this handle must be updated}}
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{tracking listener failed to find replacement op}}
    // expected-note @below {{replacement values belong to different ops}}
    transform.apply_patterns to %func { transform.apply_patterns.canonicalization } : !transform.any_op
    transform.print %add : !transform.any_op
    transform.yield
  }
}
