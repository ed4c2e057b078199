// pyopt --linalg-fold-scales-into-weights --evaluate-constants --canonicalize
#mn = affine_map<(m, n) -> (m, n)>
#n = affine_map<(m, n) -> (n)>
func.func @scaled(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %weights = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %scales = arith.constant dense<[10.0, 0.5]> : tensor<2xf32>
  %zeros = arith.constant dense<0.0> : tensor<4x2xf32>
  %sums = linalg.matmul ins(%x, %weights : tensor<4x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<4x2xf32>) -> tensor<4x2xf32>
  %y = linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#mn, #n, #mn]
         ins(%sums, %scales : tensor<4x2xf32>, tensor<2xf32>) outs(%zeros : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
