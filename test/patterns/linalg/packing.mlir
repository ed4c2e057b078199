// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @round_trip
//  CHECK-NEXT:   return %arg0
func.func @round_trip(%x: tensor<8xf32>, %p: tensor<2x4xf32>, %d: tensor<8xf32>, %pad: f32) -> tensor<8xf32> {
  %0 = linalg.pack %x padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<8xf32> -> tensor<2x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<2x4xf32> -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: @splats
//       CHECK:   %[[FOLDED:.+]] = arith.constant dense<1.000000e+00> : tensor<2x4xf32>
//       CHECK:   return %[[FOLDED]], %pack
func.func @splats(%p: tensor<2x4xf32>, %unknown: f32) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
  %x = arith.constant dense<1.0> : tensor<7xf32>
  %one = arith.constant 1.0 : f32
  %0 = linalg.pack %x padding_value(%one : f32) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<7xf32> -> tensor<2x4xf32>
  %1 = linalg.pack %x padding_value(%unknown : f32) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<7xf32> -> tensor<2x4xf32>
  return %0, %1 : tensor<2x4xf32>, tensor<2x4xf32>
}

// CHECK-LABEL: @slice_of_unpack
//  CHECK-NEXT:   %[[DEST:.+]] = tensor.extract_slice %arg1[0] [5] [1]
//  CHECK-NEXT:   linalg.unpack {{.*}} into %[[DEST]] : tensor<2x4xf32> -> tensor<5xf32>
func.func @slice_of_unpack(%p: tensor<2x4xf32>, %d: tensor<8xf32>, %v: f32) -> tensor<5xf32> {
  %filled = linalg.fill ins(%v : f32) outs(%d : tensor<8xf32>) -> tensor<8xf32>
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %filled : tensor<2x4xf32> -> tensor<8xf32>
  %1 = tensor.extract_slice %0[0] [5] [1] : tensor<8xf32> to tensor<5xf32>
  return %1 : tensor<5xf32>
}

// CHECK-LABEL: @static_sizes_spread
//       CHECK:   linalg.pack {{.*}} inner_tiles = [4] {{.*}} : tensor<3x?xf32> -> tensor<3x2x4xf32>
func.func @static_sizes_spread(%x: tensor<?x?xf32>, %p: tensor<3x2x4xf32>, %tile: index) -> tensor<?x?x?xf32> {
  %d = tensor.cast %p : tensor<3x2x4xf32> to tensor<?x?x?xf32>
  %0 = linalg.pack %x inner_dims_pos = [1] inner_tiles = [%tile] into %d : tensor<?x?xf32> -> tensor<?x?x?xf32>
  return %0 : tensor<?x?x?xf32>
}
