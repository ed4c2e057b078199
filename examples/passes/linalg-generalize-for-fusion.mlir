// pyopt --linalg-generalize-for-fusion
func.func @smooth(%signal: tensor<6xf32>, %filter: tensor<3xf32>, %start: tensor<4xf32>) -> tensor<4xf32> {
  %sums = linalg.conv_1d ins(%signal, %filter : tensor<6xf32>, tensor<3xf32>) outs(%start : tensor<4xf32>) -> tensor<4xf32>
  %y = linalg.tanh ins(%sums : tensor<4xf32>) outs(%start : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
