// pyopt --test-linalg-rank-reduce-contraction-ops
func.func @f(%x: tensor<1x8xf32>, %w: tensor<8x4xf32>, %out: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %r = linalg.matmul ins(%x, %w : tensor<1x8xf32>, tensor<8x4xf32>) outs(%out : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}
