// RUN: pyopt %s --optimize --verify-semantics | FileCheck %s --check-prefix=ANY
// RUN: pyopt %s --optimize=target=cpu --verify-semantics | FileCheck %s --check-prefixes=CPU,EXACT
// RUN: pyopt %s --optimize="target=cpu reassociate" --verify-semantics | FileCheck %s --check-prefixes=CPU,LOOSE

// Only the ends of the chain transpose an image. Without reassociate the sum still runs over the 2 channels first.
//   ANY-LABEL: func @two_layers
//         ANY:   linalg.conv_2d_nchw_fchw
//         ANY:   linalg.depthwise_conv_2d_nchw_chw
//   CPU-LABEL: func @two_layers
//       EXACT:   tensor.collapse_shape {{.*}} : tensor<4x4x2x3x3xf32> into tensor<16x18xf32>
//       LOOSE:   tensor.collapse_shape {{.*}} : tensor<4x4x3x3x2xf32> into tensor<16x18xf32>
//         CPU:   linalg.matmul
//         CPU:   math.tanh
//         CPU:   tensor.pad {{.*}} low[1, 1, 0]
//   CPU-NOT:     tensor<{{(1x)?}}5x{{[46]x[46]}}xf32>
//         CPU:   linalg.depthwise_conv_2d_nhwc_hwc
func.func @two_layers(%x: tensor<1x2x6x6xf32>, %w: tensor<5x2x3x3xf32>, %d: tensor<5x3x3xf32>) -> tensor<1x5x4x4xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<1x5x4x4xf32>
  %start = linalg.fill ins(%zero : f32) outs(%e : tensor<1x5x4x4xf32>) -> tensor<1x5x4x4xf32>
  %a = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<1x2x6x6xf32>, tensor<5x2x3x3xf32>) outs(%start : tensor<1x5x4x4xf32>) -> tensor<1x5x4x4xf32>
  %b = linalg.tanh ins(%a : tensor<1x5x4x4xf32>) outs(%e : tensor<1x5x4x4xf32>) -> tensor<1x5x4x4xf32>
  %padded = tensor.pad %b low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<1x5x4x4xf32> to tensor<1x5x6x6xf32>
  %y = linalg.depthwise_conv_2d_nchw_chw ins(%padded, %d : tensor<1x5x6x6xf32>, tensor<5x3x3xf32>) outs(%start : tensor<1x5x4x4xf32>) -> tensor<1x5x4x4xf32>
  return %y : tensor<1x5x4x4xf32>
}

//   CPU-LABEL: func @dynamic_filter
//         CPU:   linalg.conv_1d_nwc_wcf
func.func @dynamic_filter(%x: tensor<1x6x2xf32>, %w: tensor<?x2x4xf32>, %start: tensor<1x4x4xf32>) -> tensor<1x4x4xf32> {
  %y = linalg.conv_1d_nwc_wcf ins(%x, %w : tensor<1x6x2xf32>, tensor<?x2x4xf32>) outs(%start : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
  return %y : tensor<1x4x4xf32>
}

//   CPU-LABEL: func @buffers
//         CPU:   linalg.conv_1d_ncw_fcw
func.func @buffers(%x: memref<1x2x6xf32>, %w: memref<4x2x3xf32>, %y: memref<1x4x4xf32>) {
  linalg.conv_1d_ncw_fcw ins(%x, %w : memref<1x2x6xf32>, memref<4x2x3xf32>) outs(%y : memref<1x4x4xf32>)
  return
}
