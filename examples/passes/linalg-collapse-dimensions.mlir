// pyopt --linalg-collapse-dimensions
#row = affine_map<(i, j, k) -> (0, j, k)>
#id = affine_map<(i, j, k) -> (i, j, k)>
func.func @f(%x: tensor<1x3x4xf32>, %into: tensor<1x3x4xf32>) -> tensor<1x3x4xf32> {
  %r = linalg.generic {indexing_maps = [#row, #id], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%x : tensor<1x3x4xf32>) outs(%into : tensor<1x3x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %v = math.exp %a : f32
    linalg.yield %v : f32
  } -> tensor<1x3x4xf32>
  return %r : tensor<1x3x4xf32>
}
