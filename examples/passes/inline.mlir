// pyopt --inline
func.func private @square(%x: f32) -> f32 {
  %r = arith.mulf %x, %x : f32
  return %r : f32
}
func.func @f(%x: f32) -> f32 {
  %r = call @square(%x) : (f32) -> f32
  return %r : f32
}
