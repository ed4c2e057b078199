// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-semantics | FileCheck %s

// CHECK-LABEL: func @dilated
// CHECK: tensor<1x4x8xi32>, tensor<8x3xi32>
func.func @dilated(%x: tensor<1x4x4x2xi32>, %w: tensor<2x2x2x3xi32>, %y: tensor<1x2x2x3xi32>) -> tensor<1x2x2x3xi32> {
  %r = linalg.conv_2d_nhwc_hwcf {dilations = dense<2> : tensor<2xi64>}
    ins(%x, %w : tensor<1x4x4x2xi32>, tensor<2x2x2x3xi32>) outs(%y : tensor<1x2x2x3xi32>) -> tensor<1x2x2x3xi32>
  return %r : tensor<1x2x2x3xi32>
}
// CHECK-LABEL: func @depthwise
// CHECK: linalg.batch_matvec
func.func @depthwise(%x: tensor<1x3x3x2xi32>, %w: tensor<2x2x2xi32>, %y: tensor<1x2x2x2xi32>) -> tensor<1x2x2x2xi32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwc 
    ins(%x, %w : tensor<1x3x3x2xi32>, tensor<2x2x2xi32>) outs(%y : tensor<1x2x2x2xi32>) -> tensor<1x2x2x2xi32>
  return %r : tensor<1x2x2x2xi32>
}
// CHECK-LABEL: func @unread_rows
// CHECK: tensor.extract_slice %arg0
func.func @unread_rows(%x: tensor<1x1x3x1xi32>, %w: tensor<1x1x1x1xi32>, %y: tensor<1x1x2x1xi32>) -> tensor<1x1x2x1xi32> {
  %r = linalg.conv_2d_nchw_fchw {dilations = dense<[2, 1]> : tensor<2xi64>}
    ins(%x, %w : tensor<1x1x3x1xi32>, tensor<1x1x1x1xi32>) outs(%y : tensor<1x1x2x1xi32>) -> tensor<1x1x2x1xi32>
  return %r : tensor<1x1x2x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf", "linalg.conv_2d_nchw_fchw", "linalg.depthwise_conv_2d_nhwc_hwc"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:2 = transform.structured.convert_conv2d_to_img2col %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @dynamic(%x: tensor<?x2x2x1xi32>, %w: tensor<1x1x1x1xi32>, %y: tensor<?x2x2x1xi32>) -> tensor<?x2x2x1xi32> {
  // expected-note @below {{when applied to this op}}
  %r = linalg.conv_2d_nhwc_hwcf 
    ins(%x, %w : tensor<?x2x2x1xi32>, tensor<1x1x1x1xi32>) outs(%y : tensor<?x2x2x1xi32>) -> tensor<?x2x2x1xi32>
  return %r : tensor<?x2x2x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{has a dynamic shape}}
    %new:2 = transform.structured.convert_conv2d_to_img2col %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @filter
// CHECK: permutation = [1, 2, 3, 0]
// CHECK-NEXT: linalg.conv_2d_nhwc_hwcf
func.func @filter(%x: tensor<1x3x3x2xi32>, %w: tensor<?x2x2x2xi32>, %y: tensor<1x2x2x?xi32>) -> tensor<1x2x2x?xi32> {
  %r = linalg.conv_2d_nhwc_fhwc 
    ins(%x, %w : tensor<1x3x3x2xi32>, tensor<?x2x2x2xi32>) outs(%y : tensor<1x2x2x?xi32>) -> tensor<1x2x2x?xi32>
  return %r : tensor<1x2x2x?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.transpose_conv2d %op : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @flat
// CHECK: linalg.abs ins({{.*}} : tensor<6xf32>)
func.func @flat(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.abs ins(%x : tensor<2x3xf32>) outs(%x : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.flatten_elementwise %op : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

func.func @not_flat(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  // expected-error @below {{attempted to flatten, but failed}}
  %r = linalg.transpose ins(%x : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) permutation = [1, 0]
  return %r : tensor<2x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.transpose"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.flatten_elementwise %op : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @from_zero
// CHECK: linalg.matmul {{.*}} outs(%arg1
// CHECK-NEXT: return
func.func @from_zero(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %start = arith.constant dense<0> : tensor<2x2xi32>
  %m = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%start : tensor<2x2xi32>) -> tensor<2x2xi32>
  %r = linalg.add ins(%m, %b : tensor<2x2xi32>, tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
// CHECK-LABEL: func @from_one
// CHECK: linalg.add
func.func @from_one(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %start = arith.constant dense<1> : tensor<2x2xi32>
  %m = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%start : tensor<2x2xi32>) -> tensor<2x2xi32>
  %r = linalg.add ins(%m, %b : tensor<2x2xi32>, tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %op { transform.apply_patterns.linalg.fold_add_into_dest } : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @by_position
// CHECK: linalg.index 0
// CHECK: tensor.insert_slice %arg0
func.func @by_position(%x: tensor<2xindex>) -> tensor<3xindex> {
  %r = tensor.pad %x low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xindex> to tensor<3xindex>
  return %r : tensor<3xindex>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.rewrite_in_destination_passing_style %op : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @by_copy
// CHECK: tensor.extract_slice %arg1[1, 0] [1, 2] [1, 1] : tensor<3x2xf32> to tensor<2xf32>
// CHECK-NEXT: linalg.copy
func.func @by_copy(%x: tensor<2xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %r = tensor.insert_slice %x into %y[1, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.insert_slice_to_copy %op : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @constant
// CHECK: dense<[7, 4, 5]>
func.func @constant(%x: tensor<2xindex>) -> tensor<3xindex> {
  %k = arith.constant dense<[4, 5]> : tensor<2xindex>
  %c = arith.constant 7 : index
  %r = tensor.pad %k low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %c : index
  } : tensor<2xindex> to tensor<3xindex>
  return %r : tensor<3xindex>
}
// CHECK-LABEL: func @varying
// CHECK: tensor.pad
func.func @varying(%x: tensor<2xindex>) -> tensor<3xindex> {
  %k = arith.constant dense<[4, 5]> : tensor<2xindex>
  %c = arith.constant 7 : index
  %r = tensor.pad %k low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xindex> to tensor<3xindex>
  return %r : tensor<3xindex>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %op { transform.apply_patterns.tensor.rewrite_as_constant } : !transform.any_op
    transform.yield
  }
}
