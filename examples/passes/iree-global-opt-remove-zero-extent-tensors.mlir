// pyopt --iree-global-opt-remove-zero-extent-tensors
#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#sum_rows = {indexing_maps = [#ij, #row], iterator_types = ["parallel", "reduction"]}
func.func @sum_of_nothing(%x: tensor<2x0xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %s = linalg.generic #sum_rows ins(%x : tensor<2x0xf32>) outs(%y : tensor<2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<2xf32>
  return %s : tensor<2xf32>
}
