// RUN: pyopt %s --split-input-file --verify-diagnostics --transform-interpreter --verify-semantics | FileCheck %s

// peel_first: Upstream runs the first iteration regardless, though the loop may have none.
// CHECK-LABEL: @peel_first
// CHECK: scf.for
// CHECK-NEXT: scf.if
func.func @peel_first(%n: index, %cell: memref<index>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %n step %c4 {
    memref.store %i, %cell[] : memref<index>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %first, %rest = transform.loop.peel %loop {peel_front = true} : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// peel_last: With a bound of -1, upstream's remainder runs from -4, where the loop did not run at all.
// CHECK-LABEL: @peel_last
// CHECK-COUNT-2: scf.for
// CHECK-NEXT: scf.if
func.func @peel_last(%small: i4, %seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = arith.index_cast %small : i4 to index
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %main, %rest = transform.loop.peel %loop : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// unroll_negative_range: Upstream divides a negative range as unsigned, and runs iterations that the loop did not have.
// CHECK-LABEL: @unroll_negative_range
// CHECK: arith.maxsi
func.func @unroll_negative_range(%small: i4, %seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = arith.index_cast %small : i4 to index
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loop {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

// fuse_dependent_loops: Upstream fuses them, so that the second loop reads elements that the first has yet to write.
func.func @reverse(%m: memref<4xf32>, %out: memref<4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    // expected-error @below {{fusion would reorder this access and that of 'memref.load' to the same buffer}}
    memref.store %x, %m[%i] : memref<4xf32>
  }
  scf.for %i = %c0 to %c4 step %c1 {
    %j = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %y = memref.load %m[%j] : memref<4xf32>
    memref.store %y, %out[%i] : memref<4xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    %first, %second = transform.split_handle %loops : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused = transform.loop.fuse_sibling %first into %second : (!transform.any_op, !transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// hoist_slice: Upstream takes the slice ahead of a loop that may not run, where it may be out of bounds.
// CHECK-LABEL: @hoist_slice
// CHECK: scf.for
// CHECK-NEXT: tensor.extract_slice
!v = tensor<4xf32>
!d = tensor<?xf32>
func.func @hoist_slice(%t: !d, %small: i4) -> !d {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.index_cast %small : i4 to index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%all = %t) -> !d {
    %head = tensor.extract_slice %all[0] [4] [1] : !d to !v
    %twice = arith.addf %head, %head : !v
    %next = tensor.insert_slice %twice into %all[0] [4] [1] : !v into !d
    scf.yield %next : !d
  }
  return %r : !d
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.hoist_loop_invariant_subsets %loop : !transform.any_op
    transform.yield
  }
}

// -----

// interchange_reduction: Upstream swaps the loops, though the steps of this reduction do not commute.
#ij = affine_map<(i, j) -> (i, j)>
func.func @alternating_sum(%a: tensor<2x3xf32>, %start: tensor<f32>) -> tensor<f32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [#ij, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%a : tensor<2x3xf32>) outs(%start : tensor<f32>) {
  ^bb0(%x: f32, %total: f32):
    %next = arith.subf %x, %total : f32
    linalg.yield %next : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{the reduction depends on the order of its steps}}
    %turned = transform.structured.interchange %op iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// decompose_taller_image: The image has two rows, of which one is read. Upstream builds a slice that fails to verify.
// CHECK-LABEL: @decompose_taller_image
// CHECK: tensor.extract_slice %arg0[0, 0] [1, 4] [1, 1]
// CHECK: linalg.conv_1d
func.func @decompose_taller_image(%x: tensor<2x4xf32>, %w: tensor<1x2xf32>, %y: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %r = linalg.conv_2d ins(%x, %w : tensor<2x4xf32>, tensor<1x2xf32>) outs(%y : tensor<1x3xf32>) -> tensor<1x3xf32>
  return %r : tensor<1x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_2d"]} in %root : (!transform.any_op) -> !transform.any_op
    %smaller = transform.structured.decompose %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// foreach_erased_op: The first round erases both sums. Upstream hands the second round the freed op, where pyopt's
// handle is empty.
// CHECK-LABEL: @foreach_erased_op
// CHECK-SAME: attributes {ops_in_round = 0 : i64}
func.func @foreach_erased_op(%x: i32) {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %a, %x : i32
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %sums = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.foreach %sums : !transform.any_op {
    ^bb0(%sum: !transform.any_op):
      %count = transform.num_associations %sum : (!transform.any_op) -> !transform.param<i64>
      transform.annotate %function "ops_in_round" = %count : !transform.any_op, !transform.param<i64>
      transform.apply_dce to %function : !transform.any_op
    }
    transform.yield
  }
}

// -----

// empty_tensor_of_named_op: Upstream makes the input the init and rewrites the body to match, which the op's name no
// longer describes.
// CHECK-LABEL: @empty_tensor_of_named_op
// CHECK: linalg.exp ins(%{{.*}}) outs(%arg0 :
!v = tensor<4xf32>
func.func @empty_tensor_of_named_op(%t: !v, %x: f32) -> !v {
  %e = tensor.empty() : !v
  %f = linalg.fill ins(%x : f32) outs(%e : !v) -> !v
  %r = linalg.exp ins(%f : !v) outs(%t : !v) -> !v
  return %r : !v
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.eliminate_empty_tensors %function : !transform.any_op
    transform.yield
  }
}

// -----

// allocation_with_copy: Upstream allocates the buffer and drops the copy into it.
// CHECK-LABEL: @allocation_with_copy
// CHECK: memref.alloc
// CHECK: {{materialize_in_destination %arg0|memref.copy}}
!v = tensor<4xf32>
func.func @allocation_with_copy(%t: !v) -> !v {
  %r = bufferization.alloc_tensor() copy(%t) : !v
  return %r : !v
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["bufferization.alloc_tensor"]} in %root : (!transform.any_op) -> !transform.any_op
    %buffer, %new = transform.structured.bufferize_to_allocation %op : !transform.any_op
    transform.yield
  }
}

// -----

// coalesce_negative_ranges: Upstream runs the body 4 times for %n = -2.
// CHECK-LABEL: @coalesce_negative_ranges
// CHECK-COUNT-2: affine.max
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: return
func.func @coalesce_negative_ranges(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %c0) -> index {
    %s = scf.for %j = %c0 to %n step %c1 iter_args(%y = %x) -> index {
      %next = arith.addi %y, %c1 : index
      scf.yield %next : index
    }
    scf.yield %s : index
  } {outer}
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.loop.coalesce %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// jam_dependent_iterations: Upstream lets a row read the last element of the row above before that is written.
func.func @jam_dependent_iterations(%m: memref<3x3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c1 to %c3 step %c1 {
    scf.for %j = %c0 to %c3 step %c1 {
      %above = arith.subi %i, %c1 : index
      %x = memref.load %m[%above, %c2] : memref<3x3xi32>
      memref.store %x, %m[%i, %j] : memref<3x3xi32>
    }
  } {outer}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{another iteration may write what this op touches}}
    transform.loop.unroll_and_jam %op {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

// forall_with_outputs: Upstream makes a loop that inserts nothing.
// expected-note @below {{target op}}
func.func @forall_with_outputs(%part: tensor<1xf32>, %whole: tensor<3xf32>) {
  // expected-error @below {{has shared outputs, so it cannot be lowered}}
  %r = scf.forall (%i) in (3) shared_outs(%out = %whole) -> tensor<3xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<3xf32>
    }
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{pass pipeline failed}}
    transform.apply_registered_pass "scf-forall-to-for" to %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
