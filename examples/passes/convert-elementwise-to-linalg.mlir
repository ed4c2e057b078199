// pyopt --convert-elementwise-to-linalg
func.func @exceeds(%x: tensor<?x4xf32>, %limit: tensor<?x4xf32>) -> tensor<?x4xi1> {
  %size = math.absf %x : tensor<?x4xf32>
  %over = arith.cmpf ogt, %size, %limit : tensor<?x4xf32>
  return %over : tensor<?x4xi1>
}
