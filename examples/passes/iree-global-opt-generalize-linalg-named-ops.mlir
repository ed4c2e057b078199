// pyopt --iree-global-opt-generalize-linalg-named-ops
func.func @matmul_and_transpose(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %m = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  %t_init = tensor.empty() : tensor<4x4xf32>
  %t = linalg.transpose ins(%m : tensor<4x4xf32>) outs(%t_init : tensor<4x4xf32>) permutation = [1, 0]
  return %t : tensor<4x4xf32>
}
