// RUN: pyopt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=HOIST
// RUN: pyopt %s --control-flow-sink | FileCheck %s --check-prefix=SINK

// HOIST-LABEL: @nest(
// HOIST: arith.muli %arg0, %arg0
// HOIST-NEXT: arith.divui %{{.*}}, %c1
// HOIST-NEXT: scf.for
// HOIST-NEXT: arith.addi
// HOIST-NEXT: scf.for
// HOIST-NEXT: arith.remui
// HOIST-NEXT: memref.load
// HOIST-NEXT: memref.store
func.func @nest(%n: index, %cells: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %square = arith.muli %n, %n : index
      %safe = arith.divui %square, %c1 : index
      %row = arith.addi %safe, %i : index
      %may_trap = arith.remui %square, %n : index
      %old = memref.load %cells[%c0] : memref<?xindex>
      memref.store %old, %cells[%may_trap] : memref<?xindex>
    }
  }
  return
}

// HOIST-LABEL: @both_halves(
// HOIST-NEXT: arith.muli
// HOIST-NEXT: arith.xori
// HOIST-NEXT: scf.while
func.func @both_halves(%x: i32, %y: i32) -> i32 {
  %r = scf.while (%a = %x) : (i32) -> i32 {
    %limit = arith.muli %y, %y : i32
    %less = arith.cmpi slt, %a, %limit : i32
    scf.condition(%less) %a : i32
  } do {
  ^bb0(%a: i32):
    %step = arith.xori %x, %y : i32
    %next = arith.addi %a, %step : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// SINK-LABEL: @branches(
// SINK-NEXT: %[[SHARED:.*]] = arith.addi
// SINK-NEXT: memref.load
// SINK-NEXT: memref.store
// SINK-NEXT: scf.if
// SINK-NEXT: arith.muli %[[SHARED]]
// SINK-NEXT: arith.xori
// SINK-NEXT: scf.yield
func.func @branches(%p: i1, %x: i32, %cell: memref<i32>) -> i32 {
  %shared = arith.addi %x, %x : i32
  %old = memref.load %cell[] : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %a = arith.muli %shared, %old : i32
  %b = arith.xori %a, %x : i32
  %r = scf.if %p -> i32 {
    scf.yield %b : i32
  } else {
    scf.yield %shared : i32
  }
  return %r : i32
}
