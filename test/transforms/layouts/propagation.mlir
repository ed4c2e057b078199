// RUN: pyopt %s --split-input-file --test-linalg-data-layout-propagation --verify-semantics | FileCheck %s

// CHECK-LABEL: func @unpack_sinks
// CHECK: linalg.generic
// CHECK-SAME: ins(%arg0, 
// CHECK: linalg.unpack
func.func @unpack_sinks(%x: tensor<2x4xi32>, %y: tensor<5xi32>) -> tensor<5xi32> {
  %u = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %y : tensor<2x4xi32> -> tensor<5xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%u, %y : tensor<5xi32>, tensor<5xi32>) outs(%y : tensor<5xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %v = arith.addi %a, %b : i32
    linalg.yield %v : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}

// -----

// CHECK-LABEL: func @dropped_elements_must_not_divide
// CHECK: linalg.unpack
// CHECK-NEXT: linalg.generic
func.func @dropped_elements_must_not_divide(%x: tensor<2x4xi32>, %y: tensor<5xi32>) -> tensor<5xi32> {
  %u = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %y : tensor<2x4xi32> -> tensor<5xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%u, %y : tensor<5xi32>, tensor<5xi32>) outs(%y : tensor<5xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %v = arith.divui %b, %a : i32
    linalg.yield %v : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}

// -----

// -----

// -----

// CHECK-LABEL: func @pack_rises_over_pad
// CHECK: linalg.pack %arg0
// CHECK-NEXT: tensor.pad
func.func @pack_rises_over_pad(%s: tensor<2x4xi32>, %p: i32) -> tensor<3x2x2xi32> {
  %padded = tensor.pad %s low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %p : i32
  } : tensor<2x4xi32> to tensor<3x4xi32>
  %e = tensor.empty() : tensor<3x2x2xi32>
  %r = linalg.pack %padded inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<3x4xi32> -> tensor<3x2x2xi32>
  return %r : tensor<3x2x2xi32>
}

// -----

// CHECK-LABEL: func @tiled_axis_is_padded
// CHECK: tensor.pad
// CHECK: linalg.pack
func.func @tiled_axis_is_padded(%s: tensor<2x3xi32>, %p: i32) -> tensor<2x2x2xi32> {
  %padded = tensor.pad %s low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %p : i32
  } : tensor<2x3xi32> to tensor<2x4xi32>
  %e = tensor.empty() : tensor<2x2x2xi32>
  %r = linalg.pack %padded inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x4xi32> -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}

// -----

// CHECK-LABEL: func @pack_rises_over_expand
// CHECK: linalg.pack %arg0
// CHECK-NEXT: tensor.expand_shape
func.func @pack_rises_over_expand(%x: tensor<12xi32>) -> tensor<3x2x2xi32> {
  %rows = tensor.expand_shape %x [[0, 1]] output_shape [3, 4] : tensor<12xi32> into tensor<3x4xi32>
  %e = tensor.empty() : tensor<3x2x2xi32>
  %r = linalg.pack %rows inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<3x4xi32> -> tensor<3x2x2xi32>
  return %r : tensor<3x2x2xi32>
}

// -----

// -----

// CHECK-LABEL: func @slice_sinks
// CHECK: linalg.generic
// CHECK-SAME: ins(%arg0 :
// CHECK: tensor.extract_slice
func.func @slice_sinks(%x: tensor<4x6xi32>, %s: tensor<3xi32>) -> tensor<3xi32> {
  %part = tensor.extract_slice %x[1, 0] [3, 6] [1, 1] : tensor<4x6xi32> to tensor<3x6xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%part : tensor<3x6xi32>) outs(%s : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %v = arith.addi %in, %out : i32
    linalg.yield %v : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----
