// pyopt --fold-tensor-subset-ops
func.func @store_row(%row: tensor<4xf32>, %table: tensor<8x4xf32>, %i: index) -> tensor<8x4xf32> {
  %scratch = tensor.empty() : tensor<1x4xf32>
  %lifted = tensor.insert_slice %row into %scratch[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
  %result = tensor.insert_slice %lifted into %table[%i, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<8x4xf32>
  return %result : tensor<8x4xf32>
}
