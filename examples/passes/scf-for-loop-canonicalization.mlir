// pyopt --scf-for-loop-canonicalization
func.func @f(%sizes: memref<12xindex>) {
  scf.forall (%i) = (0) to (12) step (4) {
    %size = affine.min affine_map<(i) -> (12 - i, 4)>(%i)
    memref.store %size, %sizes[%i] : memref<12xindex>
  }
  return
}
