// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-semantics=strict | FileCheck %s

// CHECK: tensor.collapse_shape
// CHECK: iterator_types = ["parallel"]
func.func @unit(%x: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%x : tensor<1x3xf32>) {
  ^bb0(%a: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  } -> tensor<1x3xf32>
  return %r : tensor<1x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %func { transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes } : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK: tensor.extract_slice
// CHECK: iterator_types = ["parallel"]
func.func @unit(%x: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} outs(%x : tensor<1x3xf32>) {
  ^bb0(%a: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  } -> tensor<1x3xf32>
  return %r : tensor<1x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %func { transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices } : !transform.any_op
    transform.yield
  }
}

// -----

// Only the ops that tiling makes are canonicalised: the slice is, and the conditional is not.
// CHECK-LABEL: func @slices
// CHECK: tensor.extract_slice %arg0[1] [2] [1]
// CHECK: scf.if
func.func @slices(%x: tensor<4xf32>, %p: i1, %y: tensor<2xf32>) -> tensor<2xf32> {
  %c1 = arith.constant 1 : index
  %s = tensor.extract_slice %x[%c1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %r = scf.if %p -> tensor<2xf32> {
    scf.yield %s : tensor<2xf32>
  } else {
    scf.yield %y : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %func { transform.apply_patterns.linalg.tiling_canonicalization } : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @twice
// CHECK-NEXT: tensor.extract_slice %arg0[3] [2] [1]
// CHECK-NEXT: return
func.func @twice(%x: tensor<8xf32>) -> tensor<2xf32> {
  %a = tensor.extract_slice %x[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %b = tensor.extract_slice %a[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %b : tensor<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %func { transform.apply_patterns.tensor.merge_consecutive_insert_extract_slice } : !transform.any_op
    transform.yield
  }
}
