// pyopt --drop-equivalent-buffer-results
func.func private @clear(%m: memref<4xf32>, %zero: f32) -> memref<4xf32> {
  linalg.fill ins(%zero : f32) outs(%m : memref<4xf32>)
  return %m : memref<4xf32>
}
