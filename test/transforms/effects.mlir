// RUN: pyopt %s --split-input-file --cse | FileCheck %s --check-prefix=CSE
// RUN: pyopt %s --split-input-file --linalg-fuse-elementwise-ops | FileCheck %s --check-prefix=FUSE
// RUN: pyopt %s --split-input-file --inline | FileCheck %s --check-prefix=INLINE

func.func private @draw() -> i8

// CSE-LABEL: @pads_that_call
// CSE-COUNT-3: call @draw
func.func @pads_that_call(%t: tensor<1xi8>) -> (tensor<2xi8>, tensor<2xi8>) {
  %a = tensor.pad %t low[1] high[0] { ^bb0(%i: index): %v = func.call @draw() : () -> i8 tensor.yield %v : i8 } : tensor<1xi8> to tensor<2xi8>
  %b = tensor.pad %t low[1] high[0] { ^bb0(%i: index): %v = func.call @draw() : () -> i8 tensor.yield %v : i8 } : tensor<1xi8> to tensor<2xi8>
  %unused = tensor.pad %t low[1] high[0] { ^bb0(%i: index): %v = func.call @draw() : () -> i8 tensor.yield %v : i8 } : tensor<1xi8> to tensor<2xi8>
  return %a, %b : tensor<2xi8>, tensor<2xi8>
}

// -----

#same = affine_map<(i, j) -> (i, j)>
#swapped = affine_map<(i, j) -> (j, i)>
#make = {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]}
#copy = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
#transpose = {indexing_maps = [#swapped, #same], iterator_types = ["parallel", "parallel"]}
!square = tensor<2x2xi8>
func.func private @draw() -> i8

// FUSE-LABEL: @call_in_the_same_order
//       FUSE: linalg.generic
//       FUSE: call @draw
//  FUSE-NEXT: arith.muli
//   FUSE-NOT: linalg.generic
func.func @call_in_the_same_order(%t: !square) -> !square {
  %p = linalg.generic #make outs(%t : !square) { ^bb0(%o: i8): %v = func.call @draw() : () -> i8 linalg.yield %v : i8 } -> !square
  %q = linalg.generic #copy ins(%p : !square) outs(%t : !square) { ^bb0(%x: i8, %o: i8): %y = arith.muli %x, %x : i8 linalg.yield %y : i8 } -> !square
  return %q : !square
}

// FUSE-LABEL: @call_in_another_order
//       FUSE: call @draw
//  FUSE-NEXT: linalg.yield
func.func @call_in_another_order(%t: !square) -> !square {
  %p = linalg.generic #make outs(%t : !square) { ^bb0(%o: i8): %v = func.call @draw() : () -> i8 linalg.yield %v : i8 } -> !square
  %q = linalg.generic #transpose ins(%p : !square) outs(%t : !square) { ^bb0(%x: i8, %o: i8): %y = arith.muli %x, %x : i8 linalg.yield %y : i8 } -> !square
  return %q : !square
}

// FUSE-LABEL: @calls_on_both_sides
//       FUSE: call @draw
//  FUSE-NEXT: linalg.yield
//       FUSE: call @draw
func.func @calls_on_both_sides(%t: !square) -> !square {
  %p = linalg.generic #make outs(%t : !square) { ^bb0(%o: i8): %v = func.call @draw() : () -> i8 linalg.yield %v : i8 } -> !square
  %q = linalg.generic #copy ins(%p : !square) outs(%t : !square) {
  ^bb0(%x: i8, %o: i8):
    %v = func.call @draw() : () -> i8
    %y = arith.subi %x, %v : i8
    linalg.yield %y : i8
  } -> !square
  return %q : !square
}

// -----

func.func private @on_stack(%x: i8) -> i8 {
  %cell = memref.alloca() : memref<i8>
  memref.store %x, %cell[] : memref<i8>
  %y = memref.load %cell[] : memref<i8>
  return %y : i8
}

// INLINE-LABEL: @once
//       INLINE: memref.alloca
//   INLINE-NOT: call
func.func @once(%x: i8, %wanted: i1) -> i8 {
  %r = scf.if %wanted -> i8 {
    %y = func.call @on_stack(%x) : (i8) -> i8
    scf.yield %y : i8
  } else {
    scf.yield %x : i8
  }
  return %r : i8
}

// INLINE-LABEL: @in_a_loop
//       INLINE: call @on_stack
func.func @in_a_loop(%x: i8, %n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    %y = func.call @on_stack(%x) : (i8) -> i8
  }
  return
}

// INLINE-LABEL: @in_a_cycle_of_blocks
//       INLINE: call @on_stack
func.func @in_a_cycle_of_blocks(%x: i8) {
  cf.br ^again(%x : i8)
^again(%a: i8):
  %y = func.call @on_stack(%a) : (i8) -> i8
  %more = arith.trunci %y : i8 to i1
  cf.cond_br %more, ^again(%y : i8), ^done
^done:
  return
}
