// pyopt --canonicalize
func.func @f(%x: tensor<4xi32>, %i: index) -> i32 {
  %zero = arith.constant 0 : i32
  %erased = tensor.cast %x : tensor<4xi32> to tensor<?xi32>
  %v = tensor.extract %erased[%i] : tensor<?xi32>
  %r = arith.addi %v, %zero : i32
  return %r : i32
}
