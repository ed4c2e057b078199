// pyopt --test-tensor-transform-patterns=test-expand-shape-bubbling
func.func @split_heads(%x: tensor<2x8x64xf32>) -> tensor<16x4x16xf32> {
  %rows = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x8x64xf32> into tensor<16x64xf32>
  %heads = tensor.expand_shape %rows [[0], [1, 2]] output_shape [16, 4, 16] : tensor<16x64xf32> into tensor<16x4x16xf32>
  return %heads : tensor<16x4x16xf32>
}
