// RUN: pyopt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s --check-prefixes=CHECK,CANONICALIZE
// RUN: pyopt %s --split-input-file --verify-diagnostics --cse | FileCheck %s --check-prefixes=CHECK,CSE
// RUN: pyopt %s --split-input-file --verify-diagnostics --fold-tensor-subset-ops | FileCheck %s --check-prefixes=CHECK,SUBSETS

// vector_folds: Upstream folds this to %x. pyopt lacks most folds and patterns of vector ops.
// CHECK-LABEL: @vector_folds
// CANONICALIZE: vector.extract
func.func @vector_folds(%x: f32) -> f32 {
  %v = vector.broadcast %x : f32 to vector<4xf32>
  %r = vector.extract %v[2] : f32 from vector<4xf32>
  return %r : f32
}

// -----

// masked_duplicate: Upstream replaces the masked sum by the one outside, which adds every lane.
// CHECK-LABEL: @masked_duplicate
// CSE: vector.mask %arg1 { vector.reduction
func.func @masked_duplicate(%v: vector<3xi32>, %m: vector<3xi1>) -> (i32, i32, i32) {
  %all = vector.reduction <add>, %v : vector<3xi32> into i32
  %again = vector.reduction <add>, %v : vector<3xi32> into i32
  %some = vector.mask %m { vector.reduction <add>, %v : vector<3xi32> into i32 } : vector<3xi1> -> i32
  return %all, %again, %some : i32, i32, i32
}

// -----

// masked_passthru: Upstream folds the slice into the read, and drops the value for the masked lanes.
// CHECK-LABEL: @masked_passthru
// SUBSETS: vector.mask %arg2, %arg3 { vector.transfer_read %arg0
func.func @masked_passthru(%t: tensor<9x5x4xf32>, %pad: f32, %m: vector<2xi1>, %other: vector<2xf32>) -> vector<2xf32> {
  %c1 = arith.constant 1 : index
  %s = tensor.extract_slice %t[2, 4, 0] [4, 1, 3] [1, 1, 1] : tensor<9x5x4xf32> to tensor<4x3xf32>
  %r = vector.mask %m, %other {
    vector.transfer_read %s[%c1, %c1], %pad {permutation_map = affine_map<(i, j) -> (i)>} : tensor<4x3xf32>, vector<2xf32>
  } : vector<2xi1> -> vector<2xf32>
  return %r : vector<2xf32>
}

// -----

// masked_write_of_cast: Upstream moves the cast inside the mask, which may hold only one op.
// CHECK-LABEL: @masked_write_of_cast
// CANONICALIZE: vector.mask %arg2 { vector.transfer_write %arg1, %cast
!w = tensor<12xf32>
!d = tensor<?xf32>
func.func @masked_write_of_cast(%t: !w, %v: vector<4xf32>, %mask: vector<4xi1>, %i: index) -> !d {
  %c = tensor.cast %t : !w to !d
  %r = vector.mask %mask { vector.transfer_write %v, %c[%i] : vector<4xf32>, !d } : vector<4xi1> -> !d
  return %r : !d
}

// -----

// scatter_on_tensor: Upstream says that the op writes memory, and keeps it. On a tensor it only makes a value, which
// nothing uses.
// CHECK-LABEL: @scatter_on_tensor
// CSE-NEXT: return
!w = tensor<12xf32>
func.func @scatter_on_tensor(%t: !w, %i: index, %at: vector<4xi32>, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %unused = vector.scatter %t[%i] [%at], %mask, %v : !w, vector<4xi32>, vector<4xi1>, vector<4xf32> -> !w
  return
}

// -----

// scalable_mask: Upstream accepts a mask of `[4]` lanes for 4, though the lengths differ at run time.
func.func @store(%m: memref<?xf32>, %i: index, %mask: vector<[4]xi1>, %v: vector<4xf32>) {
  // expected-error @below {{mask}}
  vector.maskedstore %m[%i], %mask, %v : memref<?xf32>, vector<[4]xi1>, vector<4xf32>
  return
}
