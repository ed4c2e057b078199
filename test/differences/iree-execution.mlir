// RUN: pyopt-run %s | FileCheck %s

// attention_score: The scores are 0 and 1, so the result is 1 / (1 + exp(-tanh(1))). IREE gives the body the score
// times log2(e), and gets 0.650.
// CHECK: [0.6816
func.func @attention_score() -> tensor<1x1x1xf32> {
  %q = arith.constant dense<1.0> : tensor<1x1x1xf32>
  %k = arith.constant dense<[[[0.0], [1.0]]]> : tensor<1x2x1xf32>
  %scale = arith.constant 1.0 : f32
  %e = tensor.empty() : tensor<1x1x1xf32>
  %r = iree_linalg_ext.attention <indexing_maps = [
      affine_map<(b, m, k, l, n) -> (b, m, k)>, affine_map<(b, m, k, l, n) -> (b, l, k)>, affine_map<(b, m, k, l, n) -> (b, l, n)>,
      affine_map<(b, m, k, l, n) -> ()>, affine_map<(b, m, k, l, n) -> (b, m, n)>]>
      ins(%q, %k, %k, %scale : tensor<1x1x1xf32>, tensor<1x2x1xf32>, tensor<1x2x1xf32>, f32) outs(%e : tensor<1x1x1xf32>) {
  ^bb0(%score: f32):
    %capped = math.tanh %score : f32
    iree_linalg_ext.yield %capped : f32
  } -> tensor<1x1x1xf32>
  return %r : tensor<1x1x1xf32>
}
