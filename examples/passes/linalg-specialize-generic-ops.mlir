// pyopt --linalg-specialize-generic-ops
func.func @rows(%row: tensor<4xf32>, %init: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %rows = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%row : tensor<4xf32>) outs(%init : tensor<2x4xf32>) {
  ^bb0(%x: f32, %out: f32):
    linalg.yield %x : f32
  } -> tensor<2x4xf32>
  return %rows : tensor<2x4xf32>
}
