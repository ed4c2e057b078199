// RUN: pyopt %s --canonicalize=test-convergence --cse --verify-semantics | FileCheck %s

!any1 = memref<?xf32, strided<[?], offset: ?>>
!any2 = memref<?x?xf32, strided<[?, ?], offset: ?>>

// CHECK-LABEL: @subview_of_unit_constants
// CHECK-NEXT: to memref<1x1xf32, strided<[4, 1], offset: 12>>
func.func @subview_of_unit_constants(%m: memref<2x3x4xf32>) -> !any2 {
  %c1 = arith.constant 1 : index
  %0 = memref.subview %m[%c1, 0, 0] [1, %c1, %c1] [1, %c1, %c1] : memref<2x3x4xf32> to !any2
  return %0 : !any2
}

// CHECK-LABEL: @subview_numbers_stay_valid
// CHECK: %arg0[%c9] [%c-1] [1]
func.func @subview_numbers_stay_valid(%m: memref<4xf32>, %never: i1) {
  %c9 = arith.constant 9 : index
  %less = arith.constant -1 : index
  scf.if %never {
    %0 = memref.subview %m[%c9] [%less] [1] : memref<4xf32> to memref<?xf32, strided<[1], offset: ?>>
    memref.copy %0, %m : memref<?xf32, strided<[1], offset: ?>> to memref<4xf32>
  }
  return
}

// CHECK-LABEL: @only_a_whole_subview_goes
// CHECK-NEXT: memref.subview %arg0[3] [4] [-1]
// CHECK-NEXT: return %arg0, %subview
func.func @only_a_whole_subview_goes(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32, strided<[-1], offset: 3>>) {
  %0 = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32>
  %1 = memref.subview %m[3] [4] [-1] : memref<4xf32> to memref<4xf32, strided<[-1], offset: 3>>
  return %0, %1 : memref<4xf32>, memref<4xf32, strided<[-1], offset: 3>>
}

// CHECK-LABEL: @dim_skips_dropped_axes
// CHECK-NEXT: return %arg1
func.func @dim_skips_dropped_axes(%m: memref<9x9x9xf32>, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %0 = memref.subview %m[0, 0, 0] [2, 1, %n] [1, 1, 1] : memref<9x9x9xf32> to memref<2x?xf32, strided<[81, 1]>>
  %1 = memref.dim %0, %c1 : memref<2x?xf32, strided<[81, 1]>>
  return %1 : index
}

// CHECK-LABEL: @reshapes_of_a_cast
// CHECK-NEXT: memref.collapse_shape %arg0 {{.*}} into memref<12xf32>
// CHECK: memref.expand_shape %arg0 {{.*}} into memref<3x2x2xf32>
func.func @reshapes_of_a_cast(%m: memref<6x2xf32>) -> (memref<?xf32>, memref<?x2x2xf32>) {
  %c3 = arith.constant 3 : index
  %0 = memref.cast %m : memref<6x2xf32> to memref<?x2xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<?x2xf32> into memref<?xf32>
  %2 = memref.expand_shape %0 [[0, 1], [2]] output_shape [%c3, 2, 2] : memref<?x2xf32> into memref<?x2x2xf32>
  return %1, %2 : memref<?xf32>, memref<?x2x2xf32>
}

// CHECK-LABEL: @transposes_compose
// CHECK-NEXT: memref.transpose %arg0 (d0, d1, d2) -> (d1, d2, d0)
// CHECK-NEXT: return
func.func @transposes_compose(%m: memref<2x3x4xf32>) -> memref<3x4x2xf32, strided<[4, 1, 12]>> {
  %0 = memref.transpose %m (i, j, k) -> (j, i, k) : memref<2x3x4xf32> to memref<3x2x4xf32, strided<[4, 12, 1]>>
  %1 = memref.transpose %0 (i, j, k) -> (i, k, j)
      : memref<3x2x4xf32, strided<[4, 12, 1]>> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  return %1 : memref<3x4x2xf32, strided<[4, 1, 12]>>
}

// CHECK-LABEL: @metadata_put_back
// CHECK-NEXT: %cast = memref.cast %arg0
// CHECK-NEXT: memref.reinterpret_cast %arg0 to offset: [1], sizes: [3], strides: [1]
// CHECK: return %cast, %cast_0
func.func @metadata_put_back(%m: memref<4xf32>) -> (!any1, !any1) {
  %c3 = arith.constant 3 : index
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [%stride] : memref<f32> to !any1
  %1 = memref.reinterpret_cast %base to offset: [1], sizes: [%c3], strides: [%stride] : memref<f32> to !any1
  return %0, %1 : !any1, !any1
}

// CHECK-LABEL: @dim_of_reshape_loads_before_the_store
// CHECK: %[[SIZE:.*]] = memref.load %arg1
// CHECK-NEXT: memref.store
// CHECK-NEXT: return %[[SIZE]]
func.func @dim_of_reshape_loads_before_the_store(%m: memref<6xf32>, %shape: memref<1xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  memref.store %c6, %shape[%c0] : memref<1xindex>
  %0 = memref.reshape %m(%shape) : (memref<6xf32>, memref<1xindex>) -> memref<?xf32>
  memref.store %c0, %shape[%c0] : memref<1xindex>
  %1 = memref.dim %0, %c0 : memref<?xf32>
  return %1 : index
}

// CHECK-LABEL: @dim_of_reshape_needs_its_index_first
// CHECK: memref.dim %reshape
func.func @dim_of_reshape_needs_its_index_first(%m: memref<6xf32>, %shape: memref<1xindex>, %i: index) -> index {
  %0 = memref.reshape %m(%shape) : (memref<6xf32>, memref<1xindex>) -> memref<?xf32>
  %later = arith.muli %i, %i : index
  %1 = memref.dim %0, %later : memref<?xf32>
  return %1 : index
}

// CHECK-LABEL: @reshapes_read_their_shape
// CHECK: memref.reshape
// CHECK: memref.reshape
func.func @reshapes_read_their_shape(%m: memref<6xf32>, %shape: memref<2xindex>) -> (memref<?x?xf32>, memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  memref.store %c1, %shape[%c0] : memref<2xindex>
  memref.store %c6, %shape[%c1] : memref<2xindex>
  %row = memref.reshape %m(%shape) : (memref<6xf32>, memref<2xindex>) -> memref<?x?xf32>
  memref.store %c6, %shape[%c0] : memref<2xindex>
  memref.store %c1, %shape[%c1] : memref<2xindex>
  %column = memref.reshape %m(%shape) : (memref<6xf32>, memref<2xindex>) -> memref<?x?xf32>
  return %row, %column : memref<?x?xf32>, memref<?x?xf32>
}
