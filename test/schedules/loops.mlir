// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: func @to_size
// CHECK-NOT: {{affine.min|scf.if}}
// CHECK-LABEL: func @static
// CHECK-NOT: {{affine.min|scf.if}}
// CHECK: return
func.func @to_size(%t: tensor<?xf32>, %seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
func.func @static(%seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %r = scf.for %i = %c0 to %c10 step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%c10]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %main, %rest = transform.loop.peel %loops : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// With a bound of -1, the remainder would run from -4.
// CHECK-LABEL: func @may_be_negative
// CHECK-COUNT-2: scf.for
// CHECK-NEXT: scf.if
func.func @may_be_negative(%small: i4, %seed: index) -> index {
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
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %main, %rest = transform.loop.peel %loops : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// An empty tensor has no first iteration.
// CHECK-LABEL: func @to_size
// CHECK: scf.for
// CHECK-NEXT: scf.if
// CHECK-LABEL: func @static
// CHECK-NOT: scf.if
// CHECK: return
func.func @to_size(%t: tensor<?xf32>, %seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
func.func @static(%seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %r = scf.for %i = %c0 to %c10 step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%c10]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %main, %rest = transform.loop.peel %loops {peel_front = true} : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @divisible(%seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %c4 step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%c4]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    // expected-error @below {{failed to peel the last iteration}}
    %main, %rest = transform.loop.peel %loops : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @to_size
// CHECK-NOT: arith.maxsi
// CHECK-COUNT-3: affine.min
// CHECK-LABEL: func @static
// CHECK-NOT: scf.for
// CHECK-LABEL: func @may_be_negative
// CHECK: arith.maxsi
func.func @to_size(%t: tensor<?xf32>, %seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
func.func @static(%seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %r = scf.for %i = %c0 to %c10 step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%c10]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
func.func @may_be_negative(%small: i4, %seed: index) -> index {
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
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loops {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @body(
// CHECK: scf.for
// CHECK-LABEL: func @to_size
// CHECK: call @body
func.func @to_size(%t: tensor<?xf32>, %seed: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%total = %seed) -> index {
    %size = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%n]
    %next = affine.apply affine_map<(total, size) -> (total * 3 + size + 1)>(%total, %size)
    scf.yield %next : index
  }
  return %r : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    %function, %call = transform.loop.outline %loops {func_name = "body"} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @pair
// CHECK: scf.for
// CHECK-NOT: scf.for %
// CHECK: return
func.func @pair(%m: memref<4xf32>, %out: memref<4xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    memref.store %x, %m[%i] : memref<4xf32>
  }
  scf.for %i = %c0 to %c4 step %c1 {
    %j = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %y = memref.load %m[%i] : memref<4xf32>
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

func.func @pair(%m: memref<4xf32>, %out: memref<4xf32>, %x: f32) {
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

// CHECK-LABEL: func @apart
// CHECK: tensor.extract_slice
// CHECK-NEXT: scf.for
// CHECK: }
// CHECK-NEXT: tensor.insert_slice
// CHECK-LABEL: func @overlapping
// CHECK-NOT: tensor.extract_slice
// CHECK: scf.for
func.func @apart(%t: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%all = %t) -> tensor<8xf32> {
    %a = tensor.extract_slice %all[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %b = tensor.extract_slice %all[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %sum = arith.addf %a, %b : tensor<4xf32>
    %next = tensor.insert_slice %sum into %all[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}
func.func @overlapping(%t: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%all = %t) -> tensor<8xf32> {
    %a = tensor.extract_slice %all[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %b = tensor.extract_slice %all[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %sum = arith.addf %a, %b : tensor<4xf32>
    %next = tensor.insert_slice %sum into %all[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.hoist_loop_invariant_subsets %loops : !transform.any_op
    transform.apply_licm to %loops : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @grid
// CHECK-NOT: scf.{{parallel|forall}}
// CHECK-COUNT-1: scf.for
// CHECK-NEXT: memref.store
func.func @grid(%m: memref<1x3xindex>) {
  scf.forall (%i, %j) in (1, 3) {
    memref.store %j, %m[%i, %j] : memref<1x3xindex>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %grid = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %parallel = transform.loop.forall_to_parallel %grid : (!transform.any_op) -> !transform.any_op
    %outer = transform.loop.parallel_for_to_nested_fors %parallel : (!transform.any_op) -> !transform.any_op
    transform.loop.promote_if_one_iteration %outer : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @assumed
// CHECK-NEXT: arith.constant false
// CHECK-NEXT: return %arg1
func.func @assumed(%a: f32, %b: f32) -> f32 {
  %never = arith.constant false
  %r = scf.if %never -> f32 {
    scf.yield %a : f32
  } else {
    scf.yield %b : f32
  }
  return %r : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %if = transform.structured.match ops{["scf.if"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.scf.take_assumed_branch %if take_else_branch : (!transform.any_op) -> ()
    transform.yield
  }
}

// -----

// CHECK-LABEL: @coalesced
// CHECK: scf.for
// CHECK-NEXT: affine.delinearize_index %{{.*}} into (4, 3)
// CHECK-NOT: scf.for
// CHECK: return
func.func @coalesced(%m: memref<4x6xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c1 to %c6 step %c2 {
      %x = arith.muli %i, %j : index
      memref.store %x, %m[%i, %j] : memref<4x6xindex>
    }
  } {outer}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.loop.coalesce %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @triangle(%m: memref<4x6xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %i to %c6 step %c2 {
      %x = arith.muli %i, %j : index
      memref.store %x, %m[%i, %j] : memref<4x6xindex>
    }
  } {outer}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to coalesce}}
    %loop = transform.loop.coalesce %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @jammed
// CHECK: scf.for
// CHECK: scf.for {{.*}} -> (index, index)
// CHECK-COUNT-2: memref.load
// CHECK: scf.yield
// CHECK-COUNT-2: memref.store
func.func @jammed(%m: memref<4x6xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %sum = scf.for %j = %c0 to %c6 step %c1 iter_args(%total = %i) -> index {
      %x = memref.load %m[%i, %j] : memref<4x6xindex>
      %next = arith.addi %total, %x : index
      scf.yield %next : index
    }
    memref.store %sum, %m[%i, %c0] : memref<4x6xindex>
  } {outer}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {outer} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll_and_jam %op {factor = 2} : !transform.any_op
    transform.yield
  }
}
