// pyopt --buffer-loop-hoisting
func.func @f(%a: memref<4xf32>) {
  affine.for %i = 0 to 10 {
    %scratch = memref.alloc() : memref<4xf32>
    linalg.exp ins(%a : memref<4xf32>) outs(%scratch : memref<4xf32>)
    linalg.negf ins(%scratch : memref<4xf32>) outs(%a : memref<4xf32>)
  }
  return
}
