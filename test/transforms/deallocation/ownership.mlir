// RUN: pyopt %s --ownership-based-buffer-deallocation --split-input-file --verify-diagnostics --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: @manual
// CHECK: cf.assert
// CHECK-NEXT: memref.dealloc
// CHECK-NEXT: return
func.func @manual() {
  %a = memref.alloc() {bufferization.manual_deallocation} : memref<f32>
  memref.dealloc %a {bufferization.manual_deallocation} : memref<f32>
  return
}

// -----

func.func @already_freed() {
  %a = memref.alloc() : memref<f32>
  // expected-error @below {{memory free side-effect on MemRef value not supported!}}
  memref.dealloc %a : memref<f32>
  return
}

// -----

func.func @unknown_op() {
  // expected-error @below {{ops with unknown memory side effects are not supported}}
  %a = "other.make"() : () -> memref<f32>
  return
}

// -----

// expected-error @below {{Only structured control-flow loops are supported.}}
func.func @cycle(%p: i1) {
  cf.br ^again
^again:
  cf.cond_br %p, ^again, ^done
^done:
  return
}
