// RUN: pyopt %s -test-linalg-elementwise-fusion-patterns=fuse-multiuse-producer --verify-semantics | FileCheck %s

#id = affine_map<(i) -> (i)>
#pointwise = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// CHECK-LABEL: func @later_user_takes_the_fused_result
//       CHECK:   %[[BOTH:.+]]:2 = linalg.generic
//   CHECK-NOT:   linalg.generic
//       CHECK:   return %[[BOTH]]#0, %[[BOTH]]#1
func.func @later_user_takes_the_fused_result(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %p = linalg.generic #pointwise ins(%x : tensor<3xf32>) outs(%x : tensor<3xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.sin %a : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  %c = linalg.generic #pointwise ins(%p : tensor<3xf32>) outs(%x : tensor<3xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.cos %a : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %p, %c : tensor<3xf32>, tensor<3xf32>
}
