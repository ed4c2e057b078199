// RUN: pyopt %s --split-input-file --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops" --verify-semantics=strict | FileCheck %s --check-prefixes=CHECK,COPIES
// RUN: pyopt %s --split-input-file --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops no-analysis-func-filter=unanalysed_call" | FileCheck %s --check-prefixes=CHECK,UNANALYSED

// diagonal_keeps_the_rest: Upstream allocates a buffer for the result and copies nothing, so the elements off the
// diagonal are lost.
// CHECK-LABEL: @diagonal_keeps_the_rest
// COPIES: memref.copy
func.func @diagonal_keeps_the_rest(%t: tensor<2x2xf32> {bufferization.writable = false}, %x: f32) -> tensor<2x2xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%t : tensor<2x2xf32>) {
  ^bb0(%old: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

// one_row_is_not_all: Upstream takes the write of one row to overwrite the tensor, and copies nothing.
// CHECK-LABEL: @one_row_is_not_all
// COPIES: memref.copy
func.func @one_row_is_not_all(%t: tensor<2x2xf32> {bufferization.writable = false}, %x: f32) -> tensor<2x2xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.broadcast %x : f32 to vector<2xf32>
  %r = vector.transfer_write %v, %t[%c0, %c0] : vector<2xf32>, tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

// switch_yields_its_operand: Upstream overlooks that the result shares the buffer of %t, and overwrites what is read
// next.
// CHECK-LABEL: @switch_yields_its_operand
// COPIES: memref.copy
func.func @switch_yields_its_operand(%t: tensor<2xf32>, %x: f32) -> (tensor<2xf32>, f32) {
  %c0 = arith.constant 0 : index
  %s = scf.index_switch %c0 -> tensor<2xf32>
  default {
    scf.yield %t : tensor<2xf32>
  }
  %r = tensor.insert %x into %s[%c0] : tensor<2xf32>
  %old = tensor.extract %t[%c0] : tensor<2xf32>
  return %r, %old : tensor<2xf32>, f32
}

// -----

// results_share_a_buffer: Upstream writes to the first result in place, which changes the second.
// CHECK-LABEL: @results_share_a_buffer
// COPIES: memref.copy
func.func private @twice(%x: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %t = tensor.splat %x : tensor<2xf32>
  return %t, %t : tensor<2xf32>, tensor<2xf32>
}
func.func @results_share_a_buffer(%x: f32, %y: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %a, %b = call @twice(%x) : (f32) -> (tensor<2xf32>, tensor<2xf32>)
  %r = tensor.insert %y into %a[%c0] : tensor<2xf32>
  return %r, %b : tensor<2xf32>, tensor<2xf32>
}

// -----

// result_is_a_constant: Upstream writes to the constant in place.
// CHECK-LABEL: @result_is_a_constant
// COPIES: memref.copy
func.func private @ones() -> tensor<2xf32> {
  %t = arith.constant dense<1.0> : tensor<2xf32>
  return %t : tensor<2xf32>
}
func.func @result_is_a_constant(%x: f32) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %t = call @ones() : () -> tensor<2xf32>
  %r = tensor.insert %x into %t[%c0] : tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

// one_scratch_for_two: Upstream passes one buffer for both arguments, so that the second fill overwrites the first.
// CHECK-LABEL: @one_scratch_for_two
// COPIES: memref.alloc
// COPIES: memref.alloc
func.func private @first(%a: tensor<2xf32>, %b: tensor<2xf32>, %x: f32, %y: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %f = linalg.fill ins(%x : f32) outs(%a : tensor<2xf32>) -> tensor<2xf32>
  %g = linalg.fill ins(%y : f32) outs(%b : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.extract %f[%c0] : tensor<2xf32>
  return %r : f32
}
func.func @one_scratch_for_two(%x: f32, %y: f32) -> f32 {
  %e = tensor.empty() : tensor<2xf32>
  %r = call @first(%e, %e, %x, %y) : (tensor<2xf32>, tensor<2xf32>, f32, f32) -> f32
  return %r : f32
}

// -----

// write_in_a_later_block: Upstream writes to the argument in place, before its old value is read.
// CHECK-LABEL: @write_in_a_later_block
// COPIES: memref.copy
func.func @write_in_a_later_block(%t: tensor<2xf32>, %x: f32) -> (tensor<2xf32>, f32) {
  %c0 = arith.constant 0 : index
  cf.br ^next
^next:
  %r = tensor.insert %x into %t[%c0] : tensor<2xf32>
  %old = tensor.extract %t[%c0] : tensor<2xf32>
  return %r, %old : tensor<2xf32>, f32
}

// -----

// affine_loop_repeats: Upstream takes the body to run once, so that the second turn reads what the first has written.
// CHECK-LABEL: @affine_loop_repeats
// COPIES: affine.for
// COPIES: memref.copy
func.func @affine_loop_repeats(%t: tensor<2xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %r = affine.for %i = 0 to 2 iter_args(%last = %x) -> f32 {
    %old = tensor.extract %t[%c0] : tensor<2xf32>
    %u = tensor.insert %x into %t[%c0] : tensor<2xf32>
    affine.yield %old : f32
  }
  return %r : f32
}

// -----

// loop_yields_one_buffer_twice: Upstream carries one buffer for both, so that the next turn changes %q by writing to
// %p.
// CHECK-LABEL: @loop_yields_one_buffer_twice
// COPIES: memref.copy
// COPIES: scf.yield
func.func @loop_yields_one_buffer_twice(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%p = %a, %q = %b) -> (tensor<2xf32>, tensor<2xf32>) {
    %e = tensor.empty() : tensor<2xf32>
    %d = linalg.add ins(%p, %p : tensor<2xf32>, tensor<2xf32>) outs(%p : tensor<2xf32>) -> tensor<2xf32>
    %s = linalg.add ins(%d, %q : tensor<2xf32>, tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
    scf.yield %s, %s : tensor<2xf32>, tensor<2xf32>
  }
  return %r#0 : tensor<2xf32>
}

// -----

// while_yields_an_outer_tensor: Upstream yields the buffer of %b, which the next turn overwrites.
// CHECK-LABEL: @while_yields_an_outer_tensor
// COPIES: } do {
// COPIES: memref.copy
func.func @while_yields_an_outer_tensor(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  %false = arith.constant false
  %true = arith.constant true
  %r = scf.while (%p = %a, %again = %true) : (tensor<2xf32>, i1) -> tensor<2xf32> {
    %d = linalg.add ins(%p, %p : tensor<2xf32>, tensor<2xf32>) outs(%p : tensor<2xf32>) -> tensor<2xf32>
    scf.condition(%again) %d : tensor<2xf32>
  } do {
  ^bb0(%q: tensor<2xf32>):
    scf.yield %b, %false : tensor<2xf32>, i1
  }
  return %b : tensor<2xf32>
}

// -----

// threads_swap: Upstream does the first insertion in place, over the source of the second.
// CHECK-LABEL: @threads_swap
// COPIES: scf.forall
// COPIES: memref.alloc
func.func @threads_swap(%a: tensor<2xf32>, %b: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %r:2 = scf.forall (%i) in (2) shared_outs(%p = %a, %q = %b) -> (tensor<2xf32>, tensor<2xf32>) {
    %x = tensor.extract_slice %p[%i] [1] [1] : tensor<2xf32> to tensor<1xf32>
    %y = tensor.extract_slice %q[%i] [1] [1] : tensor<2xf32> to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %q[%i] [1] [1] : tensor<1xf32> into tensor<2xf32>
      tensor.parallel_insert_slice %y into %p[%i] [1] [1] : tensor<1xf32> into tensor<2xf32>
    }
  }
  return %r#0, %r#1 : tensor<2xf32>, tensor<2xf32>
}

// -----

// thread_writes_beside_its_part: Upstream fills the shared output in place, though only one element is inserted.
// CHECK-LABEL: @thread_writes_beside_its_part
// COPIES: memref.alloc
func.func @thread_writes_beside_its_part(%t: tensor<2xf32>, %x: f32) -> tensor<2xf32> {
  %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<2xf32> {
    %f = linalg.fill ins(%x : f32) outs(%o : tensor<2xf32>) -> tensor<2xf32>
    %s = tensor.extract_slice %f[0] [1] [1] : tensor<2xf32> to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[0] [1] [1] : tensor<1xf32> into tensor<2xf32>
    }
  }
  return %r : tensor<2xf32>
}

// -----

// old_state: Upstream returns the global's own buffer, which by then has the new contents.
// CHECK-LABEL: @old_state
// COPIES: %[[OLD:.*]] = memref.alloc
// COPIES: return %[[OLD]]
ml_program.global private mutable @state(dense<1.0> : tensor<2xf32>) : tensor<2xf32>
func.func @old_state(%t: tensor<2xf32>) -> tensor<2xf32> {
  %old = ml_program.global_load @state : tensor<2xf32>
  ml_program.global_store @state = %t : tensor<2xf32>
  return %old : tensor<2xf32>
}

// -----

// bufferized_pad_effects: Upstream runs the region for all five elements, where the op runs it for the three new ones.
// CHECK-LABEL: @bufferized_pad_effects
// COPIES: scf.if
// COPIES: } else {
// COPIES-NEXT: memref.load %arg1[]
func.func @bufferized_pad_effects(%t: tensor<2xi32>, %count: memref<i32>) -> tensor<5xi32> {
  %one = arith.constant 1 : i32
  %r = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    %old = memref.load %count[] : memref<i32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %count[] : memref<i32>
    tensor.yield %new : i32
  } : tensor<2xi32> to tensor<5xi32>
  return %r : tensor<5xi32>
}

// -----

// call_result_sizes: The callee's result loses its cast, and with it the size 4. Upstream hands it to users that count
// on that size.
// CHECK-LABEL: @call_result_sizes
// COPIES: call @sized
// COPIES-NEXT: memref.cast {{.*}} to memref<4xf32,
!v = tensor<4xf32>
!d = tensor<?xf32>
func.func private @sized(%t: !d) -> !v {
  %r = tensor.cast %t : !d to !v
  return %r : !v
}
func.func @call_result_sizes(%t: !v) -> !v {
  %open = tensor.cast %t : !v to !d
  %r = call @sized(%open) : (!d) -> !v
  %slice = tensor.extract_slice %r[0] [2] [2] : !v to tensor<2xf32>
  %s = tensor.insert_slice %slice into %t[1] [2] [1] : tensor<2xf32> into !v
  return %s : !v
}

// -----

// result_overlaps_argument: The callee joins both buffers and returns %a. Upstream takes the result to be all of %b
// too, and adds in place.
// CHECK-LABEL: @result_overlaps_argument
// COPIES: memref.alloc
!v = tensor<4xf32>
func.func private @second(%b: !v, %a: !v, %p: i1) -> !v {
  %either = arith.select %p, %a, %b : !v
  return %a : !v
}
func.func @result_overlaps_argument(%a: !v, %b: !v, %p: i1) -> !v {
  %same = call @second(%b, %a, %p) : (!v, !v, i1) -> !v
  %r = linalg.add ins(%same, %b : !v, !v) outs(%b : !v) -> !v
  return %r : !v
}

// -----

// unanalysed_call: Upstream crashes on a call in a function that it does not analyse.
// CHECK-LABEL: @unanalysed_call
// UNANALYSED: memref.copy
// UNANALYSED: call @callee
!v = tensor<4xf32>
func.func private @callee(%t: !v, %x: f32, %i: index) -> !v {
  %r = tensor.insert %x into %t[%i] : !v
  return %r : !v
}
func.func @unanalysed_call(%t: !v, %x: f32, %i: index) -> !v {
  %r = call @callee(%t, %x, %i) : (!v, f32, index) -> !v
  return %r : !v
}

// -----

// empty_last_part: Upstream views the last part at the very end of the result, which its verifier refuses.
// CHECK-LABEL: @empty_last_part
// CHECK: memref.subview %{{.*}}[%c3{{.*}}] [0] [1] : memref<3xf32> to memref<0xf32, strided<[1], offset: ?>>
func.func @empty_last_part(%a: tensor<3xf32>, %b: tensor<0xf32>) -> tensor<3xf32> {
  %r = tensor.concat dim(0) %a, %b : (tensor<3xf32>, tensor<0xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
