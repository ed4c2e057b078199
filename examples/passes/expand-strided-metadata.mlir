// pyopt --expand-strided-metadata
func.func @f(%a: memref<4x8xf32>, %i: index) -> memref<8xf32, strided<[1], offset: ?>> {
  %row = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  return %row : memref<8xf32, strided<[1], offset: ?>>
}
