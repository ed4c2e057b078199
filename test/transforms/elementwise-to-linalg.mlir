// RUN: pyopt %s --convert-elementwise-to-linalg --verify-semantics | FileCheck %s

// CHECK-LABEL: @scalars_are_broadcast
//       CHECK:   tensor.empty(%dim) : tensor<?xi1>
//       CHECK:     arith.cmpf olt, %in, %in_{{.}} : f32
//       CHECK:   ins(%arg2, %arg0, %arg1 : i1, tensor<?xf32>, tensor<?xf32>) outs(%arg0 :
func.func @scalars_are_broadcast(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: i1) -> (tensor<?xi1>, tensor<?xf32>) {
  %less = arith.cmpf olt, %a, %b : tensor<?xf32>
  %chosen = arith.select %c, %a, %b : tensor<?xf32>
  return %less, %chosen : tensor<?xi1>, tensor<?xf32>
}

// CHECK-LABEL: @folds_come_first
//       CHECK:   return %arg0
func.func @folds_come_first(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = arith.negf %a : tensor<4xf32>
  %1 = arith.negf %0 : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @only_ranked_tensors
//   CHECK-NOT:   linalg
func.func @only_ranked_tensors(%x: f32, %any: tensor<*xf32>) -> (f32, tensor<*xf32>) {
  %0 = math.exp %x : f32
  %1 = math.exp %any : tensor<*xf32>
  return %0, %1 : f32, tensor<*xf32>
}
