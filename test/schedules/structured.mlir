// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-semantics | FileCheck %s

// CHECK-LABEL: func @one_row
// CHECK: linalg.conv_1d_nwc_wcf {dilations = dense<2> : vector<1xi64>, strides = dense<3> : vector<1xi64>}
// CHECK: linalg.conv_2d ins
func.func @one_row(%x: tensor<?x1x9x2xf32>, %w: tensor<1x2x2x3xf32>, %y: tensor<?x1x3x3xf32>) -> tensor<?x1x3x3xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<[1, 3]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
    ins(%x, %w : tensor<?x1x9x2xf32>, tensor<1x2x2x3xf32>) outs(%y : tensor<?x1x3x3xf32>) -> tensor<?x1x3x3xf32>
  return %r : tensor<?x1x3x3xf32>
}
func.func @one_column(%x: tensor<1x2x5x1xf32>, %w: tensor<2x1xf32>, %y: tensor<1x2x4x1xf32>) -> tensor<1x2x4x1xf32> {
  %r = linalg.pooling_nchw_max ins(%x, %w : tensor<1x2x5x1xf32>, tensor<2x1xf32>) outs(%y : tensor<1x2x4x1xf32>) -> tensor<1x2x4x1xf32>
  return %r : tensor<1x2x4x1xf32>
}
func.func @two_rows(%x: tensor<2x4xf32>, %w: tensor<2x2xf32>, %y: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %r = linalg.conv_2d ins(%x, %w : tensor<2x4xf32>, tensor<2x2xf32>) outs(%y : tensor<1x3xf32>) -> tensor<1x3xf32>
  return %r : tensor<1x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!transform.any_op) -> !transform.any_op
    transform.sequence %ops : !transform.any_op failures(suppress) {
    ^bb0(%all: !transform.any_op):
      %smaller = transform.structured.decompose %all : (!transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @softmax
// CHECK: arith.maxnumf
// CHECK: math.exp
// CHECK: arith.addf
// CHECK: {last}
// CHECK: arith.divf
func.func @softmax(%x: tensor<?x3x4xf32>, %y: tensor<?x3x4xf32>) -> tensor<?x3x4xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<?x3x4xf32>) outs(%y : tensor<?x3x4xf32>) -> tensor<?x3x4xf32>
  return %r : tensor<?x3x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    %last = transform.structured.decompose_interface %op : (!transform.any_op) -> !transform.any_op
    transform.annotate %last "last" : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @there_and_back
// CHECK: ["reduction", "parallel", "parallel"]
// CHECK: linalg.add
func.func @there_and_back(%a: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %p = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  %s = linalg.add ins(%p, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %s : tensor<2x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match interface{LinalgOp} filter_operand_types = [tensor<2x2xf32>] in %root : (!transform.any_op) -> !transform.any_op
    %generics = transform.structured.generalize %ops : (!transform.any_op) -> !transform.any_op
    %product, %sum = transform.split_handle %generics : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %turned = transform.structured.interchange %product iterator_interchange = [2, 0, 1] : (!transform.any_op) -> !transform.any_op
    %named = transform.structured.specialize %sum : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
