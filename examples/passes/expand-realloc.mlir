// pyopt --expand-realloc
func.func @f(%a: memref<4xf32>, %n: index) -> memref<?xf32> {
  %resized = memref.realloc %a(%n) : memref<4xf32> to memref<?xf32>
  return %resized : memref<?xf32>
}
