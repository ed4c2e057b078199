// pyopt --iree-flow-canonicalize
func.func @nested_slices(%x: tensor<8xf32>) -> tensor<3xf32> {
  %s = tensor.extract_slice %x[1] [6] [1] : tensor<8xf32> to tensor<6xf32>
  %t = tensor.extract_slice %s[2] [3] [1] : tensor<6xf32> to tensor<3xf32>
  return %t : tensor<3xf32>
}
