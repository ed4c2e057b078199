// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

func.func @rows(%m: tensor<3x4xf32>, %v: tensor<3xf32>, %i: tensor<3xi32>, %k: tensor<3x2xf32>, %j: tensor<3x2xi32>, %n: index, %w: tensor<2xf32>) {
  %0 = iree_linalg_ext.sort dimension(1) is_stable(true) ins(%m : tensor<3x4xf32>) outs(%m : tensor<3x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    %first = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %first : i1
  } -> tensor<3x4xf32>
  %1:2 = iree_linalg_ext.scan {demo.note} dimension(1) inclusive(false) ins(%m : tensor<3x4xf32>) outs(%m, %v : tensor<3x4xf32>, tensor<3xf32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    iree_linalg_ext.yield %sum : f32
  } -> tensor<3x4xf32>, tensor<3xf32>
  %2:2 = iree_linalg_ext.topk dimension(1) ins(%m : tensor<3x4xf32>) outs(%k, %j : tensor<3x2xf32>, tensor<3x2xi32>) {
  ^bb0(%a: f32, %b: f32):
    %first = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %first : i1
  } -> tensor<3x2xf32>, tensor<3x2xi32>
  %3 = iree_linalg_ext.topk_v2 dimension(1) is_sorted ins(%m : tensor<3x4xf32>) outs(%k : tensor<3x2xf32>) {
  ^bb0(%a: f32, %b: f32):
    %first = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %first : i1
  } -> tensor<3x2xf32>
  %4:2 = iree_linalg_ext.arg_compare dimension(1) ins(%m : tensor<3x4xf32>) outs(%v, %i : tensor<3xf32>, tensor<3xi32>) index_base(%n : index) {
  ^bb0(%a: f32, %b: f32):
    %first = arith.cmpf ogt, %a, %b : f32
    iree_linalg_ext.yield %first : i1
  } -> tensor<3xf32>, tensor<3xi32>
  %5:2 = iree_linalg_ext.fft ins(%n, %w, %w : index, tensor<2xf32>, tensor<2xf32>) outs(%m, %m : tensor<3x4xf32>, tensor<3x4xf32>) : tensor<3x4xf32>, tensor<3x4xf32>
  return
}
func.func @indexed(%m: tensor<3x4xf32>, %i: tensor<3xi32>, %mask: tensor<3xi1>, %buffer: memref<3x4xf32>, %rows: memref<3xi32>) {
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%m, %i, %mask : tensor<3x4xf32>, tensor<3xi32>, tensor<3xi1>) outs(%m : tensor<3x4xf32>) -> tensor<3x4xf32>
  iree_linalg_ext.scatter dimension_map = [0] unique_indices(false) ins(%buffer, %rows : memref<3x4xf32>, memref<3xi32>) outs(%buffer : memref<3x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    iree_linalg_ext.yield %sum : f32
  }
  return
}
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @mapped(%m: tensor<3x4xf32>, %v: tensor<3xf32>, %i: tensor<3xi32>, %q: tensor<3x4xi8>, %scale: f32) {
  %0 = iree_linalg_ext.quantize_affine <indexing_maps = [#all, #row, #row, #all], quant_min = 0, quant_max = 255, storage_unsigned> ins(%m, %v, %i : tensor<3x4xf32>, tensor<3xf32>, tensor<3xi32>) outs(%q : tensor<3x4xi8>) -> tensor<3x4xi8>
  %1 = iree_linalg_ext.dequantize_affine <indexing_maps = [#all, #row, #all]> ins(%q, %v : tensor<3x4xi8>, tensor<3xf32>) outs(%m : tensor<3x4xf32>) -> tensor<3x4xf32>
  %2 = iree_linalg_ext.attention <indexing_maps = [affine_map<(m, k, l, n) -> (m, k)>, affine_map<(m, k, l, n) -> (l, k)>, affine_map<(m, k, l, n) -> (l, n)>, affine_map<(m, k, l, n) -> ()>, affine_map<(m, k, l, n) -> (m, n)>]> ins(%m, %m, %m, %scale : tensor<3x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>, f32) outs(%m : tensor<3x4xf32>) {
  ^bb0(%score: f32):
    %row = iree_linalg_ext.index 0 : index
    iree_linalg_ext.yield %score : f32
  } -> tensor<3x4xf32>
  return
}
func.func @torch(%m: tensor<3x4xf32>, %v: tensor<3xf32>, %k: tensor<3x2xf32>, %j: tensor<3x2xi32>, %at: tensor<3x1xi32>) {
  %0 = tm_tensor.sort dimension(0) outs(%m : tensor<3x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    %first = arith.cmpf ogt, %a, %b : f32
    tm_tensor.yield %first : i1
  } -> tensor<3x4xf32>
  %1:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%m : tensor<3x4xf32>) outs(%m, %v : tensor<3x4xf32>, tensor<3xf32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    tm_tensor.yield %sum : f32
  } -> tensor<3x4xf32>, tensor<3xf32>
  %2:2 = tm_tensor.topk dimension(1) ins(%m : tensor<3x4xf32>) outs(%k, %j : tensor<3x2xf32>, tensor<3x2xi32>) {
  ^bb0(%a: f32, %b: f32):
    %first = arith.cmpf ogt, %a, %b : f32
    tm_tensor.yield %first : i1
  } -> tensor<3x2xf32>, tensor<3x2xi32>
  %3 = tm_tensor.scatter <dimension_map = [0]> unique_indices(true) ins(%m, %at : tensor<3x4xf32>, tensor<3x1xi32>) outs(%m : tensor<3x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    tm_tensor.yield %sum : f32
  } -> tensor<3x4xf32>
  %4 = tm_tensor.attention <scale = 0.25> ins(%m, %m, %m : tensor<3x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>) outs(%m : tensor<3x4xf32>) -> tensor<3x4xf32>
  return
}

// CHECK: %0 = iree_linalg_ext.sort dimension(1) is_stable(true) ins(%arg0 : tensor<3x4xf32>) outs(%arg0 : tensor<3x4xf32>) {
// CHECK: %1:2 = iree_linalg_ext.scan {demo.note} dimension(1) inclusive(false) ins(%arg0 : tensor<3x4xf32>) outs(%arg0, %arg1 : tensor<3x4xf32>, tensor<3xf32>) {
// CHECK: %2:2 = iree_linalg_ext.topk dimension(1) ins(%arg0 : tensor<3x4xf32>) outs(%arg3, %arg4 : tensor<3x2xf32>, tensor<3x2xi32>) {
// CHECK: %3 = iree_linalg_ext.topk_v2 dimension(1) is_sorted ins(%arg0 : tensor<3x4xf32>) outs(%arg3 : tensor<3x2xf32>) {
// CHECK: %4:2 = iree_linalg_ext.arg_compare dimension(1) ins(%arg0 : tensor<3x4xf32>) outs(%arg1, %arg2 : tensor<3xf32>, tensor<3xi32>) index_base(%arg5 : index) {
// CHECK: %5:2 = iree_linalg_ext.fft ins(%arg5, %arg6, %arg6 : index, tensor<2xf32>, tensor<2xf32>) outs(%arg0, %arg0 : tensor<3x4xf32>, tensor<3x4xf32>) : tensor<3x4xf32>, tensor<3x4xf32>
// CHECK: %0 = iree_linalg_ext.gather dimension_map = [0] ins(%arg0, %arg1, %arg2 : tensor<3x4xf32>, tensor<3xi32>, tensor<3xi1>) outs(%arg0 : tensor<3x4xf32>) -> tensor<3x4xf32>
// CHECK: iree_linalg_ext.scatter dimension_map = [0] unique_indices(false) ins(%arg3, %arg4 : memref<3x4xf32>, memref<3xi32>) outs(%arg3 : memref<3x4xf32>) {
// CHECK: %0 = iree_linalg_ext.quantize_affine <indexing_maps = [#map, #map1, #map1, #map], quant_min = 0, quant_max = 255, storage_unsigned> ins(%arg0, %arg1, %arg2 : tensor<3x4xf32>, tensor<3xf32>, tensor<3xi32>) outs(%arg3 : tensor<3x4xi8>) -> tensor<3x4xi8>
// CHECK: %1 = iree_linalg_ext.dequantize_affine <indexing_maps = [#map, #map1, #map]> ins(%arg3, %arg1 : tensor<3x4xi8>, tensor<3xf32>) outs(%arg0 : tensor<3x4xf32>) -> tensor<3x4xf32>
// CHECK: %2 = iree_linalg_ext.attention <indexing_maps = [#map2, #map3, #map4, #map5, #map6]> ins(%arg0, %arg0, %arg0, %arg4 : tensor<3x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>, f32) outs(%arg0 : tensor<3x4xf32>) {
// CHECK: %3 = iree_linalg_ext.index 0 : index
// CHECK: %0 = tm_tensor.sort dimension(0) outs(%arg0 : tensor<3x4xf32>) {
// CHECK: %1:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%arg0 : tensor<3x4xf32>) outs(%arg0, %arg1 : tensor<3x4xf32>, tensor<3xf32>) {
// CHECK: %2:2 = tm_tensor.topk dimension(1) ins(%arg0 : tensor<3x4xf32>) outs(%arg2, %arg3 : tensor<3x2xf32>, tensor<3x2xi32>) {
// CHECK: %3 = tm_tensor.scatter <dimension_map = [0]> unique_indices(true) ins(%arg0, %arg4 : tensor<3x4xf32>, tensor<3x1xi32>) outs(%arg0 : tensor<3x4xf32>) {
// CHECK: %4 = tm_tensor.attention <scale = 2.500000e-01> ins(%arg0, %arg0, %arg0 : tensor<3x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>) outs(%arg0 : tensor<3x4xf32>) -> tensor<3x4xf32>
