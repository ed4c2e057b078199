// pyopt --empty-tensor-to-alloc-tensor
func.func @f(%n: index) -> tensor<?xf32> {
  %empty = tensor.empty(%n) : tensor<?xf32>
  return %empty : tensor<?xf32>
}
