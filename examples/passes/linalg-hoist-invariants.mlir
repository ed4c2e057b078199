// pyopt --linalg-hoist-invariants
func.func @f(%x: tensor<8xf32>, %variance: f32) -> tensor<8xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<8xf32>) {
  ^bb0(%a: f32):
    %scale = math.rsqrt %variance : f32
    %v = arith.mulf %a, %scale : f32
    linalg.yield %v : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}
