// pyopt --linalg-fuse-elementwise-ops
#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
func.func @f(%x: tensor<8xf32>, %into: tensor<8xf32>) -> tensor<8xf32> {
  %e = linalg.generic #unary ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) {
  ^bb0(%a: f32, %out: f32):
    %v = math.exp %a : f32
    linalg.yield %v : f32
  } -> tensor<8xf32>
  %n = linalg.generic #unary ins(%e : tensor<8xf32>) outs(%into : tensor<8xf32>) {
  ^bb0(%a: f32, %out: f32):
    %v = arith.negf %a : f32
    linalg.yield %v : f32
  } -> tensor<8xf32>
  return %n : tensor<8xf32>
}
