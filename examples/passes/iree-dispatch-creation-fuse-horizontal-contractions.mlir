// pyopt --iree-dispatch-creation-fuse-horizontal-contractions
func.func @two_projections(%x: tensor<16x4xf32>, %q: tensor<4x4xf32>, %k: tensor<4x4xf32>, %zeros: tensor<16x4xf32>) -> (tensor<16x4xf32>, tensor<16x4xf32>) {
  %queries = linalg.matmul ins(%x, %q : tensor<16x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<16x4xf32>) -> tensor<16x4xf32>
  %keys = linalg.matmul ins(%x, %k : tensor<16x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<16x4xf32>) -> tensor<16x4xf32>
  return %queries, %keys : tensor<16x4xf32>, tensor<16x4xf32>
}
