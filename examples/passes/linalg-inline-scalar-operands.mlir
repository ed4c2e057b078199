// pyopt --linalg-inline-scalar-operands
#maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>]
func.func @f(%scale: tensor<f32>, %x: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel"]}
      ins(%scale : tensor<f32>) outs(%x : tensor<8xf32>) {
  ^bb0(%s: f32, %a: f32):
    %v = arith.mulf %s, %a : f32
    linalg.yield %v : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}
