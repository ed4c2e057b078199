// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s
// RUN: pyopt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s --check-prefix=UNUSED

//      CHECK: %0:3 = iree_linalg_ext.online_attention <indexing_maps = [#map, #map1, #map2, #map3, #map4, #map5, #map5], decomposition_config = {}> ins(%arg0, %arg0, %arg0, %arg1 : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, f32) outs(%arg0, %arg2, %arg2 : tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) {
//      CHECK:   iree_linalg_ext.index 2 : index
//      CHECK: } -> tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>
//      UNUSED: func.func @f
// UNUSED-NEXT: return
#rows = affine_map<(m, k, l, n) -> (m)>
func.func @f(%x: tensor<2x2xf32>, %scale: f32, %r: tensor<2xf32>) {
  %0:3 = iree_linalg_ext.online_attention <indexing_maps = [affine_map<(m, k, l, n) -> (m, k)>, affine_map<(m, k, l, n) -> (l, k)>,
      affine_map<(m, k, l, n) -> (l, n)>, affine_map<(m, k, l, n) -> ()>, affine_map<(m, k, l, n) -> (m, n)>, #rows, #rows], decomposition_config = {}>
      ins(%x, %x, %x, %scale : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, f32) outs(%x, %r, %r : tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) {
  ^bb0(%score: f32):
    %column = iree_linalg_ext.index 2 : index
    iree_linalg_ext.yield %score : f32
  } -> tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>
  return
}

// -----

#keys = affine_map<(m, k, l, n) -> (l)>
func.func @f(%x: tensor<2x2xf32>, %scale: f32, %r: tensor<2xf32>) {
  // expected-error @+1 {{expected a maximum and a sum for each row of scores}}
  %0:3 = iree_linalg_ext.online_attention <indexing_maps = [affine_map<(m, k, l, n) -> (m, k)>, affine_map<(m, k, l, n) -> (l, k)>,
      affine_map<(m, k, l, n) -> (l, n)>, affine_map<(m, k, l, n) -> ()>, affine_map<(m, k, l, n) -> (m, n)>, #keys, #keys]>
      ins(%x, %x, %x, %scale : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, f32) outs(%x, %r, %r : tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>
  return
}
