// pyopt --linalg-convolutions-to-matmuls
func.func @layer(%image: tensor<1x6x6x2xf32>, %filter: tensor<3x3x2x8xf32>, %start: tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32> {
  %y = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : tensor<1x6x6x2xf32>, tensor<3x3x2x8xf32>)
         outs(%start : tensor<1x4x4x8xf32>) -> tensor<1x4x4x8xf32>
  return %y : tensor<1x4x4x8xf32>
}
