// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-roundtrip

func.func @f(%a: tensor<2x3xf16>, %b: tensor<3x4xf16>, %c: tensor<2x4xf32>) -> tensor<2x4xf32> {
  // expected-remark @below {{sum over 2 : i64}}
  // expected-remark @below {{sizes 2 : i64, 4 : i64}}
  // expected-remark @below {{bits 16}}
  %p = linalg.matmul ins(%a, %b : tensor<2x3xf16>, tensor<3x4xf16>) outs(%c : tensor<2x4xf32>) -> tensor<2x4xf32>
  // expected-remark @below {{epilogue}}
  %r = linalg.exp ins(%p : tensor<2x4xf32>) outs(%c : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @product(%op: !transform.any_op {transform.readonly}) -> !transform.any_op {
    %user = transform.match.structured %op : (!transform.any_op) -> !transform.any_op {
    ^bb0(%it: !transform.any_op):
      transform.match.structured.body %it {contraction = ["arith.mulf", "arith.addf"]} : !transform.any_op
      transform.match.structured.body %it {reduction_position = 0} : !transform.any_op
      transform.match.structured.dim %it[-1] {reduction} : !transform.any_op
      transform.match.structured.init %it[all] {projected_permutation} : !transform.any_op
      %sizes = transform.match.structured.dim %it[except(-1)] {parallel} : (!transform.any_op) -> !transform.param<i64>
      %batch, %m, %n, %k = transform.match.structured.classify_contraction_dims %it : (!transform.any_op) -> (!transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>)
      %lhs = transform.match.structured.input %it[0] : (!transform.any_op) -> !transform.any_value
      %bits = transform.match.structured.elemental_bitwidth %lhs : (!transform.any_value) -> !transform.param<i64>
      transform.debug.emit_param_as_remark %k, "sum over" at %it : !transform.param<i64>, !transform.any_op
      transform.debug.emit_param_as_remark %sizes, "sizes" at %it : !transform.param<i64>, !transform.any_op
      transform.debug.emit_param_as_remark %bits, "bits" at %it : !transform.param<i64>, !transform.any_op
      %only = transform.match.structured.result %it[0] single : (!transform.any_op) -> !transform.any_op
      transform.match.structured.yield %only : !transform.any_op
    }
    transform.yield %user : !transform.any_op
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %found = transform.collect_matching @product in %root : (!transform.any_op) -> !transform.any_op
    transform.debug.emit_remark_at %found, "epilogue" : !transform.any_op
    transform.yield
  }
}

// -----

func.func @crossed(%x: tensor<9x9xf32>, %w: tensor<2x2xf32>, %y: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(h, w, p, q) -> (h * 2 + q * 3, w + p)>, affine_map<(h, w, p, q) -> (q, p)>, affine_map<(h, w, p, q) -> (h, w)>],
                       iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%x, %w : tensor<9x9xf32>, tensor<2x2xf32>) outs(%y : tensor<3x3xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    linalg.yield %a : f32
  } -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.match.structured %op : !transform.any_op {
    ^bb0(%it: !transform.any_op):
      %loops:8 = transform.match.structured.classify_convolution_dims %it : (!transform.any_op) -> (!transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>, !transform.param<i64>)
      %all = transform.merge_handles %loops#3, %loops#6, %loops#7 : !transform.param<i64>
      // expected-remark @below {{2 : i64, 3 : i64, 2 : i64, 1 : i64, 1 : i64, 3 : i64}}
      transform.debug.emit_param_as_remark %all : !transform.param<i64>
      // expected-error @below {{not a passthrough}}
      transform.match.structured.body %it {passthrough} : !transform.any_op
    }
    transform.yield
  }
}
