// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-semantics | FileCheck %s

// CHECK-LABEL: func @multiples
// CHECK: linalg.matmul ins({{.*}} : tensor<8x4xf32>, tensor<4x6xf32>) outs({{.*}} : tensor<8x6xf32>)
// CHECK-NEXT: tensor.extract_slice
// CHECK-NEXT: bufferization.materialize_in_destination
func.func @multiples(%a: tensor<5x3xf32>, %b: tensor<3x6xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x6xf32>) outs(%c : tensor<5x6xf32>) -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4, 2] {padding_dimensions = [0, 2]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @bounded
// CHECK: linalg.abs ins({{.*}} : tensor<4xf32>)
func.func @bounded(%x: tensor<8xf32>, %limit: index) -> tensor<?xf32> {
  %n = affine.min affine_map<()[s0] -> (s0 mod 8, 4)>()[%limit]
  %part = tensor.extract_slice %x[0] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  %r = linalg.abs ins(%part : tensor<?xf32>) outs(%part : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:3 = transform.structured.pad %op {padding_dimensions = [0]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @too_small(%a: tensor<5x3xf32>, %b: tensor<3x6xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  // expected-note @below {{target op}}
  %r = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x6xf32>) outs(%c : tensor<5x6xf32>) -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{loop 0 does not fit in a size of 4}}
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @extrema
// CHECK-NEXT: %[[UNDECIDED:.+]] = affine.min
// CHECK-NEXT: %[[NINE:.+]] = arith.constant 9
// CHECK-NEXT: arith.addi %[[UNDECIDED]], %[[NINE]]
func.func @extrema(%n: index) -> index {
  %small = affine.min affine_map<()[s0] -> (s0, s0 + 1, 8)>()[%n]
  %other = affine.min affine_map<()[s0] -> (s0, 9)>()[%n]
  %nine = affine.max affine_map<()[s0] -> (s0, 9)>()[%small]
  %r = arith.addi %nine, %other : index
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["affine.min", "affine.max"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.affine.simplify_min_max_affine_ops %op : !transform.any_op
    transform.yield
  }
}

// -----

// Padding shows the input's size, and a broadcast wants the sizes of its operands spelled alike.
// CHECK-LABEL: func @static_on_one_side
// CHECK: linalg.generic {{.*}} ins({{.*}} : tensor<4xf32>) outs({{.*}} : tensor<?x2xf32>)
func.func @static_on_one_side(%x: tensor<3xf32>, %y: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %hidden = tensor.cast %x : tensor<3xf32> to tensor<?xf32>
  %r = linalg.broadcast ins(%hidden : tensor<?xf32>) outs(%y : tensor<?x2xf32>) dimensions = [1]
  return %r : tensor<?x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.broadcast"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4] use_prescribed_tensor_shapes {padding_dimensions = [0]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
