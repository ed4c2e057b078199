// RUN: pyopt %s --load-pass-plugin=%S/../../examples/plugins/fold_scale.py --fold-scale --verify-semantics | FileCheck %s

#whole = affine_map<(n, f, h, w) -> (n, f, h, w)>
#per_channel = {indexing_maps = [#whole, affine_map<(n, f, h, w) -> (f)>, #whole],
                iterator_types = ["parallel", "parallel", "parallel", "parallel"]}

// CHECK-LABEL: func.func @from_zero
//       CHECK:   arith.constant dense<{{.*}}2.000000e+00{{.*}}1.500000e+00{{.*}} : tensor<2x1x1x1xf32>
//       CHECK:   %[[CONV:.+]] = linalg.conv_2d_nchw_fchw
//  CHECK-NEXT:   return %[[CONV]]
func.func @from_zero(%x: tensor<1x1x3x3xf32>) -> tensor<1x2x3x3xf32> {
  %weights = arith.constant dense<[[[[1.0]]], [[[3.0]]]]> : tensor<2x1x1x1xf32>
  %scale = arith.constant dense<[2.0, 0.5]> : tensor<2xf32>
  %first = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x2x3x3xf32>
  %start = linalg.fill ins(%first : f32) outs(%empty : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %sums = linalg.conv_2d_nchw_fchw ins(%x, %weights : tensor<1x1x3x3xf32>, tensor<2x1x1x1xf32>)
      outs(%start : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %scaled = linalg.generic #per_channel ins(%sums, %scale : tensor<1x2x3x3xf32>, tensor<2xf32>)
      outs(%empty : tensor<1x2x3x3xf32>) {
  ^bb0(%sum: f32, %s: f32, %out: f32):
    %product = arith.mulf %s, %sum : f32
    linalg.yield %product : f32
  } -> tensor<1x2x3x3xf32>
  return %scaled : tensor<1x2x3x3xf32>
}

// CHECK-LABEL: func.func @with_bias
//       CHECK:   linalg.generic
func.func @with_bias(%x: tensor<1x1x3x3xf32>) -> tensor<1x2x3x3xf32> {
  %weights = arith.constant dense<[[[[1.0]]], [[[3.0]]]]> : tensor<2x1x1x1xf32>
  %scale = arith.constant dense<[2.0, 0.5]> : tensor<2xf32>
  %first = arith.constant 1.0 : f32
  %empty = tensor.empty() : tensor<1x2x3x3xf32>
  %start = linalg.fill ins(%first : f32) outs(%empty : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %sums = linalg.conv_2d_nchw_fchw ins(%x, %weights : tensor<1x1x3x3xf32>, tensor<2x1x1x1xf32>)
      outs(%start : tensor<1x2x3x3xf32>) -> tensor<1x2x3x3xf32>
  %scaled = linalg.generic #per_channel ins(%sums, %scale : tensor<1x2x3x3xf32>, tensor<2xf32>)
      outs(%empty : tensor<1x2x3x3xf32>) {
  ^bb0(%sum: f32, %s: f32, %out: f32):
    %product = arith.mulf %s, %sum : f32
    linalg.yield %product : f32
  } -> tensor<1x2x3x3xf32>
  return %scaled : tensor<1x2x3x3xf32>
}
