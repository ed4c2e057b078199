// pyopt --simplify-depthwise-conv
func.func @f(%x: tensor<1x4x4x8xf32>, %w: tensor<3x3x8x1xf32>, %out: tensor<1x2x2x8x1xf32>) -> tensor<1x2x2x8x1xf32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwcm ins(%x, %w : tensor<1x4x4x8xf32>, tensor<3x3x8x1xf32>)
      outs(%out : tensor<1x2x2x8x1xf32>) -> tensor<1x2x2x8x1xf32>
  return %r : tensor<1x2x2x8x1xf32>
}
