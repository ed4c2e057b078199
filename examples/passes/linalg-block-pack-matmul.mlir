// pyopt --linalg-block-pack-matmul=block-factors=4,8,2
func.func @product(%a: tensor<8x6xf32>, %b: tensor<6x16xf32>, %c: tensor<8x16xf32>) -> tensor<8x16xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<8x6xf32>, tensor<6x16xf32>) outs(%c : tensor<8x16xf32>) -> tensor<8x16xf32>
  return %r : tensor<8x16xf32>
}
