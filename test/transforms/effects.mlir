// RUN: pyopt %s --split-input-file --cse | FileCheck %s --check-prefix=CSE
// RUN: pyopt %s --split-input-file --linalg-fuse-elementwise-ops | FileCheck %s --check-prefix=FUSE
// RUN: pyopt %s --split-input-file --inline | FileCheck %s --check-prefix=INLINE

#row = affine_map<(i) -> (i)>
#all = {indexing_maps = [#row], iterator_types = ["parallel"]}
// An index is merged with another of its own op only.
// CSE-LABEL: @indices
//       CSE: %[[OUTER:.*]] = linalg.index 0
//  CSE-NEXT: linalg.generic
//       CSE: %[[INNER:.*]] = linalg.index 0
//  CSE-NEXT: arith.subi %[[INNER]], %[[OUTER]]
//   CSE-NOT: linalg.index
//       CSE: tensor.extract %{{.*}}[%[[OUTER]]]
func.func @indices(%t: tensor<5xindex>) -> tensor<5xindex> {
  %r = linalg.generic #all outs(%t : tensor<5xindex>) {
  ^bb0(%a: index):
    %i = linalg.index 0 : index
    %s = linalg.generic #all outs(%t : tensor<5xindex>) {
    ^bb0(%b: index):
      %j = linalg.index 0 : index
      %d = arith.subi %j, %i : index
      linalg.yield %d : index
    } -> tensor<5xindex>
    %again = linalg.index 0 : index
    %x = tensor.extract %s[%again] : tensor<5xindex>
    linalg.yield %x : index
  } -> tensor<5xindex>
  return %r : tensor<5xindex>
}

// -----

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

// -----

func.func private @use(tensor<?x4xf32>)

// FUSE-LABEL: @guarded_reshape
//   FUSE-NOT: tensor.expand_shape
//       FUSE: scf.if
//  FUSE-NEXT: tensor.expand_shape
func.func @guarded_reshape(%t: tensor<?xf32>, %divides: i1, %rows: index) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<?xf32>) {
  ^bb0(%x: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> tensor<?xf32>
  scf.if %divides {
    %e = tensor.expand_shape %r [[0, 1]] output_shape [%rows, 4] : tensor<?xf32> into tensor<?x4xf32>
    func.call @use(%e) : (tensor<?x4xf32>) -> ()
  }
  return
}
