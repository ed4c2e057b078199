// pyopt --iree-dispatch-creation-bubble-up-expand-shapes
#i = affine_map<(i) -> (i)>
#flat = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
func.func @above_elementwise(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %e_init = tensor.empty() : tensor<6xf32>
  %e = linalg.generic #flat ins(%x : tensor<6xf32>) outs(%e_init : tensor<6xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %e [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
