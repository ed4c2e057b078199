// pyopt --linalg-reassociate
#mn = affine_map<(m, n) -> (m, n)>
#m = affine_map<(m, n) -> (m)>
func.func @normalise(%x: tensor<2x4xf32>, %norms: tensor<2xf32>) -> tensor<2x4xf32> {
  %y = linalg.generic {indexing_maps = [#mn, #m, #mn], iterator_types = ["parallel", "parallel"]}
         ins(%x, %norms : tensor<2x4xf32>, tensor<2xf32>) outs(%x : tensor<2x4xf32>) {
  ^bb0(%a: f32, %norm: f32, %out: f32):
    %quotient = arith.divf %a, %norm : f32
    linalg.yield %quotient : f32
  } -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
