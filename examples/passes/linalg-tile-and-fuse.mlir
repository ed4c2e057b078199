// pyopt --linalg-tile-and-fuse=sizes=32,32
func.func @layer(%x: tensor<64x16xf32>, %w: tensor<16x96xf32>, %start: tensor<64x96xf32>) -> tensor<64x96xf32> {
  %y = linalg.matmul ins(%x, %w : tensor<64x16xf32>, tensor<16x96xf32>) outs(%start : tensor<64x96xf32>) -> tensor<64x96xf32>
  %empty = tensor.empty() : tensor<64x96xf32>
  %z = linalg.tanh ins(%y : tensor<64x96xf32>) outs(%empty : tensor<64x96xf32>) -> tensor<64x96xf32>
  return %z : tensor<64x96xf32>
}
