// RUN: pyopt %s --load-pass-plugin=%S/../../examples/plugins/outline_gelu.py --outline-gelu | FileCheck %s

#row = affine_map<(i) -> (i)>
#one = {indexing_maps = [#row, #row], iterator_types = ["parallel"]}
#two = {indexing_maps = [#row, #row, #row], iterator_types = ["parallel"]}

//       CHECK: func.func private @gelu_8_f32(tensor<8xf32>) -> tensor<8xf32>
// CHECK-LABEL: func.func @spread_over_two_ops
//       CHECK:   %[[Y:.+]] = call @gelu_8_f32(%arg0)
//       CHECK:   %[[OTHER:.+]] = linalg.generic
//       CHECK:   return %[[Y]], %[[OTHER]]
func.func @spread_over_two_ops(%x: tensor<8xf32>, %other: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %gate = linalg.generic #one ins(%x : tensor<8xf32>) outs(%other : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %root = arith.constant 1.41421354 : f32
    %one = arith.constant 1.0 : f32
    %half = arith.constant 0.5 : f32
    %scaled = arith.divf %in, %root : f32
    %erf = math.erf %scaled : f32
    %shifted = arith.addf %one, %erf : f32
    %halved = arith.mulf %half, %shifted : f32
    linalg.yield %halved : f32
  } -> tensor<8xf32>
  %gelu = linalg.generic #two ins(%gate, %x : tensor<8xf32>, tensor<8xf32>) outs(%other : tensor<8xf32>) {
  ^bb0(%g: f32, %in: f32, %out: f32):
    %product = arith.mulf %g, %in : f32
    linalg.yield %product : f32
  } -> tensor<8xf32>
  %gates_another = linalg.generic #two ins(%gate, %other : tensor<8xf32>, tensor<8xf32>) outs(%x : tensor<8xf32>) {
  ^bb0(%g: f32, %in: f32, %out: f32):
    %product = arith.mulf %g, %in : f32
    linalg.yield %product : f32
  } -> tensor<8xf32>
  return %gelu, %gates_another : tensor<8xf32>, tensor<8xf32>
}
