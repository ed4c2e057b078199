// pyopt --scf-for-loop-peeling
func.func private @tile(index)
func.func @f() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  scf.for %i = %c0 to %c10 step %c4 {
    %size = affine.min affine_map<(i) -> (4, 10 - i)>(%i)
    func.call @tile(%size) : (index) -> ()
  }
  return
}
