// pyopt --iree-dispatch-creation-fuse-multi-use-elementwise-producer
#ij = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
func.func @shared(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %e_init = tensor.empty() : tensor<2x3xf32>
  %e = linalg.generic #unary ins(%x : tensor<2x3xf32>) outs(%e_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  %n_init = tensor.empty() : tensor<2x3xf32>
  %n = linalg.generic #unary ins(%e : tensor<2x3xf32>) outs(%n_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.negf %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  return %e, %n : tensor<2x3xf32>, tensor<2x3xf32>
}
