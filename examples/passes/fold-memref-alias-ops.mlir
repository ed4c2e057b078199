// pyopt --fold-memref-alias-ops
func.func @f(%a: memref<16xf32>, %i: index) -> f32 {
  %odd = memref.subview %a[1] [8] [2] : memref<16xf32> to memref<8xf32, strided<[2], offset: 1>>
  %x = memref.load %odd[%i] : memref<8xf32, strided<[2], offset: 1>>
  return %x : f32
}
