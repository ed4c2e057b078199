// pyopt --iree-dispatch-creation-sink-reshapes
#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
#sum_rows = {indexing_maps = [#ij, #row], iterator_types = ["parallel", "reduction"]}
func.func @below_epilogue(%x: tensor<6x2xf32>, %y: tensor<6xf32>) -> tensor<2x3xf32> {
  %s = linalg.generic #sum_rows ins(%x : tensor<6x2xf32>) outs(%y : tensor<6xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %s [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %e_init = tensor.empty() : tensor<2x3xf32>
  %e = linalg.generic #unary ins(%r : tensor<2x3xf32>) outs(%e_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  return %e : tensor<2x3xf32>
}
