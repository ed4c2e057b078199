// pyopt --scf-forall-to-parallel
func.func @f(%m: memref<2x3xf32>, %x: f32) {
  scf.forall (%i, %j) in (2, 3) {
    memref.store %x, %m[%i, %j] : memref<2x3xf32>
  }
  return
}
