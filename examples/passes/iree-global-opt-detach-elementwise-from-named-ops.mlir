// pyopt --iree-global-opt-detach-elementwise-from-named-ops
func.func @bias(%x: tensor<2x3xf32>, %w: tensor<3x2xf32>, %b: tensor<2xf32>) -> tensor<2x2xf32> {
  %start_init = tensor.empty() : tensor<2x2xf32>
  %start = linalg.broadcast ins(%b : tensor<2xf32>) outs(%start_init : tensor<2x2xf32>) dimensions = [0]
  %m = linalg.matmul ins(%x, %w : tensor<2x3xf32>, tensor<3x2xf32>) outs(%start : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %m : tensor<2x2xf32>
}
