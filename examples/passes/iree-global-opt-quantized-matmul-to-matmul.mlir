// pyopt --iree-global-opt-quantized-matmul-to-matmul
func.func @one_zero_point(%x: tensor<2x3xi8>, %w: tensor<3x4xi8>, %q: i32, %y: tensor<2x4xi32>) -> tensor<2x4xi32> {
  %zero = arith.constant 0 : i32
  %m = linalg.quantized_matmul ins(%x, %w, %zero, %q : tensor<2x3xi8>, tensor<3x4xi8>, i32, i32) outs(%y : tensor<2x4xi32>) -> tensor<2x4xi32>
  return %m : tensor<2x4xi32>
}
