// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @constants
//       CHECK:   return %c-1, %c3, %c-1 :
func.func @constants() -> (index, index, index) {
  %c4 = arith.constant 4 : index
  %x = arith.constant -1 : index
  %d:2 = affine.delinearize_index %x into (%c4) : index, index
  %l = affine.linearize_index [%d#0, %d#1] by (%c4) : index
  return %d#0, %d#1, %l : index, index, index
}

// CHECK-LABEL: @unit_radices
//       CHECK:   %[[D:.+]]:2 = affine.delinearize_index %arg0 into (3, 5)
//  CHECK-NEXT:   affine.linearize_index disjoint [%arg0, %arg1] by (3, 5)
//  CHECK-NEXT:   affine.linearize_index [%arg0, %arg1, %arg1] by (3, 1, 5)
//  CHECK-NEXT:   return %c0, %[[D]]#1
func.func @unit_radices(%a: index, %b: index) -> (index, index, index, index) {
  %d:3 = affine.delinearize_index %a into (3, 1, 5) : index, index, index
  %0 = affine.linearize_index disjoint [%a, %b, %b] by (3, 1, 5) : index
  %1 = affine.linearize_index [%a, %b, %b] by (3, 1, 5) : index
  return %d#1, %d#2, %0, %1 : index, index, index, index
}

// CHECK-LABEL: @zero_digits
//       CHECK:   affine.linearize_index [%arg0, %c0] by (3, 5)
func.func @zero_digits(%a: index) -> index {
  %c0 = arith.constant 0 : index
  %0 = affine.linearize_index [%c0, %a, %c0] by (2, 3, 5) : index
  return %0 : index
}

// CHECK-LABEL: @common_tail
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %arg0 into (2, 3)
//  CHECK-NEXT:   return %[[D]]#0, %[[D]]#1, %arg1
func.func @common_tail(%a: index, %b: index) -> (index, index, index) {
  %l = affine.linearize_index disjoint [%a, %b] by (6, 5) : index
  %d:3 = affine.delinearize_index %l into (2, 3, 5) : index, index, index
  return %d#0, %d#1, %d#2 : index, index, index
}

// CHECK-LABEL: @split_digit
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %arg1 into (2, 3)
//  CHECK-NEXT:   return %arg0, %[[D]]#0, %[[D]]#1
func.func @split_digit(%a: index, %b: index) -> (index, index, index) {
  %l = affine.linearize_index disjoint [%a, %b] by (5, 6) : index
  %d:3 = affine.delinearize_index %l into (5, 2, 3) : index, index, index
  return %d#0, %d#1, %d#2 : index, index, index
}

// Digits that may overlap, and radices that straddle two digits.
// CHECK-LABEL: @no_cancelling
//  CHECK-NEXT:   affine.linearize_index [%arg0, %arg1] by (5, 6)
//  CHECK-NEXT:   into (5, 6)
//  CHECK-NEXT:   affine.linearize_index disjoint [%arg0, %arg1] by (6, 6)
//  CHECK-NEXT:   into (3, 4, 3)
func.func @no_cancelling(%a: index, %b: index) -> (index, index) {
  %0 = affine.linearize_index [%a, %b] by (5, 6) : index
  %1:2 = affine.delinearize_index %0 into (5, 6) : index, index
  %2 = affine.linearize_index disjoint [%a, %b] by (6, 6) : index
  %3:3 = affine.delinearize_index %2 into (3, 4, 3) : index, index, index
  return %1#1, %3#1 : index, index
}

// CHECK-LABEL: @merged_run
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %arg0 into (2, 15)
//  CHECK-NEXT:   affine.linearize_index [%arg1, %[[D]]#1] by (7, 15)
func.func @merged_run(%a: index, %b: index) -> index {
  %d:3 = affine.delinearize_index %a into (2, 3, 5) : index, index, index
  %l = affine.linearize_index [%b, %d#1, %d#2] by (7, 3, 5) : index
  return %l : index
}

// A late radix is no obstacle to skipping the source, but is one to splitting it. Nor do other radices merge.
// CHECK-LABEL: @late_radix
//       CHECK:   %[[D:.+]]:3 = affine.delinearize_index %arg0 into (2, 3, 5)
//       CHECK:   affine.linearize_index [%[[D]]#0, %[[D]]#1] by (%{{.+}}, 3)
//  CHECK-NEXT:   affine.linearize_index [%[[D]]#1, %[[D]]#2] by (3, 6)
//  CHECK-NEXT:   return %arg0,
func.func @late_radix(%a: index, %b: index) -> (index, index, index) {
  %d:3 = affine.delinearize_index %a into (2, 3, 5) : index, index, index
  %n = arith.muli %b, %b : index
  %0 = affine.linearize_index [%d#0, %d#1, %d#2] by (%n, 3, 5) : index
  %1 = affine.linearize_index [%d#0, %d#1] by (%n, 3) : index
  %2 = affine.linearize_index [%d#1, %d#2] by (3, 6) : index
  return %0, %1, %2 : index, index, index
}
