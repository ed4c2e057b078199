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

// CHECK-LABEL: @pointer_of_cast
// CHECK: memref.extract_aligned_pointer_as_index %cast
// CHECK: memref.extract_aligned_pointer_as_index %arg0
func.func @pointer_of_cast(%a: memref<4xf32>) -> i1 {
  %cast = memref.cast %a : memref<4xf32> to memref<?xf32>
  %part = memref.subview %a[1] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1], offset: 1>>
  %p = memref.extract_aligned_pointer_as_index %cast : memref<?xf32> -> index
  %q = memref.extract_aligned_pointer_as_index %part : memref<2xf32, strided<[1], offset: 1>> -> index
  %same = arith.cmpi eq, %p, %q : index
  return %same : i1
}
