// pyopt --test-linalg-greedy-fusion
func.func @halves(%x: tensor<8xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %y = linalg.exp ins(%x : tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  %z = scf.for %i = %c0 to %c8 step %c4 iter_args(%all = %out) -> tensor<8xf32> {
    %from = tensor.extract_slice %y[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %to = tensor.extract_slice %all[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %half = linalg.negf ins(%from : tensor<4xf32>) outs(%to : tensor<4xf32>) -> tensor<4xf32>
    %next = tensor.insert_slice %half into %all[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %z : tensor<8xf32>
}
