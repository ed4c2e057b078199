// pyopt --linalg-raise-attention
func.func @attend(%tokens: tensor<4xi32>, %table: tensor<9x8xf32>, %k: tensor<8x6xf32>, %v: tensor<6x8xf32>) -> tensor<4x8xf32> {
  %rows = arith.constant dense<0.0> : tensor<4x8xf32>
  %zeros = arith.constant dense<0.0> : tensor<4x6xf32>
  %q = iree_linalg_ext.gather dimension_map = [0] ins(%table, %tokens : tensor<9x8xf32>, tensor<4xi32>) outs(%rows : tensor<4x8xf32>) -> tensor<4x8xf32>
  %scores = linalg.matmul ins(%q, %k : tensor<4x8xf32>, tensor<8x6xf32>) outs(%zeros : tensor<4x6xf32>) -> tensor<4x6xf32>
  %weights = linalg.softmax dimension(1) ins(%scores : tensor<4x6xf32>) outs(%zeros : tensor<4x6xf32>) -> tensor<4x6xf32>
  %y = linalg.matmul ins(%weights, %v : tensor<4x6xf32>, tensor<6x8xf32>) outs(%rows : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}
