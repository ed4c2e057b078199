// pyopt --linalg-fold-into-elementwise
func.func @exp_of_transpose(%x: tensor<2x4xf32>) -> tensor<4x2xf32> {
  %empty = tensor.empty() : tensor<4x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x4xf32>) outs(%empty : tensor<4x2xf32>) permutation = [1, 0]
  %y = linalg.elementwise kind=#linalg.elementwise_kind<exp>
      ins(%t : tensor<4x2xf32>) outs(%empty : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
