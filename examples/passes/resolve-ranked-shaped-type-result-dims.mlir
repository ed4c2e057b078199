// pyopt --resolve-ranked-shaped-type-result-dims
func.func @padded_length(%x: tensor<?xf32>, %value: f32) -> index {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<?xf32> to tensor<?xf32>
  %size = tensor.dim %padded, %c0 : tensor<?xf32>
  return %size : index
}
