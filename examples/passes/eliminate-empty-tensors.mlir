// pyopt --eliminate-empty-tensors
func.func @f(%whole: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %part = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %part into %whole[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
