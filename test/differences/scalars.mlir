// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// index_round_trip: Upstream removes both casts, though the first drops the high bits.
// CHECK-LABEL: @index_round_trip
// CHECK-COUNT-2: arith.index_cast
func.func @index_round_trip(%x: index) -> index {
  %narrow = arith.index_cast %x : index to i32
  %r = arith.index_cast %narrow : i32 to index
  return %r : index
}

// -----

// double_rounding: Upstream converts straight to `f32`, which rounds once where the input rounds twice.
// CHECK-LABEL: @double_rounding
// CHECK: arith.truncf
func.func @double_rounding(%x: i64) -> f32 {
  %wide = arith.sitofp %x : i64 to f64
  %r = arith.truncf %wide : f64 to f32
  return %r : f32
}

// -----

// wrapped_constant: Upstream keeps `nsw` on x + -56, which is poison for x = -100, where the input gives 100.
// CHECK-LABEL: @wrapped_constant
// CHECK: arith.addi %arg0, %c-56_i8 : i8
func.func @wrapped_constant(%x: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %a = arith.addi %x, %c100 overflow<nsw> : i8
  %r = arith.addi %a, %c100 overflow<nsw> : i8
  return %r : i8
}

// -----

// truncation_flags: Upstream keeps `nuw` on the merged truncation, though the first may drop set bits.
// CHECK-LABEL: @truncation_flags
// CHECK: arith.trunci %arg0 : i32 to i8
func.func @truncation_flags(%x: i32) -> i8 {
  %half = arith.trunci %x : i32 to i16
  %r = arith.trunci %half overflow<nuw> : i16 to i8
  return %r : i8
}

// -----

// dynamic_constant: Upstream folds this to a constant of dynamic shape, which it cannot read back.
// CHECK-LABEL: @dynamic_constant
// CHECK: arith.xori
func.func @dynamic_constant(%x: tensor<?xi32>) -> tensor<?xi32> {
  %r = arith.xori %x, %x : tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// extended_index_product: Upstream builds an `arith.extsi` to `index`, which is invalid.
// CHECK-LABEL: @extended_index_product
// CHECK: arith.mulsi_extended
func.func @extended_index_product(%x: index) -> (index, index) {
  %one = arith.constant 1 : index
  %low, %high = arith.mulsi_extended %x, %one : index
  return %low, %high : index, index
}

// -----

// extended_sum_of_poison: Upstream crashes.
// CHECK-LABEL: @extended_sum_of_poison
// CHECK: ub.poison : i1
func.func @extended_sum_of_poison() -> (i8, i1) {
  %poison = ub.poison : i8
  %one = arith.constant 1 : i8
  %sum, %carry = arith.addui_extended %poison, %one : i8, i1
  return %sum, %carry : i8, i1
}

// -----

// false_comparison: Upstream crashes on a predicate that has no counterpart for integers.
// CHECK-LABEL: @false_comparison
// CHECK: return %false
func.func @false_comparison(%x: i8) -> i1 {
  %converted = arith.sitofp %x : i8 to f32
  %one = arith.constant 1.0 : f32
  %r = arith.cmpf false, %converted, %one : f32
  return %r : i1
}

// -----

// oversized_shift: Upstream checks only the last element, and makes up a number for a shift by 9.
// CHECK-LABEL: @oversized_shift
// CHECK: arith.shli
func.func @oversized_shift() -> tensor<2xi8> {
  %x = arith.constant dense<[1, 2]> : tensor<2xi8>
  %by = arith.constant dense<[9, 1]> : tensor<2xi8>
  %r = arith.shli %x, %by : tensor<2xi8>
  return %r : tensor<2xi8>
}

// -----

// small_float_division: Upstream makes up a number for 1 / 0 in a format that has no infinity and no NaN.
// CHECK-LABEL: @small_float_division
// CHECK: arith.divf
func.func @small_float_division() -> f4E2M1FN {
  %one = arith.constant 1.0 : f4E2M1FN
  %zero = arith.constant 0.0 : f4E2M1FN
  %r = arith.divf %one, %zero : f4E2M1FN
  return %r : f4E2M1FN
}

// -----

// small_float_rounding: Upstream folds the floor of 1.5 to NaN.
// CHECK-LABEL: @small_float_rounding
// CHECK: arith.constant 1.000000e+00 : f8E3M4
func.func @small_float_rounding() -> f8E3M4 {
  %x = arith.constant 1.5 : f8E3M4
  %r = math.floor %x : f8E3M4
  return %r : f8E3M4
}

// -----

// complex_cancellation: Upstream folds (a - b) + b to a, though each step rounds.
// CHECK-LABEL: @complex_cancellation
// CHECK: complex.add
func.func @complex_cancellation(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %d = complex.sub %a, %b : complex<f32>
  %r = complex.add %d, %b : complex<f32>
  return %r : complex<f32>
}

// -----

// complex_identity: Upstream folds z + 0 to z, though -0 + 0 is 0.
// CHECK-LABEL: @complex_identity
// CHECK: complex.add
func.func @complex_identity(%z: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %r = complex.add %z, %zero : complex<f32>
  return %r : complex<f32>
}

// -----

// wrapping_difference: Upstream turns x - y < 0 into x < y, though the difference may wrap.
// CHECK-LABEL: @wrapping_difference
// CHECK: index.sub
func.func @wrapping_difference(%x: index, %y: index) -> i1 {
  %zero = index.constant 0
  %d = index.sub %x, %y
  %r = index.cmp slt(%d, %zero)
  return %r : i1
}

// -----

// zero_radix: Upstream moves the 0 into the static basis, which fails to verify.
// CHECK-LABEL: @zero_radix
// CHECK: into (4, %c0)
func.func @zero_radix(%a: index) -> index {
  %c0 = arith.constant 0 : index
  %d:2 = affine.delinearize_index %a into (4, %c0) : index, index
  return %d#0 : index
}

// -----

// late_radix: Upstream merges the two digits, and so uses %n above its definition.
// CHECK-LABEL: @late_radix
// CHECK: arith.muli
// CHECK-NEXT: affine.linearize_index
func.func @late_radix(%a: index, %b: index) -> index {
  %d:3 = affine.delinearize_index %a into (2, 3, 5) : index, index, index
  %n = arith.muli %b, %b : index
  %r = affine.linearize_index [%d#0, %d#1] by (%n, 3) : index
  return %r : index
}

// -----

// unpromised_bound: Dropping the zero makes 1 the outer bound. Upstream then takes the first digit to be 0, though it
// may be as large as 3.
// CHECK-LABEL: @unpromised_bound
// CHECK: affine.delinearize_index %arg0 into (4, 2, 3)
func.func @unpromised_bound(%a: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %d:3 = affine.delinearize_index %a into (4, 2, 3) : index, index, index
  %l = affine.linearize_index [%c0, %d#0, %d#1] by (5, 1, 2) : index
  return %d#0, %l : index, index
}

// -----

// overflowing_apply: Upstream wraps 2^62 * 4 to 0.
// CHECK-LABEL: @overflowing_apply
// CHECK: affine.apply
func.func @overflowing_apply() -> index {
  %large = arith.constant 4611686018427387904 : index
  %r = affine.apply affine_map<(x) -> (x * 4)>(%large)
  return %r : index
}

// -----

// product_of_dims: Upstream composes the maps into one that multiplies two dims, which it cannot read back.
// CHECK-LABEL: @product_of_dims
// CHECK: affine.apply #{{.*}}()[
func.func @product_of_dims(%n: index, %step: index, %cell: memref<index>) {
  scf.for %i = %step to %n step %step {
    scf.for %j = %step to %n step %step {
      %size = affine.apply affine_map<(j) -> (j + 1)>(%j)
      %offset = affine.apply affine_map<(i)[size] -> (i * size)>(%i)[%size]
      memref.store %offset, %cell[] : memref<index>
    }
  }
  return
}
