// RUN: pyopt %s --buffer-loop-hoisting | FileCheck %s
// RUN: pyopt %s --transform-interpreter | FileCheck %s

module attributes {transform.with_named_sequence} {
  // The second allocation's size changes with the outer loop.
  // CHECK-LABEL: @as_far_as_its_size_allows
  // CHECK-NEXT: memref.alloc()
  // CHECK-NEXT: scf.for
  // CHECK-NEXT: memref.alloca(%arg2)
  // CHECK-NEXT: scf.for
  func.func @as_far_as_its_size_allows(%n: index, %step: index) {
    scf.for %i = %step to %n step %step {
      scf.for %j = %step to %n step %step {
        %fixed = memref.alloc() : memref<4xf32>
        %growing = memref.alloca(%i) : memref<?xf32>
      }
    }
    return
  }

  // CHECK-LABEL: @yielded_freed_conditional_or_parallel
  // CHECK-NEXT: scf.for
  // CHECK-NEXT: memref.alloc
  // CHECK-NEXT: memref.alloc
  // CHECK: scf.if
  // CHECK-NEXT: memref.alloc
  // CHECK: scf.forall
  // CHECK-NEXT: memref.alloc
  func.func @yielded_freed_conditional_or_parallel(%a: memref<f32>, %n: index, %p: i1) {
    %r = scf.for %i = %n to %n step %n iter_args(%old = %a) -> memref<f32> {
      %yielded = memref.alloc() : memref<f32>
      %freed = memref.alloc() : memref<f32>
      memref.dealloc %freed : memref<f32>
      scf.if %p {
        %conditional = memref.alloc() : memref<f32>
      }
      scf.forall (%j) in (%n) {
        %private = memref.alloc() : memref<f32>
      }
      scf.yield %yielded : memref<f32>
    }
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.bufferization.buffer_loop_hoisting %root : !transform.any_op
    transform.yield
  }
}
