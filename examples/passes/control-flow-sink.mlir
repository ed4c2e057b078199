// pyopt --control-flow-sink
func.func @f(%p: i1, %x: f32) -> f32 {
  %e = math.exp %x : f32
  %r = scf.if %p -> f32 {
    scf.yield %e : f32
  } else {
    scf.yield %x : f32
  }
  return %r : f32
}
