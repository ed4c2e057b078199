// pyopt --cse
func.func @f(%x: f32, %y: f32) -> f32 {
  %a = arith.mulf %x, %y : f32
  %b = arith.mulf %y, %x : f32
  %r = arith.addf %a, %b : f32
  return %r : f32
}
