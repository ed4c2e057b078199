// RUN: pyopt %s --test-linalg-transform-patterns=test-fold-into-pack-and-unpack | FileCheck %s
// RUN: pyopt %s --test-linalg-transform-patterns=test-fold-into-pack-and-unpack-control | FileCheck %s --check-prefix=CONTROL
// RUN: pyopt %s --test-linalg-transform-patterns=test-simplify-pack-unpack-patterns | FileCheck %s --check-prefix=RESHAPE

// CHECK-LABEL: @pad_of_tiled_axis
//  CHECK-NEXT:   linalg.pack %arg0 padding_value(%arg2 : f32)
// RESHAPE-LABEL: @pad_of_tiled_axis
//       RESHAPE:   tensor.expand_shape %padded
func.func @pad_of_tiled_axis(%x: tensor<2x7xf32>, %d: tensor<2x2x4xf32>, %v: f32) -> tensor<2x2x4xf32> {
  %0 = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<2x7xf32> to tensor<2x8xf32>
  %1 = linalg.pack %0 inner_dims_pos = [1] inner_tiles = [4] into %d : tensor<2x8xf32> -> tensor<2x2x4xf32>
  return %1 : tensor<2x2x4xf32>
}

// CHECK-LABEL: @pad_of_untiled_axis
//       CHECK:   linalg.pack %padded
// RESHAPE-LABEL: @pad_of_untiled_axis
//       RESHAPE:   linalg.pack
func.func @pad_of_untiled_axis(%x: tensor<8x2xf32>, %d: tensor<2x3x4xf32>, %v: f32) -> tensor<2x3x4xf32> {
  %0 = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<8x2xf32> to tensor<8x3xf32>
  %1 = linalg.pack %0 inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<8x3xf32> -> tensor<2x3x4xf32>
  return %1 : tensor<2x3x4xf32>
}

// CHECK-LABEL: @slices
//       CHECK:   %[[WHOLE:.+]] = linalg.unpack {{.*}} -> tensor<8xf32>
//       CHECK:   %[[TRIMMED:.+]] = linalg.unpack {{.*}} -> tensor<5xf32>
//       CHECK:   %[[ONE_TILE:.+]] = tensor.extract_slice %[[WHOLE]]
//       CHECK:   return %[[TRIMMED]], %[[ONE_TILE]]
// RESHAPE-LABEL: @slices
//  RESHAPE-NEXT:   tensor.collapse_shape %arg0
func.func @slices(%p: tensor<2x4xf32>, %d: tensor<8xf32>) -> (tensor<5xf32>, tensor<4xf32>) {
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<2x4xf32> -> tensor<8xf32>
  %1 = tensor.extract_slice %0[0] [5] [1] : tensor<8xf32> to tensor<5xf32>
  %2 = tensor.extract_slice %0[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %1, %2 : tensor<5xf32>, tensor<4xf32>
}

// CHECK-LABEL: @shared_transpose
//       CHECK:   linalg.pack %arg0 outer_dims_perm = [1, 2, 0] inner_dims_pos = [2] inner_tiles = [2]
// CONTROL-LABEL: @shared_transpose
//       CONTROL:   linalg.pack %transposed
func.func @shared_transpose(%x: tensor<3x5x4xf32>, %t: tensor<5x4x3xf32>, %d: tensor<5x2x3x2xf32>)
    -> (tensor<5x4x3xf32>, tensor<5x2x3x2xf32>) {
  %0 = linalg.transpose ins(%x : tensor<3x5x4xf32>) outs(%t : tensor<5x4x3xf32>) permutation = [1, 2, 0]
  %1 = linalg.pack %0 inner_dims_pos = [1] inner_tiles = [2] into %d : tensor<5x4x3xf32> -> tensor<5x2x3x2xf32>
  return %0, %1 : tensor<5x4x3xf32>, tensor<5x2x3x2xf32>
}

// CHECK-LABEL: @transposed_pack_keeps_its_type
//       CHECK:   linalg.pack %arg0 outer_dims_perm = [1, 0]
//  CHECK-NEXT:   tensor.cast %pack : tensor<2x?x4xf32> to tensor<2x3x4xf32>
func.func @transposed_pack_keeps_its_type(%x: tensor<?x8xf32>, %d: tensor<3x2x4xf32>, %t: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %0 = linalg.pack %x inner_dims_pos = [1] inner_tiles = [4] into %d : tensor<?x8xf32> -> tensor<3x2x4xf32>
  %1 = linalg.transpose ins(%0 : tensor<3x2x4xf32>) outs(%t : tensor<2x3x4xf32>) permutation = [1, 0, 2]
  return %1 : tensor<2x3x4xf32>
}

// CHECK-LABEL: @tile_swapped_with_outer_axis
//       CHECK:   linalg.unpack %transposed
func.func @tile_swapped_with_outer_axis(%p: tensor<4x2xf32>, %t: tensor<2x4xf32>, %d: tensor<8xf32>) -> tensor<8xf32> {
  %0 = linalg.transpose ins(%p : tensor<4x2xf32>) outs(%t : tensor<2x4xf32>) permutation = [1, 0]
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<2x4xf32> -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: @transposes_around_unpack
//       CHECK:   linalg.unpack %arg0 outer_dims_perm = [0, 1] inner_dims_pos = [0] inner_tiles = [4]
//  CHECK-NEXT:   return %unpack
func.func @transposes_around_unpack(%p: tensor<2x3x4xf32>, %s: tensor<3x2x4xf32>, %d: tensor<3x8xf32>, %t: tensor<8x3xf32>)
    -> tensor<8x3xf32> {
  %0 = linalg.transpose ins(%p : tensor<2x3x4xf32>) outs(%s : tensor<3x2x4xf32>) permutation = [1, 0, 2]
  %1 = linalg.unpack %0 inner_dims_pos = [1] inner_tiles = [4] into %d : tensor<3x2x4xf32> -> tensor<3x8xf32>
  %2 = linalg.transpose ins(%1 : tensor<3x8xf32>) outs(%t : tensor<8x3xf32>) permutation = [1, 0]
  return %2 : tensor<8x3xf32>
}

// It has a transpose's maps, but ignores its input.
// CHECK-LABEL: @not_a_transpose
//       CHECK:   linalg.pack %0
func.func @not_a_transpose(%x: tensor<4x4xf32>, %d: tensor<4x2x2xf32>, %v: f32) -> tensor<4x2x2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%x : tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %v : f32
  } -> tensor<4x4xf32>
  %1 = linalg.pack %0 inner_dims_pos = [1] inner_tiles = [2] into %d : tensor<4x4xf32> -> tensor<4x2x2xf32>
  return %1 : tensor<4x2x2xf32>
}

// Legal, but upstream holds the second axis's padding against the second tile.
// CHECK-LABEL: @pad_as_large_as_the_next_tile
//       CHECK:   linalg.pack %padded
func.func @pad_as_large_as_the_next_tile(%x: tensor<2x3x2xf32>, %d: tensor<2x2x2x2x1xf32>, %v: f32) -> tensor<2x2x2x2x1xf32> {
  %0 = tensor.pad %x low[0, 0, 0] high[0, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %v : f32
  } : tensor<2x3x2xf32> to tensor<2x4x2xf32>
  %1 = linalg.pack %0 inner_dims_pos = [1, 2] inner_tiles = [2, 1] into %d : tensor<2x4x2xf32> -> tensor<2x2x2x2x1xf32>
  return %1 : tensor<2x2x2x2x1xf32>
}
