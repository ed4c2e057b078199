// RUN: pyopt %s --test-linalg-rank-reduce-contraction-ops --simplify-depthwise-conv --verify-semantics | FileCheck %s

// CHECK-LABEL: @down_to_a_dot(
// CHECK: linalg.dot
func.func @down_to_a_dot(%a: tensor<1x1x3xf32>, %b: tensor<1x3x1xf32>, %c: tensor<1x1x1xf32>) -> tensor<1x1x1xf32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<1x1x3xf32>, tensor<1x3x1xf32>) outs(%c : tensor<1x1x1xf32>) -> tensor<1x1x1xf32>
  return %r : tensor<1x1x1xf32>
}

// CHECK-LABEL: @multiplier(
// CHECK: linalg.depthwise_conv_2d_nhwc_hwc {{.*}}strides = dense<2>
// CHECK: linalg.depthwise_conv_2d_nhwc_hwcm
func.func @multiplier(%x: tensor<1x4x4x2xf32>, %one: tensor<2x2x2x1xf32>, %a: tensor<1x2x2x2x1xf32>,
                      %two: tensor<2x2x2x2xf32>, %b: tensor<1x3x3x2x2xf32>) -> (tensor<1x2x2x2x1xf32>, tensor<1x3x3x2x2xf32>) {
  %r = linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<2> : tensor<2xi64>}
      ins(%x, %one : tensor<1x4x4x2xf32>, tensor<2x2x2x1xf32>) outs(%a : tensor<1x2x2x2x1xf32>) -> tensor<1x2x2x2x1xf32>
  %s = linalg.depthwise_conv_2d_nhwc_hwcm
      ins(%x, %two : tensor<1x4x4x2xf32>, tensor<2x2x2x2xf32>) outs(%b : tensor<1x3x3x2x2xf32>) -> tensor<1x3x3x2x2xf32>
  return %r, %s : tensor<1x2x2x2x1xf32>, tensor<1x3x3x2x2xf32>
}
