// pyopt --symbol-dce
func.func private @unused(f32) -> f32
func.func private @used(f32) -> f32
func.func @f(%x: f32) -> f32 {
  %r = call @used(%x) : (f32) -> f32
  return %r : f32
}
