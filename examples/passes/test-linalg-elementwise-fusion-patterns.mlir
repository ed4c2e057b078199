// pyopt --test-linalg-elementwise-fusion-patterns=fuse-with-reshape-by-expansion
func.func @f(%x: tensor<2x3xf32>, %into: tensor<6xf32>) -> tensor<6xf32> {
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %r = linalg.copy ins(%flat : tensor<6xf32>) outs(%into : tensor<6xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}
