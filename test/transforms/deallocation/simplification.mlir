// RUN: pyopt %s --buffer-deallocation-simplification | FileCheck %s
// RUN: pyopt %s --bufferization-lower-deallocations | FileCheck %s --check-prefix=LOWERED

// CHECK-LABEL: @distinct
// CHECK: bufferization.dealloc (%alloc : memref<f32>) if (%arg1)
// CHECK-NEXT: return %alloc_0, %arg2
// LOWERED-LABEL: @distinct
// LOWERED: call @dealloc_helper_0
func.func @distinct(%x: f32, %p: i1, %q: i1) -> (memref<f32>, i1) {
  %a = memref.alloc() : memref<f32>
  %b = memref.alloc() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  memref.copy %a, %b : memref<f32> to memref<f32>
  %owned = bufferization.dealloc (%a, %b : memref<f32>, memref<f32>) if (%p, %q) retain (%b : memref<f32>)
  return %b, %owned : memref<f32>, i1
}

// Two arguments may be one buffer.
// CHECK-LABEL: @dealloc_helper
// CHECK-NEXT: bufferization.dealloc (%arg0 : memref<f32>) if (%arg2) retain (%arg1 : memref<f32>)
// LOWERED-LABEL: func.func @dealloc_helper(
// LOWERED: arith.cmpi ne, %intptr, %intptr_0
// LOWERED: func.func private @dealloc_helper_0
func.func @dealloc_helper(%a: memref<f32>, %b: memref<f32>, %p: i1) -> i1 {
  %owned = bufferization.dealloc (%a : memref<f32>) if (%p) retain (%b : memref<f32>)
  return %owned : i1
}
