// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK: memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 4 : i64}
// CHECK: memref.global @scratch : memref<3xf32> = uninitialized
// CHECK: memref.global @weights : memref<3xf32> = dense_resource<blob>
// CHECK: memref.global @elsewhere : memref<f32>{{$}}
memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 4}
memref.global @scratch : memref<3xf32> = uninitialized
memref.global @weights : memref<3xf32> = dense_resource<blob>
memref.global @elsewhere : memref<f32>

// CHECK-LABEL: @lifetimes
// CHECK-NEXT: %alloc = memref.alloc(%arg0)[%arg0] {alignment = 8 : i64} : memref<?xf32, strided<[?]>>
// CHECK-NEXT: %0 = memref.get_global @scratch : memref<3xf32>
// CHECK-NEXT: %1 = memref.realloc %arg1(%arg0) : memref<3xf32> to memref<?xf32>
// CHECK-NEXT: %2 = memref.alloca_scope -> (index) {
// CHECK-NEXT:   %alloca = memref.alloca() : memref<i1>
// CHECK-NEXT:   memref.alloca_scope.return %arg0 : index
// CHECK-NEXT: }
// CHECK-NEXT: memref.copy %0, %1 : memref<3xf32> to memref<?xf32>
// CHECK-NEXT: memref.dealloc %1 : memref<?xf32>
func.func @lifetimes(%n: index, %m: memref<3xf32>) {
  %a = memref.alloc(%n)[%n] {alignment = 8} : memref<?xf32, strided<[?]>>
  %g = memref.get_global @scratch : memref<3xf32>
  %r = memref.realloc %m(%n) : memref<3xf32> to memref<?xf32>
  %s = memref.alloca_scope -> index {
    %b = memref.alloca() : memref<i1>
    memref.alloca_scope.return %n : index
  }
  memref.copy %g, %r : memref<3xf32> to memref<?xf32>
  memref.dealloc %r : memref<?xf32>
  return
}

// CHECK-LABEL: @accesses
// CHECK-NEXT: %0 = memref.load %arg0[%arg1] : memref<3xi32>
// CHECK-NEXT: memref.store %0, %arg0[%arg1] {nontemporal = true} : memref<3xi32>
// CHECK-NEXT: %1 = memref.atomic_rmw maxu %0, %arg0[%arg1] : (i32, memref<3xi32>) -> i32
// CHECK-NEXT: %2 = memref.generic_atomic_rmw %arg0[%arg1] : memref<3xi32> {
// CHECK-NEXT: ^bb0(%arg3: i32):
// CHECK-NEXT:   memref.atomic_yield %arg3 : i32
// CHECK-NEXT: }
// CHECK-NEXT: memref.prefetch %arg0[%arg1], write, locality<2>, instr : memref<3xi32>
// CHECK-NEXT: memref.dma_start %arg0[%arg1], %arg2[], %arg1, %arg0[%arg1], %arg1, %arg1 : memref<3xi32>, memref<i32, 1>, memref<3xi32>
// CHECK-NEXT: memref.dma_wait %arg0[%arg1], %arg1 : memref<3xi32>
func.func @accesses(%m: memref<3xi32>, %i: index, %far: memref<i32, 1>) {
  %x = memref.load %m[%i] {nontemporal = false} : memref<3xi32>
  memref.store %x, %m[%i] {nontemporal = true} : memref<3xi32>
  %y = memref.atomic_rmw "maxu" %x, %m[%i] : (i32, memref<3xi32>) -> i32
  %z = memref.generic_atomic_rmw %m[%i] : memref<3xi32> {
  ^body(%old: i32):
    memref.atomic_yield %old : i32
  }
  memref.prefetch %m[%i], write, locality<2>, instr : memref<3xi32>
  memref.dma_start %m[%i], %far[], %i, %m[%i], %i, %i : memref<3xi32>, memref<i32, 1>, memref<3xi32>
  memref.dma_wait %m[%i], %i : memref<3xi32>
  return
}

// CHECK-LABEL: @views
// CHECK-NEXT: %subview = memref.subview %arg0[1, %arg1] [1, 2] [1, 3] : memref<3x6xi8> to memref<2xi8, strided<[3], offset: ?>>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<3x6xi8> to memref<6x3xi8, affine_map<(d0, d1) -> (d0 + d1 * 6)>>
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<3x6xi8> into memref<18xi8>
// CHECK-NEXT: %expand_shape = memref.expand_shape %subview {{\[\[}}0, 1]] output_shape [1, 2] :
// CHECK-NEXT: %view = memref.view %collapse_shape[%arg1][%arg1] : memref<18xi8> to memref<?xi16>
// CHECK-NEXT: %reshape = memref.reshape %arg0(%view) : (memref<3x6xi8>, memref<?xi16>) -> memref<*xi8>
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %base_buffer to offset: [0], sizes: [%sizes#1], strides: [1] :
// CHECK-NEXT: %intptr = memref.extract_aligned_pointer_as_index %reshape : memref<*xi8> -> index
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %reshape : memref<*xi8> to memref<*xi8, 2>
// CHECK-NEXT: %assume_align = memref.assume_alignment %view, 2 : memref<?xi16>
// CHECK-NEXT: %0:2 = memref.distinct_objects %view, %arg0 : memref<?xi16>, memref<3x6xi8>
func.func @views(%m: memref<3x6xi8>, %i: index) {
  %row = memref.subview %m[1, %i] [1, 2] [1, 3] : memref<3x6xi8> to memref<2xi8, strided<[3], offset: ?>>
  %t = memref.transpose %m (r, c) -> (c, r) : memref<3x6xi8> to memref<6x3xi8, affine_map<(c, r) -> (c + r * 6)>>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<3x6xi8> into memref<18xi8>
  %wide = memref.expand_shape %row [[0, 1]]
      : memref<2xi8, strided<[3], offset: ?>> into memref<1x2xi8, strided<[6, 3], offset: ?>>
  %v = memref.view %flat[%i][%i] : memref<18xi8> to memref<?xi16>
  %u = memref.reshape %m(%v) : (memref<3x6xi8>, memref<?xi16>) -> memref<*xi8>
  %d:6 = memref.extract_strided_metadata %m : memref<3x6xi8> -> memref<i8>, index, index, index, index, index
  %r = memref.reinterpret_cast %d#0 to offset: [0], sizes: [%d#3], strides: [1] : memref<i8> to memref<?xi8>
  %p = memref.extract_aligned_pointer_as_index %u : memref<*xi8> -> index
  %s = memref.memory_space_cast %u : memref<*xi8> to memref<*xi8, 2>
  %a = memref.assume_alignment %v, 2 : memref<?xi16>
  %o:2 = memref.distinct_objects %v, %m : memref<?xi16>, memref<3x6xi8>
  return
}

// CHECK-LABEL: @between_tensors_and_buffers
// CHECK-NEXT: %0 = bufferization.alloc_tensor() copy(%arg0) size_hint=%arg1 : tensor<?xf32>
// CHECK-NEXT: %1 = bufferization.to_buffer %0 read_only : tensor<?xf32> to memref<?xf32>
// CHECK-NEXT: %2 = bufferization.clone %1 : memref<?xf32> to memref<?xf32>
// CHECK-NEXT: %3 = bufferization.to_tensor %2 restrict writable : memref<?xf32> to tensor<?xf32>
// CHECK-NEXT: bufferization.materialize_in_destination %3 in writable %1 : (tensor<?xf32>, memref<?xf32>) -> ()
// CHECK-NEXT: %4 = bufferization.dealloc (%2 : memref<?xf32>) if (%arg2) retain (%1 : memref<?xf32>)
// CHECK-NEXT: bufferization.dealloc_tensor %0 : tensor<?xf32>
// CHECK-NEXT: %5 = shape.shape_of %arg0 : tensor<?xf32> -> !shape.shape
// CHECK-NEXT: %6 = shape.to_extent_tensor %5 : !shape.shape -> tensor<1xindex>
// CHECK-NEXT: %7 = shape.const_shape [3, 3] : tensor<2xindex>
func.func @between_tensors_and_buffers(%t: tensor<?xf32>, %n: index, %c: i1) {
  %a = bufferization.alloc_tensor() copy(%t) size_hint = %n : tensor<?xf32>
  %m = bufferization.to_buffer %a read_only : tensor<?xf32> to memref<?xf32>
  %k = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %b = bufferization.to_tensor %k restrict writable : memref<?xf32> to tensor<?xf32>
  bufferization.materialize_in_destination %b in writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  %o = bufferization.dealloc (%k : memref<?xf32>) if (%c) retain (%m : memref<?xf32>)
  bufferization.dealloc_tensor %a : tensor<?xf32>
  %s = shape.shape_of %t : tensor<?xf32> -> !shape.shape
  %e = shape.to_extent_tensor %s : !shape.shape -> tensor<1xindex>
  %f = shape.const_shape [3, 3] : tensor<2xindex>
  return
}

// CHECK: ml_program.global private mutable @steps(0 : i32) : i32
// CHECK: ml_program.global public @limit(9 : i32) : i32
// CHECK: %steps = ml_program.global_load @steps : i32
// CHECK: %limit = ml_program.global_load_const @limit : i32
// CHECK: ml_program.global_store @steps = %limit : i32
ml_program.global private mutable @steps(0 : i32) : i32
ml_program.global public @limit(9 : i32) : i32
module {
  func.func @state() {
    %0 = ml_program.global_load @steps : i32
    %1 = ml_program.global_load_const @limit : i32
    ml_program.global_store @steps = %1 : i32
    return
  }
}
