// RUN: pyopt %s --iree-flow-canonicalize --mlir-print-local-scope --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @nested_slices(
// CHECK-NEXT: tensor.extract_slice %arg0[3] [3] [1]
func.func @nested_slices(%x: tensor<8xf32>) -> tensor<3xf32> {
  %s = tensor.extract_slice %x[1] [6] [1] : tensor<8xf32> to tensor<6xf32>
  %t = tensor.extract_slice %s[2] [3] [1] : tensor<6xf32> to tensor<3xf32>
  return %t : tensor<3xf32>
}

// CHECK-LABEL: @overwrites_all(
// CHECK-NEXT: return %arg0
func.func @overwrites_all(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.insert_slice %x into %e[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @may_leave_a_rest(
// CHECK: tensor.insert_slice
func.func @may_leave_a_rest(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = tensor.insert_slice %x into %y[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @apply(
// CHECK: arith.muli
func.func @apply(%x: index) -> index {
  %r = affine.apply affine_map<()[s] -> (s * 3)>()[%x]
  return %r : index
}

// CHECK-LABEL: @signed(
// CHECK-NEXT: arith.sitofp %arg0
func.func @signed(%x: i8) -> f32 {
  %w = arith.extsi %x : i8 to i32
  %r = arith.sitofp %w : i32 to f32
  return %r : f32
}

// CHECK-LABEL: @unsigned(
// CHECK-NEXT: arith.uitofp %arg0
func.func @unsigned(%x: i8) -> f32 {
  %w = arith.extui %x : i8 to i32
  %r = arith.sitofp %w : i32 to f32
  return %r : f32
}

// CHECK-LABEL: @sign_read_as_magnitude(
// CHECK-NEXT: arith.extsi
func.func @sign_read_as_magnitude(%x: i8) -> f32 {
  %w = arith.extsi %x : i8 to i32
  %r = arith.uitofp %w : i32 to f32
  return %r : f32
}

// CHECK-LABEL: @from_minus_zero(
// CHECK-NEXT: arith.negf
func.func @from_minus_zero(%x: f32) -> f32 {
  %zero = arith.constant -0.0 : f32
  %r = arith.subf %zero, %x : f32
  return %r : f32
}

// CHECK-LABEL: @from_plus_zero(
// CHECK: arith.subf
func.func @from_plus_zero(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = arith.subf %zero, %x : f32
  return %r : f32
}

// CHECK-LABEL: @adds_negation(
// CHECK-NEXT: arith.subf %arg1, %arg0
func.func @adds_negation(%x: f32, %y: f32) -> f32 {
  %n = arith.negf %x : f32
  %r = arith.addf %n, %y : f32
  return %r : f32
}

// CHECK-LABEL: @select_slt(
// CHECK-NEXT: arith.minsi
// CHECK-NEXT: arith.maxsi
func.func @select_slt(%x: i8, %y: i8) -> (i8, i8) {
  %c = arith.cmpi slt, %x, %y : i8
  %r = arith.select %c, %x, %y : i8
  %s = arith.select %c, %y, %x : i8
  return %r, %s : i8, i8
}

// CHECK-LABEL: @select_uge(
// CHECK-NEXT: arith.maxui
// CHECK-NEXT: arith.minui
func.func @select_uge(%x: i8, %y: i8) -> (i8, i8) {
  %c = arith.cmpi uge, %x, %y : i8
  %r = arith.select %c, %x, %y : i8
  %s = arith.select %c, %y, %x : i8
  return %r, %s : i8, i8
}

// CHECK-LABEL: @two_masks(
// CHECK: arith.andi %arg0, %c2_i8
func.func @two_masks(%x: i8) -> i8 {
  %c = arith.constant 3 : i8
  %d = arith.constant 6 : i8
  %m = arith.andi %x, %c : i8
  %r = arith.andi %m, %d : i8
  return %r : i8
}

// CHECK-LABEL: @through_a_wider_float(
// CHECK-NEXT: arith.extf
// CHECK-NEXT: arith.truncf
func.func @through_a_wider_float(%x: f16) -> f16 {
  %w = arith.extf %x : f16 to f32
  %r = arith.truncf %w : f32 to f16
  return %r : f16
}
