// RUN: pyopt %s --allow-unregistered-dialect --canonicalize=region-simplify=aggressive | FileCheck %s

func.func private @use(i32)

// CHECK-LABEL: @unreachable_cycle(
// CHECK-NEXT: return %arg0 : i32
func.func @unreachable_cycle(%x: i32) -> i32 {
  return %x : i32
^a(%0: i32):
  call @use(%0) : (i32) -> ()
  cf.br ^a(%0 : i32)
}

// The sum only feeds itself, but the square is used.
// CHECK-LABEL: @dead_cycle(
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: %1 = arith.muli %0, %0 : i32
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%1 : i32), ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %1 : i32
func.func @dead_cycle(%c: i1, %x: i32) -> i32 {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%dead: i32, %live: i32):
  %sum = arith.addi %dead, %live : i32
  %square = arith.muli %live, %live : i32
  cf.cond_br %c, ^loop(%sum, %square : i32, i32), ^end
^end:
  return %square : i32
}

// CHECK-LABEL: @unknown_branch_keeps_arguments(
// CHECK-NEXT: "other.branch"()[^bb1] : () -> ()
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: return
func.func @unknown_branch_keeps_arguments() {
  "other.branch"()[^next] : () -> ()
^next(%unused: i32):
  return
}

// CHECK-LABEL: @blocks_that_differ_in_an_operand(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: call @use(%0) : (i32) -> ()
// CHECK-NEXT: return
func.func @blocks_that_differ_in_an_operand(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^a, ^b
^a:
  call @use(%x) : (i32) -> ()
  return
^b:
  call @use(%y) : (i32) -> ()
  return
}

// CHECK-LABEL: @blocks_that_differ_in_an_op(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: return %0 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %1 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: return %1 : i32
func.func @blocks_that_differ_in_an_op(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  %0 = arith.addi %x, %x : i32
  return %0 : i32
^b:
  %1 = arith.muli %x, %x : i32
  return %1 : i32
}

// CHECK-LABEL: @unknown_branch_takes_no_operands(
// CHECK-NEXT: "other.branch"()[^bb1, ^bb2] : () -> ()
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: return %arg0 : i32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg1 : i32
func.func @unknown_branch_takes_no_operands(%x: i32, %y: i32) -> i32 {
  "other.branch"()[^a, ^b] : () -> ()
^a:
  return %x : i32
^b:
  return %y : i32
}

// CHECK-LABEL: @argument_that_never_varies(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: call @use(%arg1) : (i32) -> ()
// CHECK-NEXT: cf.br ^bb2(%arg2 : i32)
// CHECK-NEXT: ^bb2(%0: i32):
// CHECK-NEXT: return %arg1, %0 : i32, i32
func.func @argument_that_never_varies(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  cf.cond_br %c, ^work, ^end(%x, %x : i32, i32)
^work:
  call @use(%x) : (i32) -> ()
  cf.br ^end(%x, %y : i32, i32)
^end(%same: i32, %varies: i32):
  return %same, %varies : i32, i32
}
