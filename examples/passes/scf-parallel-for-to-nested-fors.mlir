// pyopt --scf-parallel-for-to-nested-fors
func.func @f(%m: memref<?x?xf32>, %x: f32, %start: index, %n: index, %step: index) {
  scf.parallel (%i, %j) = (%start, %start) to (%n, %n) step (%step, %step) {
    memref.store %x, %m[%i, %j] : memref<?x?xf32>
  }
  return
}
