// pyopt --buffer-deallocation-pipeline
func.func @f(%a: memref<4xf32>) -> memref<4xf32> {
  %scratch = memref.alloc() : memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  linalg.exp ins(%a : memref<4xf32>) outs(%scratch : memref<4xf32>)
  linalg.negf ins(%scratch : memref<4xf32>) outs(%result : memref<4xf32>)
  return %result : memref<4xf32>
}
