// pyopt --lower-affine
func.func @f(%a: memref<16xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %a[%i * 2 + 1] : memref<16xf32>
  }
  return
}
