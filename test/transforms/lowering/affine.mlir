// RUN: pyopt %s --lower-affine --verify-semantics=strict --split-input-file --verify-diagnostics | FileCheck %s
// RUN: pyopt %s --lower-affine --split-input-file --verify-diagnostics | not grep affine

// CHECK-LABEL: @rounding
// CHECK: arith.divsi
// CHECK: arith.remsi
func.func @rounding(%x: i8) -> (index, index, index, index) {
  %i = arith.index_cast %x : i8 to index
  %down = affine.apply affine_map<(i) -> (i floordiv 3)>(%i)
  %up = affine.apply affine_map<(i) -> (i ceildiv 3)>(%i)
  %rest = affine.apply affine_map<(i) -> (i mod 3)>(%i)
  %least = affine.min affine_map<(i) -> (i * 2, 5 - i, 4)>(%i)
  return %down, %up, %rest, %least : index, index, index, index
}

// CHECK-LABEL: @digits
// CHECK: arith.floordivsi
func.func @digits(%x: i8) -> (index, index, index, index) {
  %i = arith.index_cast %x : i8 to index
  %d:3 = affine.delinearize_index %i into (3, 5) : index, index, index
  %turned = affine.linearize_index [%d#2, %d#0, %d#1] by (7, 3) : index
  return %d#0, %d#1, %d#2, %turned : index, index, index, index
}

// CHECK-LABEL: @control
// CHECK: scf.for
// CHECK: scf.if
// CHECK: memref.store
// CHECK: scf.parallel
// CHECK: scf.reduce
// CHECK: arith.maximumf
func.func @control(%a: memref<8xf32>) -> f32 {
  affine.for %i = 1 to 8 step 2 {
    affine.if affine_set<(i) : (i - 3 >= 0, 6 - i >= 0)>(%i) {
      %x = affine.load %a[%i - 1] : memref<8xf32>
      affine.store %x, %a[%i] : memref<8xf32>
    }
  }
  %most = affine.parallel (%i) = (0) to (8) reduce ("maximumf") -> f32 {
    %x = affine.load %a[%i] : memref<8xf32>
    affine.yield %x : f32
  }
  return %most : f32
}

// -----

func.func @bad_modulus(%i: index) -> index {
  // expected-error @below {{modulo by non-positive value is not supported}}
  %r = affine.apply affine_map<(i) -> (i mod -2)>(%i)
  return %r : index
}
