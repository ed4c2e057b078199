// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics

// expected-remark @below {{parent}}
// expected-remark @below {{argument}}
// expected-note @below {{block argument #0 in block #0 in region #0}}
func.func @f(%x: i32) -> i32 {
  // expected-remark @below {{producer}}
  // expected-remark @below {{value}}
  // expected-note @below {{an op result #0}}
  // expected-remark @below {{defines}}
  %a = arith.addi %x, %x : i32
  // expected-remark @below {{consumer}}
  // expected-remark @below {{selected}}
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %mul = transform.structured.match ops{["arith.muli"]} in %root : (!transform.any_op) -> !transform.any_op
    %add = transform.get_producer_of_operand %mul[0] : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %add, "producer" : !transform.any_op
    %users = transform.get_consumers_of_result %add[0] : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %users, "consumer" : !transform.any_op
    %both = transform.merge_handles %add, %mul : !transform.any_op
    %chosen = transform.select "arith.muli" in %both : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %chosen, "selected" : !transform.any_op
    %parent = transform.get_parent_op %both {deduplicate, isolated_from_above} : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %parent, "parent" : !transform.any_op
    %last = transform.get_operand %mul[-1] : (!transform.any_op) -> !transform.any_value
    transform.debug.emit_remark_at %last, "argument" : !transform.any_value
    %sum = transform.get_result %add[all] : (!transform.any_op) -> !transform.any_value
    transform.debug.emit_remark_at %sum, "value" : !transform.any_value
    %maker = transform.get_defining_op %sum : (!transform.any_value) -> !transform.any_op
    transform.debug.emit_remark_at %maker, "defines" : !transform.any_op
    %type = transform.get_type elemental %sum : (!transform.any_value) -> !transform.type
    // expected-remark @below {{type i32}}
    transform.debug.emit_param_as_remark %type, "type" : !transform.type
    %many = transform.replicate num(%both) %both : !transform.any_op, !transform.any_op
    %first, %rest = transform.split_handle %many {overflow_result = 1} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %count = transform.num_associations %rest : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{3 : i64}}
    transform.debug.emit_param_as_remark %count : !transform.param<i64>
    %four = transform.param.constant 4 : i64 -> !transform.param<i64>
    transform.match.param.cmpi lt %count, %four : !transform.param<i64>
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
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{expected to contain 2 payloads but it contains 1 payloads}}
    %one, %two = transform.split_handle %add : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @f(%x: i32) -> i32 {
  // expected-note @below {{payload operation}}
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{incompatible payload operation name expected arith.muli vs arith.addi}}
    %mul = transform.cast %add : !transform.any_op to !transform.op<"arith.muli">
    transform.yield
  }
}

// -----

func.func @f(%x: i32) -> i32 {
  // expected-note @below {{while considering positions}}
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{position underflow -1 (updated from -3)}}
    %none = transform.get_operand %add[except(-3)] : (!transform.any_op) -> !transform.any_value
    transform.yield
  }
}

// -----

func.func @f(%x: i32) -> i32 {
  // expected-note @below {{target op}}
  %a = arith.addi %x, %x : i32
  %b = arith.muli %a, %x : i32
  return %b : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{could not find a producer for operand number: 0}}
    %none = transform.get_producer_of_operand %add[0] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-note @below {{value # 0 associated with the parameter defined here}}
    %one = transform.param.constant 1 : i64 -> !transform.param<i64>
    // expected-error @below {{expected parameter to be greater than 1, got 1}}
    transform.match.param.cmpi gt %one, %one : !transform.param<i64>
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expected the type of the parameter attribute ('i32') to match the parameter type ('i64')}}
    %one = transform.param.constant 1 : i32 -> !transform.param<i64>
    transform.yield
  }
}

// -----

func.func @text_as_size(%x: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %size = transform.param.constant "two" -> !transform.any_param
    // expected-error @below {{expected the parameter to be associated with an integer attribute}}
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes *(%size)
      : (!transform.any_op, !transform.any_param) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
