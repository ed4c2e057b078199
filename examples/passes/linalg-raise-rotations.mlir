// pyopt --linalg-generalize-named-ops --linalg-raise-rotations --canonicalize
func.func @rotate_half(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %low = tensor.extract_slice %x[0, 0] [4, 4] [1, 1] : tensor<4x8xf32> to tensor<4x4xf32>
  %high = tensor.extract_slice %x[0, 4] [4, 4] [1, 1] : tensor<4x8xf32> to tensor<4x4xf32>
  %negated = linalg.negf ins(%high : tensor<4x4xf32>) outs(%high : tensor<4x4xf32>) -> tensor<4x4xf32>
  %rotated = tensor.concat dim(1) %negated, %low : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x8xf32>
  return %rotated : tensor<4x8xf32>
}
