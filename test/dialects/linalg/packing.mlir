// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @old_names
//       CHECK: %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%arg2] into %arg1 {note} : tensor<5x3xf32> -> tensor<3x?x?xf32>
//       CHECK: %unpack = linalg.unpack %pack outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%arg2] into %arg0 : tensor<3x?x?xf32> -> tensor<5x3xf32>
func.func @old_names(%x: tensor<5x3xf32>, %d: tensor<3x?x?xf32>, %tile: index, %pad: f32) {
  %0 = tensor.pack %x padding_value(%pad : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%tile]
      into %d {note} : tensor<5x3xf32> -> tensor<3x?x?xf32>
  %1 = tensor.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%tile]
      into %x : tensor<3x?x?xf32> -> tensor<5x3xf32>
  return
}

// -----

func.func @partial_tile(%x: tensor<5xf32>, %d: tensor<2x4xf32>) {
  // expected-error @+1 {{Only full tiles are supported when padding_value is not set}}
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<5xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @spare_tile(%x: tensor<3x4xf32>, %d: tensor<5xf32>) {
  // expected-error @+1 {{expected 'tensor<2x4xf32>' for the packed domain value, got 'tensor<3x4xf32>'}}
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<3x4xf32> -> tensor<5xf32>
  return
}

// -----

func.func @no_such_axis(%x: tensor<8xf32>, %d: tensor<2x4xf32>) {
  // expected-error @+1 {{invalid inner_dims_pos vector}}
  %0 = linalg.pack %x inner_dims_pos = [1] inner_tiles = [4] into %d : tensor<8xf32> -> tensor<2x4xf32>
  return
}
