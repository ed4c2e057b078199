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

// -----

// masked_access: Upstream puts the buffer's ownership inside the mask, which may hold only one op.
// CHECK-LABEL: @masked_access
// FREE: vector.mask %{{.*}} { vector.transfer_write
// FREE: bufferization.dealloc
func.func @masked_access(%v: vector<4xf32>, %lanes: vector<4xi1>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xf32>
  memref.store %x, %m[%c0] : memref<4xf32>
  vector.mask %lanes { vector.transfer_write %v, %m[%c0] : vector<4xf32>, memref<4xf32> } : vector<4xi1>
  %first = memref.load %m[%c0] : memref<4xf32>
  return %first : f32
}
