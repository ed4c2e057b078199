// pyopt --bufferization-lower-deallocations
func.func @f(%a: memref<4xf32>, %kept: memref<4xf32>, %p: i1) -> i1 {
  %owned = bufferization.dealloc (%a : memref<4xf32>) if (%p) retain (%kept : memref<4xf32>)
  return %owned : i1
}
