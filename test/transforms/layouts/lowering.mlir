// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-semantics | FileCheck %s

// CHECK-LABEL: func @pack
// CHECK: tensor.pad %arg0 low[0, 0] high[1, 0]
// CHECK: into tensor<3x2x3xf32>
// CHECK: permutation = [2, 0, 1]
func.func @pack(%x: tensor<5x3xf32>, %y: tensor<3x3x2xf32>, %p: f32) -> tensor<3x3x2xf32> {
  %r = linalg.pack %x padding_value(%p : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2] into %y : tensor<5x3xf32> -> tensor<3x3x2xf32>
  return %r : tensor<3x3x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.any_op
    %typed = transform.cast %op : !transform.any_op to !transform.op<"linalg.pack">
    %parts:3 = transform.structured.lower_pack %typed : (!transform.op<"linalg.pack">)
      -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    transform.yield
  }
}

// -----

func.func @dynamic_tile(%x: tensor<4xf32>, %y: tensor<?x?xf32>, %n: index) -> tensor<?x?xf32> {
  // expected-error @below {{the size of a tile is not static}}
  %r = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%n] into %y : tensor<4xf32> -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.any_op
    %typed = transform.cast %op : !transform.any_op to !transform.op<"linalg.pack">
    %parts:3 = transform.structured.lower_pack %typed : (!transform.op<"linalg.pack">)
      -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @unpack
// CHECK: linalg.transpose
// CHECK-NEXT: tensor.collapse_shape
// CHECK-NEXT: tensor.extract_slice
// CHECK-NEXT: linalg.copy
func.func @unpack(%x: tensor<1x1x8xf32>, %y: tensor<5x1xf32>, %p: f32) -> tensor<5x1xf32> {
  %r = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [8] into %y : tensor<1x1x8xf32> -> tensor<5x1xf32>
  return %r : tensor<5x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.unpack"]} in %root : (!transform.any_op) -> !transform.any_op
    %typed = transform.cast %op : !transform.any_op to !transform.op<"linalg.unpack">
    %parts:4 = transform.structured.lower_unpack %typed : (!transform.op<"linalg.unpack">)
      -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @one_tile
// CHECK: tensor.pad %arg0 low[0, 0] high[0, 1]
// CHECK: tensor.insert_slice {{.*}} [2, 1, 4]
func.func @one_tile(%x: tensor<2x3xf32>, %y: tensor<2x1x4xf32>, %p: f32) -> tensor<2x1x4xf32> {
  %r = linalg.pack %x padding_value(%p : f32) inner_dims_pos = [1] inner_tiles = [4] into %y : tensor<2x3xf32> -> tensor<2x1x4xf32>
  return %r : tensor<2x1x4xf32>
}
// CHECK-LABEL: func @swapped_axes
// CHECK: tensor.extract_slice
// CHECK: permutation = [2, 1, 0]
func.func @swapped_axes(%x: tensor<3x2x1x4xf32>, %y: tensor<3x2x3xf32>, %p: f32) -> tensor<3x2x3xf32> {
  %r = linalg.unpack %x outer_dims_perm = [2, 1, 0] inner_dims_pos = [0] inner_tiles = [4] into %y : tensor<3x2x1x4xf32> -> tensor<3x2x3xf32>
  return %r : tensor<3x2x3xf32>
}
// CHECK-LABEL: func @two_tiles
// CHECK-NEXT: linalg.pack
func.func @two_tiles(%x: tensor<8xf32>, %y: tensor<2x4xf32>, %p: f32) -> tensor<2x4xf32> {
  %r = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %y : tensor<8xf32> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %op { transform.apply_patterns.linalg.decompose_pack_unpack } : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @nothing_to_pack
// CHECK-NEXT: return %arg1
func.func @nothing_to_pack(%x: tensor<8xf32>, %y: tensor<2x4xf32>, %p: f32) -> tensor<2x4xf32> {
  %e = tensor.empty() : tensor<8xf32>
  %r = linalg.pack %e inner_dims_pos = [0] inner_tiles = [4] into %y : tensor<8xf32> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
// CHECK-LABEL: func @padding_stays
// CHECK: linalg.pack
func.func @padding_stays(%x: tensor<7xf32>, %y: tensor<2x4xf32>, %p: f32) -> tensor<2x4xf32> {
  %e = tensor.empty() : tensor<7xf32>
  %r = linalg.pack %e padding_value(%p : f32) inner_dims_pos = [0] inner_tiles = [4] into %y : tensor<7xf32> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %op { transform.apply_patterns.linalg.fold_pack_unpack_into_empty } : !transform.any_op
    transform.yield
  }
}
