// RUN: pyopt %s --split-input-file --canonicalize --verify-semantics | FileCheck %s --check-prefixes=CHECK,CANONICALIZE
// RUN: pyopt %s --split-input-file --convert-linalg-to-affine-loops --verify-semantics | FileCheck %s --check-prefixes=CHECK,AFFINE
// RUN: pyopt %s --split-input-file --lower-affine --verify-semantics | FileCheck %s --check-prefixes=CHECK,LOWER
// RUN: pyopt %s --split-input-file --fold-memref-alias-ops --verify-semantics | FileCheck %s --check-prefixes=CHECK,ALIAS
// RUN: pyopt %s --split-input-file --expand-strided-metadata --verify-semantics | FileCheck %s --check-prefixes=CHECK,METADATA
// RUN: pyopt %s --split-input-file --buffer-loop-hoisting | FileCheck %s --check-prefixes=CHECK,HOIST
// RUN: pyopt %s --split-input-file --eliminate-empty-tensors | FileCheck %s --check-prefixes=CHECK,EMPTY
// RUN: pyopt %s --split-input-file --one-shot-bufferize="test-analysis-only print-conflicts" --one-shot-bufferize="test-analysis-only print-conflicts" | FileCheck %s --check-prefixes=CHECK,CONFLICTS

// subview_dropped_axis: Upstream picks anew which unit axis to drop, and gets a wrong shape.
// CHECK-LABEL: @subview_dropped_axis
// CANONICALIZE-NEXT: memref<2x3x4xf32> to memref<1x3xf32, strided<[12, 4], offset: 14>>
func.func @subview_dropped_axis(%m: memref<2x3x4xf32>) -> memref<1x?xf32, strided<[?, ?], offset: ?>> {
  %c3 = arith.constant 3 : index
  %0 = memref.cast %m : memref<2x3x4xf32> to memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>
  %1 = memref.subview %0[1, 0, 2] [1, %c3, 1] [1, 1, 1]
      : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>> to memref<1x?xf32, strided<[?, ?], offset: ?>>
  return %1 : memref<1x?xf32, strided<[?, ?], offset: ?>>
}

// -----

// dim_of_subview: With dynamic strides upstream misjudges which axis was dropped, and does not fold the size.
// CHECK-LABEL: @dim_of_subview
// CANONICALIZE-NEXT: return %arg1
func.func @dim_of_subview(%m: memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>>, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %s = memref.subview %m[0, 0, 0] [1, %n, 1] [1, 1, 1]
      : memref<?x?x?xf32, strided<[?, ?, ?], offset: ?>> to memref<1x?xf32, strided<[?, ?], offset: ?>>
  %size = memref.dim %s, %c1 : memref<1x?xf32, strided<[?, ?], offset: ?>>
  return %size : index
}

// -----

// reinterpreted_stride: Upstream drops the cast, since the types are equal. The strides need not be.
// CHECK-LABEL: @reinterpreted_stride
// CANONICALIZE: memref.reinterpret_cast %arg0 to offset: [0], sizes: [2], strides: [%arg1]
func.func @reinterpreted_stride(%m: memref<2xf32, strided<[?]>>, %s: index) -> memref<2xf32, strided<[?]>> {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [%s]
      : memref<2xf32, strided<[?]>> to memref<2xf32, strided<[?]>>
  return %0 : memref<2xf32, strided<[?]>>
}

// -----

// negative_size: Upstream moves the -1 into the type, which fails to verify. The op is undefined only if it runs.
// CHECK-LABEL: @negative_size
// CANONICALIZE: sizes: [%c-1]
func.func @negative_size(%m: memref<4xf32>) -> memref<?xf32> {
  %size = arith.constant -1 : index
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [%size], strides: [1] : memref<4xf32> to memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// contradictory_casts: Upstream joins them into a cast from 3 elements to 4, which fails to verify.
// CHECK-LABEL: @contradictory_casts
// CANONICALIZE-COUNT-2: memref.cast
func.func @contradictory_casts(%a: memref<3xf32>) -> memref<4xf32> {
  %0 = memref.cast %a : memref<3xf32> to memref<?xf32>
  %1 = memref.cast %0 : memref<?xf32> to memref<4xf32>
  return %1 : memref<4xf32>
}

// -----

// collapse_with_gaps: Upstream folds the cast into the collapse, and crashes on a type that is not contiguous.
// CHECK-LABEL: @collapse_with_gaps
// CANONICALIZE: memref.collapse_shape %cast
!any1 = memref<?xf32, strided<[?], offset: ?>>
!any2 = memref<?x?xf32, strided<[?, ?], offset: ?>>
func.func @collapse_with_gaps(%m: memref<2x2xf32, strided<[4, 1]>>) -> !any1 {
  %0 = memref.cast %m : memref<2x2xf32, strided<[4, 1]>> to !any2
  %1 = memref.collapse_shape %0 [[0, 1]] : !any2 into !any1
  return %1 : !any1
}

// -----

// parallel_alloca: Upstream hoists the second `alloca` out of the parallel loop too, so that all iterations share it.
// CHECK-LABEL: @parallel_alloca
// CANONICALIZE: scf.parallel
// CANONICALIZE-NEXT: memref.alloca(
func.func private @use(memref<?xf32>)
func.func @parallel_alloca(%n: index, %c: i1) {
  scf.if %c {
    %square = arith.muli %n, %n : index
    memref.alloca_scope {
      %0 = memref.alloca(%n) : memref<?xf32>
      func.call @use(%0) : (memref<?xf32>) -> ()
      %1 = memref.alloca(%square) : memref<?xf32>
      func.call @use(%1) : (memref<?xf32>) -> ()
      scf.parallel (%i) = (%n) to (%square) step (%n) {
        %own = memref.alloca(%n) : memref<?xf32>
        func.call @use(%own) : (memref<?xf32>) -> ()
      }
    }
  }
  return
}

// -----

// scope_in_a_loop: Upstream removes the scope, though a lowered loop frees nothing between turns.
// CHECK-LABEL: @scope_in_a_loop
// CANONICALIZE: memref.alloca_scope
func.func private @fill(memref<64xi8>)
func.func @scope_in_a_loop(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    memref.alloca_scope {
      %m = memref.alloca() : memref<64xi8>
      func.call @fill(%m) : (memref<64xi8>) -> ()
    }
  }
  return
}

// -----

// load_after_store: Upstream reads the tensor, and so misses the store.
// CHECK-LABEL: @load_after_store
// CANONICALIZE: memref.load
!v = tensor<4xf32>
func.func @load_after_store(%t: !v, %x: f32, %i: index) -> f32 {
  %m = bufferization.to_buffer %t : !v to memref<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  %r = memref.load %m[%i] : memref<4xf32>
  return %r : f32
}

// -----

// copy_with_dynamic_layout: Upstream allocates a copy with a dynamic stride and no operand for it, which fails to
// verify.
// CHECK-LABEL: @copy_with_dynamic_layout
// CANONICALIZE: bufferization.to_buffer
!any1 = memref<?xf32, strided<[?], offset: ?>>
!d = tensor<?xf32>
func.func @copy_with_dynamic_layout(%m: !any1) -> memref<?xf32, strided<[?]>> {
  %t = bufferization.to_tensor %m restrict : !any1 to !d
  %r = bufferization.to_buffer %t : !d to memref<?xf32, strided<[?]>>
  return %r : memref<?xf32, strided<[?]>>
}

// -----

// clone_of_freed_alias: Upstream uses %m in place of its clone, though the branch may have freed it under another name.
// CHECK-LABEL: @clone_of_freed_alias
// CANONICALIZE-NEXT: bufferization.clone
func.func private @use(memref<?xf32>)
func.func @clone_of_freed_alias(%m: memref<?xf32>, %other: memref<?xf32>, %c: i1) {
  %0 = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  scf.if %c {
    memref.dealloc %other : memref<?xf32>
  }
  func.call @use(%0) : (memref<?xf32>) -> ()
  memref.dealloc %0 : memref<?xf32>
  return
}

// -----

// static_shape_of: Upstream crashes.
// CHECK-LABEL: @static_shape_of
// CANONICALIZE: shape.shape_of
!v = tensor<4xf32>
func.func @static_shape_of(%t: !v) -> !shape.shape {
  %r = shape.shape_of %t : !v -> !shape.shape
  return %r : !shape.shape
}

// -----

// changing_loop_bound: Upstream bounds an `affine.for` by a size that changes with each turn, which is invalid.
// CHECK-LABEL: @changing_loop_bound
// AFFINE-COUNT-2: scf.for
func.func @changing_loop_bound(%a: memref<4xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %n = %c1 to %c4 step %c1 {
    %head = memref.subview %a[0] [%n] [1] : memref<4xf32> to memref<?xf32, strided<[1]>>
    linalg.fill ins(%x : f32) outs(%head : memref<?xf32, strided<[1]>>)
  }
  return
}

// -----

// strided_vector_load: Upstream loads two adjacent rows of the source, where the view has every other row.
// CHECK-LABEL: @strided_vector_load
// ALIAS: vector.load %arg0[%c2, %c0]
// ALIAS: vector.load %subview
func.func @strided_vector_load(%a: memref<6x4xf32>) -> (vector<4xf32>, vector<2x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %even = memref.subview %a[0, 0] [3, 4] [2, 1] : memref<6x4xf32> to memref<3x4xf32, strided<[8, 1]>>
  %one = vector.load %even[%c1, %c0] : memref<3x4xf32, strided<[8, 1]>>, vector<4xf32>
  %two = vector.load %even[%c1, %c0] : memref<3x4xf32, strided<[8, 1]>>, vector<2x4xf32>
  return %one, %two : vector<4xf32>, vector<2x4xf32>
}

// -----

// read_past_split_axis: Past the end of the view's row there is padding. Upstream reads the source's next row.
// CHECK-LABEL: @read_past_split_axis
// ALIAS: vector.transfer_read %arg0[%c2]
// ALIAS: vector.transfer_read %expand_shape
func.func @read_past_split_axis(%a: memref<8xf32>, %pad: f32) -> (vector<2xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %grid = memref.expand_shape %a [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  %inside = vector.transfer_read %grid[%c0, %c2], %pad {in_bounds = [true]} : memref<2x4xf32>, vector<2xf32>
  %padded = vector.transfer_read %grid[%c0, %c2], %pad : memref<2x4xf32>, vector<4xf32>
  return %inside, %padded : vector<2xf32>, vector<4xf32>
}

// -----

// empty_collapse: Upstream splits the index by a radix of 0, which is invalid.
// CHECK-LABEL: @empty_collapse
// ALIAS: memref.store %arg1, %collapse_shape
func.func @empty_collapse(%a: memref<0x2xf32>, %x: f32) -> f32 {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<0x2xf32> into memref<0xf32>
  affine.for %i = 0 to 0 {
    memref.store %x, %flat[%i] : memref<0xf32>
  }
  return %x : f32
}

// -----

// collapsed_stride: Upstream takes the inner stride, 1. With one column, the elements are a row apart.
// CHECK-LABEL: @collapsed_stride
// METADATA: %[[STRIDE:.*]] = arith.select %{{.*}}, %c4, %c1
// METADATA: strides: [%[[STRIDE]]]
func.func @collapsed_stride(%a: memref<3x4xf32>, %is_column: i1) -> memref<?xf32, strided<[?]>> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.select %is_column, %c1, %c4 : index
  %left = memref.subview %a[0, 0] [3, %n] [1, 1] : memref<3x4xf32> to memref<3x?xf32, strided<[4, 1]>>
  %flat = memref.collapse_shape %left [[0, 1]] : memref<3x?xf32, strided<[4, 1]>> into memref<?xf32, strided<[?]>>
  return %flat : memref<?xf32, strided<[?]>>
}

// -----

// two_dynamic_parts: Upstream crashes, where the sizes are in `output_shape`.
// CHECK-LABEL: @two_dynamic_parts
// METADATA: sizes: [%arg1, %arg2], strides: [%arg2, 1]
func.func @two_dynamic_parts(%flat: memref<?xf32>, %n: index, %m: index) -> memref<?x?xf32> {
  %r = memref.expand_shape %flat [[0, 1]] output_shape [%n, %m] : memref<?xf32> into memref<?x?xf32>
  return %r : memref<?x?xf32>
}

// -----

// hoisted_freed_buffer: Upstream hoists the allocation and leaves the `dealloc`, so that the buffer is freed on each
// turn.
// CHECK-LABEL: @hoisted_freed_buffer
// HOIST: scf.for
// HOIST-NEXT: memref.alloc
func.func @hoisted_freed_buffer(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    %m = memref.alloc() : memref<f32>
    memref.dealloc %m : memref<f32>
  }
  return
}

// -----

// folded_unit_axis: The strides do not tell which unit axis went. Upstream takes the first, and gives the subscript 2
// to an axis of size 1.
// CHECK-LABEL: @folded_unit_axis
// ALIAS: memref.load %arg0[%c0, %c2, %c0]
func.func @folded_unit_axis(%a: memref<1x3x1xf32, strided<[?, ?, ?], offset: ?>>) -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %row = memref.subview %a[0, 0, 0] [1, 3, 1] [1, 1, 1]
    : memref<1x3x1xf32, strided<[?, ?, ?], offset: ?>> to memref<1x3xf32, strided<[?, ?], offset: ?>>
  %x = memref.load %row[%c0, %c2] : memref<1x3xf32, strided<[?, ?], offset: ?>>
  return %x : f32
}

// -----

// moved_operands: Both tools move %size up to the `tensor.empty` that it helps to replace, and upstream moves it
// further. No value depends on it.
// CHECK-LABEL: @moved_operands
// EMPTY: linalg.fill
// EMPTY: arith.constant 1 : index
!d = tensor<?xf32>
func.func @moved_operands(%x: f32, %n: index, %t: !d) -> !d {
  %e = tensor.empty(%n) : !d
  %f = linalg.fill ins(%x : f32) outs(%e : !d) -> !d
  %c2 = arith.constant 2 : index
  %middle = tensor.empty(%c2) : !d
  %g = linalg.fill ins(%x : f32) outs(%middle : !d) -> !d
  %size = arith.constant 1 : index
  %inner = tensor.insert_slice %f into %g[0] [%size] [1] : !d into !d
  %h = linalg.fill ins(%x : f32) outs(%t : !d) -> !d
  %r = tensor.insert_slice %inner into %h[0] [%n] [1] : !d into !d
  return %r : !d
}

// -----

// conflict_numbers: Upstream numbers the conflicts on from one run of the analysis to the next, as through the parts of
// a split file.
// CHECK-LABEL: @conflict_numbers
// CONFLICTS-NOT: C_1
// CONFLICTS: return
!v = tensor<4xf32>
func.func @conflict_numbers(%x: f32, %i: index) -> (!v, f32) {
  %t = tensor.splat %x : !v
  %new = tensor.insert %x into %t[%i] : !v
  %old = tensor.extract %t[%i] : !v
  return %new, %old : !v, f32
}

// -----

// parallel_without_loops: Upstream makes an scf.parallel with no loops, which is invalid.
// CHECK-LABEL: @parallel_without_loops
// LOWER: scf.parallel (%{{.*}}) = (%c0) to (%c1)
func.func @parallel_without_loops(%m: memref<2xi32>) -> i32 {
  %sum = affine.parallel () = () to () reduce ("addi") -> i32 {
    %x = affine.load %m[1] : memref<2xi32>
    affine.yield %x : i32
  }
  return %sum : i32
}
