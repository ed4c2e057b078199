// RUN: pyopt %s --fold-memref-alias-ops --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @element
// CHECK-NOT: _shape
// CHECK-NOT: subview
// CHECK: memref.load %arg0[%c3, %c2]
func.func @element(%a: memref<4x6xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %flat = memref.collapse_shape %a [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %grid = memref.expand_shape %flat [[0, 1]] output_shape [3, 8] : memref<24xf32> into memref<3x8xf32>
  %row = memref.subview %grid[2, 1] [1, 2] [1, 3] : memref<3x8xf32> to memref<2xf32, strided<[3], offset: 17>>
  %x = memref.load %row[%c1] : memref<2xf32, strided<[3], offset: 17>>
  return %x : f32
}

// CHECK-LABEL: @window_of_window
// CHECK-NEXT: memref.subview %arg0[2, 3] [1, 2] [1, 1]
// CHECK-NEXT: return
func.func @window_of_window(%a: memref<4x6xf32>) -> memref<2xf32, strided<[1], offset: 15>> {
  %row = memref.subview %a[2, 1] [1, 5] [1, 1] : memref<4x6xf32> to memref<5xf32, strided<[1], offset: 13>>
  %pair = memref.subview %row[2] [2] [1] : memref<5xf32, strided<[1], offset: 13>> to memref<2xf32, strided<[1], offset: 15>>
  return %pair : memref<2xf32, strided<[1], offset: 15>>
}

// One row of every other row is a row of the source, but two are not adjacent there.
// CHECK-LABEL: @every_other_row
// CHECK: vector.load %arg0[%c2, %c0]
// CHECK: vector.load %subview
func.func @every_other_row(%a: memref<6x4xf32>) -> (vector<4xf32>, vector<2x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %even = memref.subview %a[0, 0] [3, 4] [2, 1] : memref<6x4xf32> to memref<3x4xf32, strided<[8, 1]>>
  %one = vector.load %even[%c1, %c0] : memref<3x4xf32, strided<[8, 1]>>, vector<4xf32>
  %two = vector.load %even[%c1, %c0] : memref<3x4xf32, strided<[8, 1]>>, vector<2x4xf32>
  return %one, %two : vector<4xf32>, vector<2x4xf32>
}

// Past the end of a row of the view there is padding, where the source has the next row.
// CHECK-LABEL: @reads_of_an_expansion
// CHECK: vector.transfer_read %arg0[%c2]
// CHECK: vector.transfer_read %expand_shape
func.func @reads_of_an_expansion(%a: memref<8xf32>, %pad: f32) -> (vector<2xf32>, vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %grid = memref.expand_shape %a [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  %inside = vector.transfer_read %grid[%c0, %c2], %pad {in_bounds = [true]} : memref<2x4xf32>, vector<2xf32>
  %padded = vector.transfer_read %grid[%c0, %c2], %pad : memref<2x4xf32>, vector<4xf32>
  return %inside, %padded : vector<2xf32>, vector<4xf32>
}

// CHECK-LABEL: @masked_transfer
// CHECK: vector.mask %arg2 { vector.transfer_write %arg1, %arg0[%c1, %c2]
func.func @masked_transfer(%a: memref<4x6xf32>, %v: vector<2xf32>, %m: vector<2xi1>) {
  %c0 = arith.constant 0 : index
  %column = memref.subview %a[1, 2] [3, 1] [1, 1] : memref<4x6xf32> to memref<3xf32, strided<[6], offset: 8>>
  vector.mask %m {
    vector.transfer_write %v, %column[%c0] {in_bounds = [true]} : vector<2xf32>, memref<3xf32, strided<[6], offset: 8>>
  } : vector<2xi1>
  return
}

// CHECK-LABEL: @empty
// CHECK: memref.store %arg1, %collapse_shape
func.func @empty(%a: memref<0x2xf32>, %x: f32) -> f32 {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<0x2xf32> into memref<0xf32>
  affine.for %i = 0 to 0 {
    memref.store %x, %flat[%i] : memref<0xf32>
  }
  return %x : f32
}

// The strides do not tell which unit axis went, but the shape does.
// CHECK-LABEL: @which_unit_axis
// CHECK: memref.load %arg0[%c0, %c2, %c0]
func.func @which_unit_axis(%a: memref<1x3x1xf32, strided<[?, ?, ?], offset: ?>>) -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %row = memref.subview %a[0, 0, 0] [1, 3, 1] [1, 1, 1]
    : memref<1x3x1xf32, strided<[?, ?, ?], offset: ?>> to memref<1x3xf32, strided<[?, ?], offset: ?>>
  %x = memref.load %row[%c0, %c2] : memref<1x3xf32, strided<[?, ?], offset: ?>>
  return %x : f32
}
