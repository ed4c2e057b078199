// tanh(x * scale + bias), as a front end prints it: three loop nests and two temporary tensors.
// Fused, it is one loop nest and no temporary.
//
// RUN: pyopt --linalg-fuse-elementwise %s | FileCheck %s
// CHECK:      linalg.generic
// CHECK:        arith.mulf
// CHECK-NEXT:   arith.addf
// CHECK-NEXT:   math.tanh
// CHECK-NOT:  linalg.generic

#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

func.func @scale_shift_tanh(%x: tensor<8x128xf32>, %scale: tensor<128xf32>, %bias: tensor<128xf32>) -> tensor<8x128xf32> {
  %empty = tensor.empty() : tensor<8x128xf32>
  %scaled = linalg.generic {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%x, %scale : tensor<8x128xf32>, tensor<128xf32>) outs(%empty : tensor<8x128xf32>) {
  ^bb0(%a: f32, %b: f32, %unused: f32):
    %product = arith.mulf %a, %b : f32
    linalg.yield %product : f32
  } -> tensor<8x128xf32>
  %shifted = linalg.generic {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%scaled, %bias : tensor<8x128xf32>, tensor<128xf32>) outs(%empty : tensor<8x128xf32>) {
  ^bb0(%a: f32, %b: f32, %unused: f32):
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum : f32
  } -> tensor<8x128xf32>
  %result = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%shifted : tensor<8x128xf32>) outs(%empty : tensor<8x128xf32>) {
  ^bb0(%a: f32, %unused: f32):
    %tanh = math.tanh %a : f32
    linalg.yield %tanh : f32
  } -> tensor<8x128xf32>
  return %result : tensor<8x128xf32>
}
