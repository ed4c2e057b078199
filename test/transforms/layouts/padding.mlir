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

func.func @unbounded(%a: tensor<?x3xf32>, %b: tensor<3x6xf32>, %c: tensor<?x6xf32>) -> tensor<?x6xf32> {
  // expected-note @below {{target op}}
  %r = linalg.matmul ins(%a, %b : tensor<?x3xf32>, tensor<3x6xf32>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  return %r : tensor<?x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{the size of loop 0 has no static bound}}
    %new:3 = transform.structured.pad %op {padding_dimensions = [0]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @harmful_value(%x: tensor<3x5xf32>, %s: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x5xf32>) outs(%s : tensor<3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %v = arith.maximumf %in, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{these padding values would do: [0xFF800000 : f32}}
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [0, 8] {padding_values = [0.0 : f32, 0.0 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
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

// CHECK-LABEL: func @image_longer_than_its_windows
// CHECK: linalg.conv_1d_nwc_wcf
// CHECK-SAME: tensor<1x9x1xi32>, tensor<1x1x1xi32>) outs({{.*}} : tensor<1x4x1xi32>)
func.func @image_longer_than_its_windows(%x: tensor<1x9x1xi32>, %w: tensor<1x1x1xi32>, %y: tensor<1x3x1xi32>) -> tensor<1x3x1xi32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
    ins(%x, %w : tensor<1x9x1xi32>, tensor<1x1x1xi32>) outs(%y : tensor<1x3x1xi32>) -> tensor<1x3x1xi32>
  return %r : tensor<1x3x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_1d_nwc_wcf"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [0, 4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @result_keeps_its_size
// CHECK: tensor.extract_slice {{.*}} [3, %c4{{.*}}] [1, 1]
func.func @result_keeps_its_size(%x: tensor<3x2xf32>) -> tensor<3x?xf32> {
  %zeros = arith.constant dense<0.0> : tensor<3x4xf32>
  %y = tensor.cast %zeros : tensor<3x4xf32> to tensor<3x?xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, i + j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<3x2xf32>) outs(%y : tensor<3x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<3x?xf32>
  return %r : tensor<3x?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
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
