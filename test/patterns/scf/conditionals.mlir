// RUN: pyopt %s --canonicalize=test-convergence -o %t
// RUN: FileCheck %s < %t
// RUN: pyopt-equiv %s %t

// CHECK-LABEL: @adjacent(
// CHECK-NEXT: %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT:   %1 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT:   memref.store %1, %arg2[] : memref<i32>
// CHECK-NEXT:   scf.yield %1 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : i32
func.func @adjacent(%c: i1, %x: i32, %m: memref<i32>) -> i32 {
  %0 = scf.if %c -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %c {
    memref.store %0, %m[] : memref<i32>
  }
  return %0 : i32
}

// CHECK-LABEL: @adjacent_negated(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT:   memref.store %arg1, %arg3[] : memref<i32>
// CHECK-NEXT: } else {
// CHECK-NEXT:   memref.store %arg2, %arg3[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @adjacent_negated(%c: i1, %x: i32, %y: i32, %m: memref<i32>) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
  }
  scf.if %not {
    memref.store %y, %m[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @negated(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT:   memref.store %arg2, %arg3[] : memref<i32>
// CHECK-NEXT: } else {
// CHECK-NEXT:   memref.store %arg1, %arg3[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @negated(%c: i1, %x: i32, %y: i32, %m: memref<i32>) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    memref.store %x, %m[] : memref<i32>
  } else {
    memref.store %y, %m[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @nested(
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i1
// CHECK-NEXT: %1 = arith.select %arg0, %arg2, %arg3 : i32
// CHECK-NEXT: %2 = scf.if %0 -> (i32) {
// CHECK-NEXT:   %3 = arith.muli %arg2, %arg2 : i32
// CHECK-NEXT:   scf.yield %3 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg3 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %2, %1 : i32, i32
func.func @nested(%a: i1, %b: i1, %x: i32, %y: i32) -> (i32, i32) {
  %0:2 = scf.if %a -> (i32, i32) {
    %1 = scf.if %b -> i32 {
      %square = arith.muli %x, %x : i32
      scf.yield %square : i32
    } else {
      scf.yield %y : i32
    }
    scf.yield %1, %x : i32, i32
  } else {
    scf.yield %y, %y : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// CHECK-LABEL: @known_condition(
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT:   memref.store %true, %arg1[] : memref<i1>
// CHECK-NEXT: } else {
// CHECK-NEXT:   memref.store %false, %arg2[] : memref<i1>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @known_condition(%c: i1, %m: memref<i1>, %n: memref<i1>) {
  scf.if %c {
    memref.store %c, %m[] : memref<i1>
  } else {
    memref.store %c, %n[] : memref<i1>
  }
  return
}

// CHECK-LABEL: @outside_values(
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT: %1 = scf.if %arg0 -> (i32) {
// CHECK-NEXT:   %2 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT:   scf.yield %2 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %arg2 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %0, %arg1, %1 : i32, i32, i32
func.func @outside_values(%c: i1, %x: i32, %y: i32) -> (i32, i32, i32) {
  %0:3 = scf.if %c -> (i32, i32, i32) {
    %square = arith.muli %x, %x : i32
    scf.yield %x, %x, %square : i32, i32, i32
  } else {
    scf.yield %y, %x, %y : i32, i32, i32
  }
  return %0#0, %0#1, %0#2 : i32, i32, i32
}

// CHECK-LABEL: @empty_else_and_unused_result(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT:   memref.store %arg1, %arg2[] : memref<i32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @empty_else_and_unused_result(%c: i1, %x: i32, %m: memref<i32>) {
  %0 = scf.if %c -> i32 {
    %old = memref.load %m[] : memref<i32>
    memref.store %x, %m[] : memref<i32>
    scf.yield %old : i32
  } else {
    scf.yield %x : i32
  }
  return
}

// CHECK-LABEL: @constant_condition(
// CHECK-NEXT: memref.store %arg0, %arg2[] : memref<i32>
// CHECK-NEXT: return
func.func @constant_condition(%x: i32, %y: i32, %m: memref<i32>) {
  %true = arith.constant true
  %false = arith.constant false
  scf.if %true {
    memref.store %x, %m[] : memref<i32>
  }
  scf.if %false {
    memref.store %y, %m[] : memref<i32>
  }
  return
}

// CHECK-LABEL: @yields_condition(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.xori %arg0, %true : i1
// CHECK-NEXT: return %arg0, %0 : i1, i1
func.func @yields_condition(%c: i1) -> (i1, i1) {
  %true = arith.constant true
  %false = arith.constant false
  %0:2 = scf.if %c -> (i1, i1) {
    scf.yield %true, %false : i1, i1
  } else {
    scf.yield %false, %true : i1, i1
  }
  return %0#0, %0#1 : i1, i1
}

// CHECK-LABEL: @constant_switch(
// CHECK-NEXT: return %arg0, %arg1 : i32, i32
func.func @constant_switch(%x: i32, %y: i32) -> (i32, i32) {
  %c2 = arith.constant 2 : index
  %0 = scf.index_switch %c2 -> i32
  case 2 { scf.yield %x : i32 }
  default { scf.yield %y : i32 }
  %1 = scf.index_switch %c2 -> i32
  case 3 { scf.yield %x : i32 }
  default { scf.yield %y : i32 }
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @execute_one_block(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: return %0 : i32
func.func @execute_one_block(%x: i32) -> i32 {
  %0 = scf.execute_region -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  }
  return %0 : i32
}

// CHECK-LABEL: @execute_several_blocks(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: cf.br ^bb2(%0 : i32)
// CHECK-NEXT: ^bb2(%1: i32):
// CHECK-NEXT: return %1 : i32
func.func @execute_several_blocks(%c: i1, %x: i32) -> i32 {
  %0 = scf.execute_region -> i32 {
    cf.cond_br %c, ^square, ^keep
  ^square:
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  ^keep:
    scf.yield %x : i32
  }
  return %0 : i32
}
