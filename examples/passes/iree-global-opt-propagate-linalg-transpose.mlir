// pyopt --iree-global-opt-propagate-linalg-transpose
#ij = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
func.func @cancel(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %e_init = tensor.empty() : tensor<3x2xf32>
  %e = linalg.generic #unary ins(%t : tensor<3x2xf32>) outs(%e_init : tensor<3x2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<3x2xf32>
  %back_init = tensor.empty() : tensor<2x3xf32>
  %back = linalg.transpose ins(%e : tensor<3x2xf32>) outs(%back_init : tensor<2x3xf32>) permutation = [1, 0]
  return %back : tensor<2x3xf32>
}
