// RUN: pyopt %s --split-input-file --test-linalg-data-layout-propagation --verify-semantics | FileCheck %s --check-prefixes=CHECK,LAYOUT

// moved_reduction: Upstream reorders the loops and leaves their kinds in place, so that the wrong loop is the
// reduction.
// CHECK-LABEL: @moved_reduction
// LAYOUT: iterator_types = ["reduction", "parallel", "parallel"]
func.func @moved_reduction(%x: tensor<3x2x2xi32>, %y: tensor<4x3xi32>, %s: tensor<4xi32>) -> tensor<4xi32> {
  %u = linalg.unpack %x outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2] into %y : tensor<3x2x2xi32> -> tensor<4x3xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%u : tensor<4x3xi32>) outs(%s : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    %v = arith.addi %in, %out : i32
    linalg.yield %v : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// packed_partial_write: Upstream writes into `tensor.empty`, and loses the second row of the `outs`.
// CHECK-LABEL: @packed_partial_write
// LAYOUT: linalg.pack %arg1
// LAYOUT: linalg.generic
func.func @packed_partial_write(%x: tensor<4xi32>, %y: tensor<2x4xi32>) -> tensor<2x2x2xi32> {
  %g = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (0, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xi32>) outs(%y : tensor<2x4xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x4xi32>
  %e = tensor.empty() : tensor<2x2x2xi32>
  %r = linalg.pack %g inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x4xi32> -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}

// -----

// poison_in_a_sum: Upstream moves the slice below the sum, which then adds the elements that were cut off, or poison.
// CHECK-LABEL: @poison_in_a_sum
// LAYOUT-NEXT: tensor.extract_slice
// LAYOUT-NEXT: linalg.generic
func.func @poison_in_a_sum(%x: tensor<4x6xi32>, %s: tensor<3xi32>) -> tensor<3xi32> {
  %part = tensor.extract_slice %x[1, 0] [3, 4] [1, 1] : tensor<4x6xi32> to tensor<3x4xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%part : tensor<3x4xi32>) outs(%s : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %v = arith.addi %in, %out : i32
    linalg.yield %v : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// -----

// tile_across_rows: Upstream packs the flat tensor, so that the first tile holds an element of the second row in place
// of padding.
// CHECK-LABEL: @tile_across_rows
// LAYOUT: tensor.expand_shape
// LAYOUT: linalg.pack
func.func @tile_across_rows(%x: tensor<6xi32>, %p: i32) -> tensor<2x1x4xi32> {
  %rows = tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : tensor<6xi32> into tensor<2x3xi32>
  %e = tensor.empty() : tensor<2x1x4xi32>
  %r = linalg.pack %rows padding_value(%p : i32) inner_dims_pos = [1] inner_tiles = [4] into %e : tensor<2x3xi32> -> tensor<2x1x4xi32>
  return %r : tensor<2x1x4xi32>
}
