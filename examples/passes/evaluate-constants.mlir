// pyopt --evaluate-constants --canonicalize
func.func @scale(%x: tensor<3xf32>) -> tensor<3xf32> {
  %variance = arith.constant dense<[4.0, 16.0, 0.25]> : tensor<3xf32>
  %empty = tensor.empty() : tensor<3xf32>
  %factor = linalg.rsqrt ins(%variance : tensor<3xf32>) outs(%empty : tensor<3xf32>) -> tensor<3xf32>
  %y = linalg.mul ins(%x, %factor : tensor<3xf32>, tensor<3xf32>) outs(%empty : tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
