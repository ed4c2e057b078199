// pyopt --remove-dead-values
func.func private @both(%x: f32, %y: f32) -> (f32, f32) {
  %a = math.exp %x : f32
  %b = math.log %y : f32
  return %a, %b : f32, f32
}
func.func @f(%x: f32, %y: f32) -> f32 {
  %r:2 = call @both(%x, %y) : (f32, f32) -> (f32, f32)
  return %r#0 : f32
}
