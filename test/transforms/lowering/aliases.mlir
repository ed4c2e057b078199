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

// Either of the last two axes could be the dropped one. Upstream keeps the one whose stride is dynamic in the source.
// CHECK-LABEL: @which_unit_axis
// CHECK: memref.load %arg0[%arg1, %{{[0-9]+}}, %c0]
!view = memref<2x1xf32, strided<[?, ?], offset: ?>>
func.func @which_unit_axis(%a: memref<?x?x?xf32>, %i: index, %j: index) -> f32 {
  %step = arith.constant 1 : index
  %part = memref.subview %a[0, 1, 0] [2, 1, 1] [1, 1, %step] : memref<?x?x?xf32> to !view
  %x = memref.load %part[%i, %j] : !view
  return %x : f32
}
