// pyopt --test-linalg-data-layout-propagation
#same = affine_map<(i) -> (i)>
func.func @negate(%tiles: tensor<2x4xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %x = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %empty : tensor<2x4xf32> -> tensor<8xf32>
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%x : tensor<8xf32>) outs(%empty : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %negated = arith.negf %in : f32
    linalg.yield %negated : f32
  } -> tensor<8xf32>
  return %r : tensor<8xf32>
}
