// pyopt --optimize
func.func @f(%x: tensor<4x8xf32>, %zeros: tensor<4xf32>) -> tensor<4x8xf32> {
  %t = tensor.empty() : tensor<4x8xf32>
  %exp = linalg.exp ins(%x : tensor<4x8xf32>) outs(%t : tensor<4x8xf32>) -> tensor<4x8xf32>
  %sum = linalg.reduce { arith.addf } ins(%exp : tensor<4x8xf32>) outs(%zeros : tensor<4xf32>) dimensions = [1]
  %wide = linalg.broadcast ins(%sum : tensor<4xf32>) outs(%t : tensor<4x8xf32>) dimensions = [1]
  %r = linalg.div ins(%exp, %wide : tensor<4x8xf32>, tensor<4x8xf32>) outs(%t : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}
