// pyopt --linalg-factor-scales
#k = affine_map<(n, k) -> (k)>
#n = affine_map<(n, k) -> (n)>
#nk = affine_map<(n, k) -> (n, k)>
func.func @decode(%x: tensor<8xf32>, %q: tensor<4x8xi8>, %scales: tensor<4xf32>, %start: tensor<4xf32>) -> tensor<4xf32> {
  %y = linalg.generic {indexing_maps = [#k, #nk, #n, #n], iterator_types = ["parallel", "reduction"]}
         ins(%x, %q, %scales : tensor<8xf32>, tensor<4x8xi8>, tensor<4xf32>) outs(%start : tensor<4xf32>) {
  ^bb0(%a: f32, %byte: i8, %scale: f32, %sum: f32):
    %wide = arith.sitofp %byte : i8 to f32
    %weight = arith.mulf %wide, %scale : f32
    %product = arith.mulf %a, %weight : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<4xf32>
  return %y : tensor<4xf32>
}
