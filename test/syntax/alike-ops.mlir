// RUN: pyopt %s --split-input-file --verify-diagnostics

// The verifier checks alike ops once. A valid op must not excuse a later one that differs only in its body.

#id = affine_map<(i) -> (i)>
func.func @body_arguments(%x: tensor<4xf32>) {
  %valid = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%x : tensor<4xf32>) {
  ^bb0(%out: f32):
    linalg.yield %out : f32
  } -> tensor<4xf32>
  // expected-error @+1 {{expected type of bb argument #0 ('f16') to match}}
  %invalid = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%x : tensor<4xf32>) {
  ^bb0(%out: f16):
    %wide = arith.extf %out : f16 to f32
    linalg.yield %wide : f32
  } -> tensor<4xf32>
  return
}

// -----

#id = affine_map<(i) -> (i)>
func.func @terminator(%x: tensor<4xf32>) {
  %valid = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%x : tensor<4xf32>) {
  ^bb0(%out: f32):
    linalg.yield %out : f32
  } -> tensor<4xf32>
  // expected-error @+1 {{expects regions to end with 'linalg.yield', found 'ub.unreachable'}}
  %invalid = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%x : tensor<4xf32>) {
  ^bb0(%out: f32):
    ub.unreachable
  } -> tensor<4xf32>
  return
}
