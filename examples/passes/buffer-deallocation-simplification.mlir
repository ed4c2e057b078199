// pyopt --buffer-deallocation-simplification
func.func @f(%x: f32, %p: i1) -> (memref<f32>, i1) {
  %scratch = memref.alloc() : memref<f32>
  %result = memref.alloc() : memref<f32>
  memref.store %x, %scratch[] : memref<f32>
  memref.copy %scratch, %result : memref<f32> to memref<f32>
  %owned = bufferization.dealloc (%scratch, %result : memref<f32>, memref<f32>) if (%p, %p) retain (%result : memref<f32>)
  return %result, %owned : memref<f32>, i1
}
