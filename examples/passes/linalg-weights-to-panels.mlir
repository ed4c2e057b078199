// pyopt --linalg-generalize-for-fusion --linalg-weights-to-panels --linalg-restore-named-ops --canonicalize
func.func @layer(%x: tensor<4x8xf32>, %start: tensor<4x32xf32>) -> tensor<4x32xf32> {
  %weights = arith.constant dense<0.5> : tensor<8x32xf32>
  %y = linalg.matmul ins(%x, %weights : tensor<4x8xf32>, tensor<8x32xf32>) outs(%start : tensor<4x32xf32>) -> tensor<4x32xf32>
  return %y : tensor<4x32xf32>
}
