// RUN: pyopt %s | FileCheck %s

// Upstream prints these two through aliases, though to pyopt they are only text.
// CHECK: #extern = #ml_program.extern : tensor<4xi32>
// CHECK: #sparse = #sparse_tensor.encoding<{ map = (d0) -> (d0 : compressed) }>
// CHECK: @weights(#extern)
// CHECK: tensor<4xf32, #sparse>
ml_program.global private @weights(#ml_program.extern : tensor<4xi32>) : tensor<4xi32>
func.func private @f(tensor<4xf32, #sparse_tensor.encoding<{ map = (d0) -> (d0 : compressed) }>>)
