// pyopt --strip-debuginfo --mlir-print-debuginfo
func.func @f(%x: f32) -> f32 {
  %r = math.exp %x : f32 loc("model.py":12:8)
  return %r : f32
}
