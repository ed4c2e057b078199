// pyopt --linalg-raise-packed-fields --canonicalize
#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
func.func @nibbles(%bytes: tensor<4xi8>) -> tensor<8xi8> {
  %four = arith.constant 4 : i8
  %mask = arith.constant 15 : i8
  %empty = tensor.empty() : tensor<4xi8>
  %low = linalg.generic #unary ins(%bytes : tensor<4xi8>) outs(%empty : tensor<4xi8>) {
  ^bb0(%byte: i8, %out: i8):
    %field = arith.andi %byte, %mask : i8
    linalg.yield %field : i8
  } -> tensor<4xi8>
  %high = linalg.generic #unary ins(%bytes : tensor<4xi8>) outs(%empty : tensor<4xi8>) {
  ^bb0(%byte: i8, %out: i8):
    %field = arith.shrui %byte, %four : i8
    linalg.yield %field : i8
  } -> tensor<4xi8>
  %both = tensor.concat dim(0) %low, %high : (tensor<4xi8>, tensor<4xi8>) -> tensor<8xi8>
  return %both : tensor<8xi8>
}
