// pyopt --linalg-generalize-for-fusion --linalg-fuse-into-readers
func.func @decode(%x: tensor<1x8xf32>, %q: tensor<4x8xi8>, %start: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %plain = tensor.empty() : tensor<4x8xf32>
  %weights = linalg.copy ins(%q : tensor<4x8xi8>) outs(%plain : tensor<4x8xf32>) -> tensor<4x8xf32>
  %turned = tensor.empty() : tensor<8x4xf32>
  %w = linalg.transpose ins(%weights : tensor<4x8xf32>) outs(%turned : tensor<8x4xf32>) permutation = [1, 0]
  %y = linalg.matmul ins(%x, %w : tensor<1x8xf32>, tensor<8x4xf32>) outs(%start : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %y : tensor<1x4xf32>
}
