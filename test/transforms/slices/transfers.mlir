// RUN: pyopt %s --fold-tensor-subset-ops | FileCheck %s
// RUN: pyopt %s --fold-tensor-subset-ops | pyopt-equiv %s -
// RUN: pyopt %s --cse | FileCheck %s --check-prefix=CSE

// CHECK-LABEL: @read
// CHECK-NOT: extract_slice
// CHECK: vector.mask %arg2, %arg3 { vector.transfer_read %arg0[%c3, %c4, %c1]
func.func @read(%t: tensor<9x5x4xf32>, %pad: f32, %m: vector<2xi1>, %other: vector<2xf32>) -> vector<2xf32> {
  %c1 = arith.constant 1 : index
  %s = tensor.extract_slice %t[2, 4, 0] [4, 1, 3] [1, 1, 1] : tensor<9x5x4xf32> to tensor<4x3xf32>
  %r = vector.mask %m, %other {
    vector.transfer_read %s[%c1, %c1], %pad {permutation_map = affine_map<(i, j) -> (i)>} : tensor<4x3xf32>, vector<2xf32>
  } : vector<2xi1> -> vector<2xf32>
  return %r : vector<2xf32>
}

// CHECK-LABEL: @read_past_the_slice_or_with_strides
// CHECK-COUNT-2: extract_slice
func.func @read_past_the_slice_or_with_strides(%t: tensor<9xf32>, %pad: f32) -> (vector<4xf32>, vector<2xf32>) {
  %c0 = arith.constant 0 : index
  %short = tensor.extract_slice %t[2] [3] [1] : tensor<9xf32> to tensor<3xf32>
  %strided = tensor.extract_slice %t[2] [3] [2] : tensor<9xf32> to tensor<3xf32>
  %a = vector.transfer_read %short[%c0], %pad : tensor<3xf32>, vector<4xf32>
  %b = vector.transfer_read %strided[%c0], %pad : tensor<3xf32>, vector<2xf32>
  return %a, %b : vector<4xf32>, vector<2xf32>
}

// CHECK-LABEL: @write
// CHECK: vector.transfer_write %arg0, %arg2[%c1, %c2]
// CHECK-NEXT: return
func.func @write(%v: vector<3xf32>, %part: tensor<3xf32>, %t: tensor<5x4xf32>) -> tensor<5x4xf32> {
  %c0 = arith.constant 0 : index
  %w = vector.transfer_write %v, %part[%c0] : vector<3xf32>, tensor<3xf32>
  %r = tensor.insert_slice %w into %t[1, 2] [3, 1] [1, 1] : tensor<3xf32> into tensor<5x4xf32>
  return %r : tensor<5x4xf32>
}

// CHECK-LABEL: @write_some_lanes
// CHECK-COUNT-2: insert_slice
func.func @write_some_lanes(%v: vector<3xf32>, %m: vector<3xi1>, %a: tensor<4xf32>, %b: tensor<3xf32>, %t: tensor<9xf32>) -> tensor<9xf32> {
  %c0 = arith.constant 0 : index
  %short = vector.transfer_write %v, %a[%c0] : vector<3xf32>, tensor<4xf32>
  %masked = vector.transfer_write %v, %b[%c0], %m : vector<3xf32>, tensor<3xf32>
  %r = tensor.insert_slice %short into %t[0] [4] [1] : tensor<4xf32> into tensor<9xf32>
  %s = tensor.insert_slice %masked into %r[5] [3] [1] : tensor<3xf32> into tensor<9xf32>
  return %s : tensor<9xf32>
}

// CSE-LABEL: @masked_and_not
// CSE-NEXT: %[[ALL:.*]] = vector.reduction
// CSE-NEXT: %[[SOME:.*]] = vector.mask %arg1 { vector.reduction
// CSE-NEXT: return %[[ALL]], %[[ALL]], %[[SOME]]
func.func @masked_and_not(%v: vector<3xi32>, %m: vector<3xi1>) -> (i32, i32, i32) {
  %all = vector.reduction <add>, %v : vector<3xi32> into i32
  %again = vector.reduction <add>, %v : vector<3xi32> into i32
  %some = vector.mask %m { vector.reduction <add>, %v : vector<3xi32> into i32 } : vector<3xi1> -> i32
  return %all, %again, %some : i32, i32, i32
}
