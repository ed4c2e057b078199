// pyopt --iree-dispatch-creation-fusion-preprocessing
util.func @padded_twice(%x: tensor<2xf32>, %value: f32) -> tensor<8xf32> {
  %small = tensor.empty() : tensor<4xf32>
  %inner = linalg.fill ins(%value : f32) outs(%small : tensor<4xf32>) -> tensor<4xf32>
  %once = tensor.insert_slice %x into %inner[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %large = tensor.empty() : tensor<8xf32>
  %outer = linalg.fill ins(%value : f32) outs(%large : tensor<8xf32>) -> tensor<8xf32>
  %twice = tensor.insert_slice %once into %outer[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  util.return %twice : tensor<8xf32>
}
