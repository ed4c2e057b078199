// pyopt --linalg-channels-last
func.func @blur(%image: tensor<1x8x6x6xf32>, %filter: tensor<8x3x3xf32>, %start: tensor<1x8x4x4xf32>) -> tensor<1x8x4x4xf32> {
  %y = linalg.depthwise_conv_2d_nchw_chw ins(%image, %filter : tensor<1x8x6x6xf32>, tensor<8x3x3xf32>)
         outs(%start : tensor<1x8x4x4xf32>) -> tensor<1x8x4x4xf32>
  return %y : tensor<1x8x4x4xf32>
}
