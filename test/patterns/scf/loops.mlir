// RUN: pyopt %s --canonicalize=test-convergence -o %t
// RUN: FileCheck %s < %t
// RUN: pyopt-equiv %s %t

// CHECK-LABEL: @never_and_once(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %0 = arith.muli %arg0, %c3 : index
// CHECK-NEXT: return %arg0, %0 : index, index
func.func @never_and_once(%x: index) -> (index, index) {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %never = scf.for %i = %c5 to %c3 step %c3 iter_args(%a = %x) -> index {
    scf.yield %i : index
  }
  %once = scf.for %i = %c3 to %c5 step %c3 iter_args(%a = %x) -> index {
    %product = arith.muli %a, %i : index
    scf.yield %product : index
  }
  return %never, %once : index, index
}

// As unsigned, the step is 200.
// CHECK-LABEL: @once_unsigned(
// CHECK-NEXT: %c1_i8 = arith.constant 1 : i8
// CHECK-NEXT: return %c1_i8 : i8
func.func @once_unsigned(%x: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c200 = arith.constant 200 : i8
  %0 = scf.for unsigned %i = %c1 to %c200 step %c200 iter_args(%a = %x) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %0 : i8
}

// CHECK-LABEL: @once_from_anywhere(
// CHECK-NEXT: return %arg0 : index
func.func @once_from_anywhere(%start: index) -> index {
  %c4 = arith.constant 4 : index
  %end = arith.addi %start, %c4 overflow<nsw> : index
  %0 = scf.for %i = %start to %end step %c4 iter_args(%a = %c4) -> index {
    scf.yield %i : index
  }
  return %0 : index
}

// The number of iterations does not fit in an i8.
// CHECK-LABEL: @yields_outside_value(
// CHECK-NEXT: return %arg1 : i8
func.func @yields_outside_value(%x: i8, %y: i8) -> i8 {
  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  %c1 = arith.constant 1 : i8
  %0 = scf.for %i = %low to %high step %c1 iter_args(%a = %x) -> i8 : i8 {
    scf.yield %y : i8
  }
  return %0 : i8
}

// CHECK-LABEL: @invariant_duplicate_and_unused(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %0 = scf.for %arg2 = %c1 to %c4 step %c1 iter_args(%arg3 = %arg0) -> (i32) {
// CHECK-NEXT:   %1 = arith.muli %arg3, %arg1 : i32
// CHECK-NEXT:   scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %arg1, %0, %0 : i32, i32, i32
func.func @invariant_duplicate_and_unused(%x: i32, %y: i32) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0:4 = scf.for %i = %c1 to %c4 step %c1 iter_args(%same = %y, %a = %x, %twin = %x, %unused = %y)
      -> (i32, i32, i32, i32) {
    %product = arith.muli %twin, %same : i32
    scf.yield %same, %product, %product, %a : i32, i32, i32, i32
  }
  return %0#0, %0#1, %0#2 : i32, i32, i32
}

// CHECK-LABEL: @equal_values_swap(
// CHECK-NEXT: return %arg0, %arg0 : i32, i32
func.func @equal_values_swap(%x: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0:2 = scf.for %i = %c1 to %c4 step %c1 iter_args(%a = %x, %b = %x) -> (i32, i32) {
    scf.yield %b, %a : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: @carried_cast(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %0 = scf.for %arg2 = %c1 to %c4 step %c1 iter_args(%arg3 = %arg0) -> (tensor<4xf32>) {
// CHECK-NEXT:   %inserted = tensor.insert %arg1 into %arg3[%arg2] : tensor<4xf32>
// CHECK-NEXT:   scf.yield %inserted : tensor<4xf32>
// CHECK-NEXT: }
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast : tensor<?xf32>
func.func @carried_cast(%t: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %erased = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %0 = scf.for %i = %c1 to %c4 step %c1 iter_args(%a = %erased) -> tensor<?xf32> {
    %next = tensor.insert %x into %a[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @while_knows_its_test(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c1_i4 = arith.constant 1 : i4
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %0 = scf.while (%arg2 = %arg0) : (i4) -> i4 {
// CHECK-NEXT:   %1 = arith.cmpi slt, %arg2, %c1_i4 : i4
// CHECK-NEXT:   scf.condition(%1) %arg2 : i4
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i4):
// CHECK-NEXT:   memref.store %true, %arg1[%c0] : memref<3xi1>
// CHECK-NEXT:   memref.store %true, %arg1[%c1] : memref<3xi1>
// CHECK-NEXT:   memref.store %false, %arg1[%c2] : memref<3xi1>
// CHECK-NEXT:   %1 = arith.addi %arg2, %c1_i4 : i4
// CHECK-NEXT:   scf.yield %1 : i4
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : i4
func.func @while_knows_its_test(%start: i4, %m: memref<3xi1>) -> i4 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i4
  %0:2 = scf.while (%i = %start) : (i4) -> (i4, i1) {
    %more = arith.cmpi slt, %i, %one : i4
    scf.condition(%more) %i, %more : i4, i1
  } do {
  ^bb0(%i: i4, %more: i1):
    %again = arith.cmpi slt, %i, %one : i4
    %inverse = arith.cmpi sge, %i, %one : i4
    memref.store %more, %m[%c0] : memref<3xi1>
    memref.store %again, %m[%c1] : memref<3xi1>
    memref.store %inverse, %m[%c2] : memref<3xi1>
    %next = arith.addi %i, %one : i4
    scf.yield %next : i4
  }
  return %0#0 : i4
}

// CHECK-LABEL: @while_permutes(
// CHECK-NEXT: %c1_i4 = arith.constant 1 : i4
// CHECK-NEXT: %0:2 = scf.while (%arg2 = %arg0, %arg3 = %arg1) : (i4, i32) -> (i4, i32) {
// CHECK-NEXT:   %1 = arith.cmpi slt, %arg2, %c1_i4 : i4
// CHECK-NEXT:   scf.condition(%1) %arg2, %arg3 : i4, i32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i4, %arg3: i32):
// CHECK-NEXT:   %1 = arith.addi %arg2, %c1_i4 : i4
// CHECK-NEXT:   %2 = arith.muli %arg3, %arg3 : i32
// CHECK-NEXT:   scf.yield %1, %2 : i4, i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0#1, %0#0 : i32, i4
func.func @while_permutes(%start: i4, %x: i32) -> (i32, i4) {
  %one = arith.constant 1 : i4
  %0:2 = scf.while (%i = %start, %a = %x) : (i4, i32) -> (i32, i4) {
    %more = arith.cmpi slt, %i, %one : i4
    scf.condition(%more) %a, %i : i32, i4
  } do {
  ^bb0(%a: i32, %i: i4):
    %next = arith.addi %i, %one : i4
    %square = arith.muli %a, %a : i32
    scf.yield %next, %square : i4, i32
  }
  return %0#0, %0#1 : i32, i4
}

// Both copies of the result are the first branch's value in the second region.
// CHECK-LABEL: @while_ends_in_if(
// CHECK-NEXT: %c1_i4 = arith.constant 1 : i4
// CHECK-NEXT: %0 = scf.while (%arg2 = %arg0) : (i4) -> i4 {
// CHECK-NEXT:   %1 = arith.cmpi slt, %arg2, %c1_i4 : i4
// CHECK-NEXT:   scf.condition(%1) %arg2 : i4
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i4):
// CHECK-NEXT:   %1 = arith.addi %arg2, %c1_i4 : i4
// CHECK-NEXT:   memref.store %1, %arg1[] : memref<i4>
// CHECK-NEXT:   scf.yield %1 : i4
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0 : i4
func.func @while_ends_in_if(%start: i4, %m: memref<i4>) -> i4 {
  %one = arith.constant 1 : i4
  %0:2 = scf.while (%i = %start) : (i4) -> (i4, i4) {
    %more = arith.cmpi slt, %i, %one : i4
    %1 = scf.if %more -> i4 {
      %next = arith.addi %i, %one : i4
      scf.yield %next : i4
    } else {
      scf.yield %start : i4
    }
    scf.condition(%more) %1, %1 : i4, i4
  } do {
  ^bb0(%a: i4, %b: i4):
    memref.store %b, %m[] : memref<i4>
    scf.yield %a : i4
  }
  return %0#0 : i4
}
