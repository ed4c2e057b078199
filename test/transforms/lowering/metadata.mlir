// RUN: pyopt %s --expand-strided-metadata --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @window
// CHECK: memref.reinterpret_cast %base_buffer to offset: [13], sizes: [2], strides: [3]
func.func @window(%a: memref<4x6xf32>) -> memref<2xf32, strided<[3], offset: 13>> {
  %row = memref.subview %a[2, 1] [1, 2] [1, 3] : memref<4x6xf32> to memref<2xf32, strided<[3], offset: 13>>
  return %row : memref<2xf32, strided<[3], offset: 13>>
}

// CHECK-LABEL: @two_dynamic_parts
// CHECK: sizes: [%dim, %dim_0], strides: [%dim_0, 1]
func.func @two_dynamic_parts(%a: memref<?x?xf32>) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c1 : memref<?x?xf32>
  %m = memref.dim %a, %c0 : memref<?x?xf32>
  %flat = memref.collapse_shape %a [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %grid = memref.expand_shape %flat [[0, 1]] output_shape [%n, %m] : memref<?xf32> into memref<?x?xf32>
  return %grid : memref<?x?xf32>
}

// With one column, the elements are a row apart.
// CHECK-LABEL: @inner_size_may_be_one
// CHECK: arith.cmpi eq
// CHECK: %[[STRIDE:.*]] = arith.select
// CHECK: strides: [%[[STRIDE]]]
func.func @inner_size_may_be_one(%a: memref<3x4xf32>, %is_column: i1) -> memref<?xf32, strided<[?]>> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.select %is_column, %c1, %c4 : index
  %left = memref.subview %a[0, 0] [3, %n] [1, 1] : memref<3x4xf32> to memref<3x?xf32, strided<[4, 1]>>
  %flat = memref.collapse_shape %left [[0, 1]] : memref<3x?xf32, strided<[4, 1]>> into memref<?xf32, strided<[?]>>
  return %flat : memref<?xf32, strided<[?]>>
}

// CHECK-LABEL: @new_buffers
// CHECK-NOT: extract_strided_metadata %{{.*}} : memref<2x?xf32>
// CHECK: extract_strided_metadata %{{.*}} : memref<2xf32, strided<[?]>>
// CHECK: return %dim,
func.func @new_buffers(%a: memref<?xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %plain = memref.alloc(%n) : memref<2x?xf32>
  %spread = memref.alloc()[%n] : memref<2xf32, strided<[?]>>
  %p:6 = memref.extract_strided_metadata %plain : memref<2x?xf32> -> memref<f32>, index, index, index, index, index
  %s:4 = memref.extract_strided_metadata %spread : memref<2xf32, strided<[?]>> -> memref<f32>, index, index, index
  return %p#4, %s#3 : index, index
}
