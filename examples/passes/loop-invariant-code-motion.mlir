// pyopt --loop-invariant-code-motion
func.func @f(%x: f32, %out: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %e = math.exp %x : f32
    affine.store %e, %out[%i] : memref<8xf32>
  }
  return
}
