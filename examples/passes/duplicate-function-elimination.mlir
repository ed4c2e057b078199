// pyopt --duplicate-function-elimination
func.func private @gate(%x: f32) -> f32 {
  %r = math.tanh %x : f32
  return %r : f32
}
func.func private @gate_0(%x: f32) -> f32 {
  %r = math.tanh %x : f32
  return %r : f32
}
func.func @f(%x: f32) -> f32 {
  %r = call @gate_0(%x) : (f32) -> f32
  return %r : f32
}
