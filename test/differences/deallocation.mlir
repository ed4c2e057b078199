// RUN: pyopt %s --split-input-file --ownership-based-buffer-deallocation --verify-semantics | FileCheck %s --check-prefixes=CHECK,FREE

// result_in_later_block: Upstream crashes on a result that the next block still loads from.
// CHECK-LABEL: @result_in_later_block
// FREE: bufferization.dealloc {{.*}} retain (%{{.*}} : memref<f32>)
// FREE: cf.br
func.func @result_in_later_block(%given: memref<f32>, %fresh: i1, %x: f32) -> f32 {
  %m = scf.if %fresh -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    memref.store %x, %new[] : memref<f32>
    scf.yield %new : memref<f32>
  } else {
    scf.yield %given : memref<f32>
  }
  cf.br ^later
^later:
  %r = memref.load %m[] : memref<f32>
  return %r : f32
}
