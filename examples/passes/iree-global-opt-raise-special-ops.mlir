// pyopt --iree-global-opt-raise-special-ops
#id = affine_map<(i, j) -> (i, j)>
util.func @mixed_precision(%a: tensor<2x3xf32>, %b: tensor<3x4xf16>, %c: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %empty = tensor.empty() : tensor<3x4xf32>
  %wide = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%b : tensor<3x4xf16>) outs(%empty : tensor<3x4xf32>) {
  ^bb0(%in: f16, %out: f32):
    %extended = arith.extf %in : f16 to f32
    linalg.yield %extended : f32
  } -> tensor<3x4xf32>
  %product = linalg.matmul ins(%a, %wide : tensor<2x3xf32>, tensor<3x4xf32>) outs(%c : tensor<2x4xf32>) -> tensor<2x4xf32>
  util.return %product : tensor<2x4xf32>
}
