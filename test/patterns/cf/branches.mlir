// RUN: pyopt %s --canonicalize=test-convergence -o %t
// RUN: FileCheck %s < %t
// RUN: pyopt-equiv %s %t

// CHECK-LABEL: @true_assertion_and_lone_successor(
// CHECK-NEXT: return %arg0 : i32
func.func @true_assertion_and_lone_successor(%x: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "never"
  cf.br ^next(%x : i32)
^next(%a: i32):
  return %a : i32
}

// CHECK-LABEL: @constant_condition(
// CHECK-NEXT: return %arg1 : i32
func.func @constant_condition(%x: i32, %y: i32) -> i32 {
  %false = arith.constant false
  cf.cond_br %false, ^a, ^b
^a:
  return %x : i32
^b:
  return %y : i32
}

// CHECK-LABEL: @forwarding_block(
// CHECK-NEXT: cf.cond_br %arg0 weights([1, 9]), ^bb2(%arg1 : i32), ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = memref.load %arg2[] : memref<i32>
// CHECK-NEXT: cf.br ^bb2(%0 : i32)
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: return %1 : i32
func.func @forwarding_block(%c: i1, %x: i32, %m: memref<i32>) -> i32 {
  cf.cond_br %c weights([1, 9]), ^forward(%x : i32), ^work
^work:
  %0 = memref.load %m[] : memref<i32>
  cf.br ^forward(%0 : i32)
^forward(%a: i32):
  cf.br ^end(%a : i32)
^end(%b: i32):
  return %b : i32
}

// CHECK-LABEL: @equal_successors(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: return %0, %arg1 : i32, i32
func.func @equal_successors(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  cf.cond_br %c, ^end(%x, %x : i32, i32), ^end(%y, %x : i32, i32)
^end(%a: i32, %b: i32):
  return %a, %b : i32, i32
}

// CHECK-LABEL: @known_condition(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: return %arg1 : i1
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %false : i1
func.func @known_condition(%c: i1, %x: i1) -> i1 {
  cf.cond_br %c, ^again, ^other
^again:
  cf.cond_br %c, ^a, ^b
^a:
  return %x : i1
^b:
  return %c : i1
^other:
  return %c : i1
}

// CHECK-LABEL: @unreachable_side(
// CHECK-NEXT: return %arg1 : i32
func.func @unreachable_side(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return %x : i32
}

// CHECK-LABEL: @cases_like_default(
// CHECK-NEXT: return %arg1 : i32
func.func @cases_like_default(%flag: i2, %x: i32) -> i32 {
  cf.switch %flag : i2, [default: ^end(%x : i32), 0: ^end(%x : i32), 1: ^forward]
^forward:
  cf.br ^end(%x : i32)
^end(%a: i32):
  return %a : i32
}

// CHECK-LABEL: @constant_flag(
// CHECK-NEXT: return %arg1 : i32
func.func @constant_flag(%x: i32, %y: i32) -> i32 {
  %flag = arith.constant -1 : i8
  cf.switch %flag : i8, [default: ^end(%x : i32), 255: ^end(%y : i32)]
^end(%a: i32):
  return %a : i32
}

// CHECK-LABEL: @repeated_switch(
// CHECK-NEXT: cf.switch %arg0 : i2, [
// CHECK-NEXT:   default: ^bb1,
// CHECK-NEXT:   0: ^bb2(%arg2 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.switch %arg0 : i2, [
// CHECK-NEXT:   default: ^bb2(%arg1 : i32),
// CHECK-NEXT:   1: ^bb2(%arg3 : i32)
// CHECK-NEXT: ]
// CHECK-NEXT: ^bb2(%0: i32):
// CHECK-NEXT: return %0 : i32
func.func @repeated_switch(%flag: i2, %x: i32, %y: i32, %z: i32) -> i32 {
  cf.switch %flag : i2, [default: ^not_zero, 0: ^zero]
^zero:
  cf.switch %flag : i2, [default: ^end(%x : i32), 0: ^end(%y : i32)]
^not_zero:
  cf.switch %flag : i2, [default: ^end(%x : i32), 0: ^end(%y : i32), 1: ^end(%z : i32)]
^end(%a: i32):
  return %a : i32
}
