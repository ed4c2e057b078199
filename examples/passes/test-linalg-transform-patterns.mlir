// pyopt --test-linalg-transform-patterns=test-fold-into-pack-and-unpack
func.func @pack_transposed(%x: tensor<8x3xf32>) -> tensor<3x2x4xf32> {
  %rows = tensor.empty() : tensor<3x8xf32>
  %transposed = linalg.transpose ins(%x : tensor<8x3xf32>) outs(%rows : tensor<3x8xf32>) permutation = [1, 0]
  %tiles = tensor.empty() : tensor<3x2x4xf32>
  %packed = linalg.pack %transposed inner_dims_pos = [1] inner_tiles = [4] into %tiles : tensor<3x8xf32> -> tensor<3x2x4xf32>
  return %packed : tensor<3x2x4xf32>
}
