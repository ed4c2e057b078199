// pyopt --reify-result-shapes
func.func @f(%x: tensor<?xf32>, %n: index, %zero: f32) -> tensor<?xf32> {
  %rest = affine.apply affine_map<(n) -> (16 - n)>(%n)
  %head = tensor.extract_slice %x[0] [%n] [1] : tensor<?xf32> to tensor<?xf32>
  %r = tensor.pad %head low[0] high[%rest] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %r : tensor<?xf32>
}
