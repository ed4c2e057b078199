// RUN: pyopt %s --sccp --verify-semantics | FileCheck %s

// CHECK-LABEL: @constant_around_a_loop(
// CHECK-NOT: scf.for
// CHECK: return %c5_i32
func.func @constant_around_a_loop(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %five) -> i32 {
    %y = arith.maxsi %x, %five : i32
    scf.yield %y : i32
  }
  return %r : i32
}

// The radix is 3 only at first. A fold tried on that guess leaves no trace.
// CHECK-LABEL: @first_value_is_only_a_guess(
// CHECK: affine.delinearize_index %arg0 into (%{{.*}}) : index, index
func.func @first_value_is_only_a_guess(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%radix = %c3, %sum = %c0) -> (index, index) {
    %digits:2 = affine.delinearize_index %n into (%radix) : index, index
    %next = arith.addi %radix, %c1 : index
    %total = arith.addi %sum, %digits#1 : index
    scf.yield %next, %total : index, index
  }
  return %r#1 : index
}

// CHECK-LABEL: @untaken_branch(
// CHECK: return %c1_i32
func.func @untaken_branch(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %same = arith.cmpi eq, %one, %one : i32
  cf.cond_br %same, ^end(%one : i32), ^other
^other:
  cf.br ^end(%x : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @always_given_three(
// CHECK: return %c9_i32
func.func private @always_given_three(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @anyone_may_call(
// CHECK: arith.muli %arg0, %arg0
func.func @anyone_may_call(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @address_taken(
// CHECK: arith.muli %arg0, %arg0
func.func private @address_taken(%x: i32) -> i32 {
  %r = arith.muli %x, %x : i32
  return %r : i32
}

// CHECK-LABEL: @caller(
// CHECK: call @always_given_three
// CHECK: return %c9_i32, %
func.func @caller(%x: i32) -> (i32, i32, i32, i32) {
  %three = arith.constant 3 : i32
  %a = call @always_given_three(%three) : (i32) -> i32
  %b = call @anyone_may_call(%three) : (i32) -> i32
  %c = call @address_taken(%three) : (i32) -> i32
  %f = constant @address_taken : (i32) -> i32
  %d = call_indirect %f(%x) : (i32) -> i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}
