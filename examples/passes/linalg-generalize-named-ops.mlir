// pyopt --linalg-generalize-named-ops
func.func @layer(%x: tensor<2x8xf32>, %w: tensor<8x4xf32>, %bias: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %y = linalg.matmul ins(%x, %w : tensor<2x8xf32>, tensor<8x4xf32>) outs(%bias : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
