// pyopt --iree-dispatch-creation-transpose-generic-ops
#ij = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
func.func @column_sums(%x: tensor<2x3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %s = linalg.generic {indexing_maps = [#ij, #column], iterator_types = ["reduction", "parallel"]} ins(%x : tensor<2x3xf32>) outs(%y : tensor<3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<3xf32>
  return %s : tensor<3xf32>
}
