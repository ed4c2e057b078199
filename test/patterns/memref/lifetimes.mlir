// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

func.func private @use(memref<?xf32>)

// CHECK-LABEL: @constant_sizes
// CHECK: memref.alloc(%c-2) {alignment = 8 : i64} : memref<2x?xf32>
// CHECK: memref.view %arg0[%c2][] : memref<32xi8> to memref<2xf32>
func.func @constant_sizes(%bytes: memref<32xi8>) -> (memref<?x?xf32>, memref<?xf32>) {
  %c2 = arith.constant 2 : index
  %less = arith.constant -2 : index
  %0 = memref.alloc(%c2, %less) {alignment = 8} : memref<?x?xf32>
  %1 = memref.cast %bytes : memref<32xi8> to memref<?xi8>
  %2 = memref.view %1[%c2][%c2] : memref<?xi8> to memref<?xf32>
  return %0, %2 : memref<?x?xf32>, memref<?xf32>
}

// CHECK-LABEL: @only_an_unread_allocation_goes
// CHECK-NEXT: %alloc = memref.alloc() : memref<f32>
// CHECK-NEXT: memref.store %alloc, %arg1[]
// CHECK-NEXT: return
func.func @only_an_unread_allocation_goes(%x: f32, %slot: memref<memref<f32>>) {
  %0 = memref.alloc() : memref<f32>
  memref.store %x, %0[] : memref<f32>
  memref.dealloc %0 : memref<f32>
  %1 = memref.alloc() : memref<f32>
  memref.store %1, %slot[] : memref<memref<f32>>
  return
}

// CHECK-LABEL: @copies
// CHECK-NEXT: memref.copy %arg0, %arg1 : memref<3xf32> to memref<?xf32>
// CHECK-NEXT: return
func.func @copies(%a: memref<3xf32>, %b: memref<?xf32>, %empty: memref<0xf32>) {
  %0 = memref.cast %a : memref<3xf32> to memref<?xf32>
  memref.copy %0, %b : memref<?xf32> to memref<?xf32>
  memref.copy %b, %b : memref<?xf32> to memref<?xf32>
  memref.copy %b, %empty : memref<?xf32> to memref<0xf32>
  return
}

// CHECK-LABEL: @only_the_last_scope_is_inlined
// CHECK-NEXT: memref.alloca_scope
// CHECK-NEXT:   memref.alloca
// CHECK-NEXT:   call
// CHECK-NEXT: }
// CHECK-NEXT: memref.alloca(
func.func @only_the_last_scope_is_inlined(%n: index) {
  memref.alloca_scope {
    %0 = memref.alloca(%n) : memref<?xf32>
    func.call @use(%0) : (memref<?xf32>) -> ()
  }
  memref.alloca_scope {
    %0 = memref.alloca(%n) : memref<?xf32>
    func.call @use(%0) : (memref<?xf32>) -> ()
  }
  return
}

// CHECK-LABEL: @allocas_rise_to_where_their_sizes_are_known
// CHECK-NEXT: memref.alloca(%arg0)
// CHECK-NEXT: scf.if
// CHECK:      memref.alloca(%0)
// CHECK-NEXT: call
// CHECK-NEXT: scf.parallel
// CHECK-NEXT:   memref.alloca(%arg0)
func.func @allocas_rise_to_where_their_sizes_are_known(%n: index, %c: i1) {
  scf.if %c {
    %square = arith.muli %n, %n : index
    memref.alloca_scope {
      %0 = memref.alloca(%n) : memref<?xf32>
      func.call @use(%0) : (memref<?xf32>) -> ()
      %1 = memref.alloca(%square) : memref<?xf32>
      func.call @use(%1) : (memref<?xf32>) -> ()
      scf.parallel (%i) = (%n) to (%square) step (%n) {
        %own = memref.alloca(%n) : memref<?xf32>
        func.call @use(%own) : (memref<?xf32>) -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: @through_a_buffer
// CHECK-DAG: tensor.extract %arg0[%arg1]
// CHECK-DAG: tensor.dim %arg0, %arg1
// CHECK-NOT: bufferization
// CHECK: return %arg0
func.func @through_a_buffer(%t: tensor<?xf32>, %i: index) -> (tensor<?xf32>, f32, index) {
  %0 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %1 = bufferization.to_tensor %0 : memref<?xf32> to tensor<?xf32>
  %2 = memref.load %0[%i] : memref<?xf32>
  %3 = memref.dim %0, %i : memref<?xf32>
  return %1, %2, %3 : tensor<?xf32>, f32, index
}

// CHECK-LABEL: @not_through_a_buffer_that_others_see
// CHECK: bufferization.to_tensor
// CHECK: memref.load
func.func @not_through_a_buffer_that_others_see(%t: tensor<?xf32>, %i: index) -> (tensor<?xf32>, f32) {
  %0 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  func.call @use(%0) : (memref<?xf32>) -> ()
  %1 = bufferization.to_tensor %0 : memref<?xf32> to tensor<?xf32>
  %2 = memref.load %0[%i] : memref<?xf32>
  return %1, %2 : tensor<?xf32>, f32
}

// CHECK-LABEL: @a_cast_that_may_fail_is_a_copy
// CHECK-NEXT: %cast = memref.cast %arg0
// CHECK-NEXT: %alloc = memref.alloc() : memref<3xf32>
// CHECK-NEXT: memref.copy %arg0, %alloc
// CHECK-NEXT: return %cast, %alloc
func.func @a_cast_that_may_fail_is_a_copy(%m: memref<3xf32, strided<[?]>>)
    -> (memref<3xf32, strided<[?], offset: ?>>, memref<3xf32>) {
  %0 = bufferization.to_tensor %m : memref<3xf32, strided<[?]>> to tensor<3xf32>
  %1 = bufferization.to_buffer %0 : tensor<3xf32> to memref<3xf32, strided<[?], offset: ?>>
  %2 = bufferization.to_buffer %0 : tensor<3xf32> to memref<3xf32>
  return %1, %2 : memref<3xf32, strided<[?], offset: ?>>, memref<3xf32>
}

// CHECK-LABEL: @alloc_tensor_sizes
// CHECK-NEXT: bufferization.alloc_tensor(%arg0) : tensor<1x?xf32>
// CHECK-NEXT: tensor.cast
// CHECK-NEXT: return %cast, %arg0
func.func @alloc_tensor_sizes(%n: index) -> (tensor<?x?xf32>, index) {
  %c1 = arith.constant 1 : index
  %0 = bufferization.alloc_tensor(%c1, %n) : tensor<?x?xf32>
  %1 = tensor.dim %0, %c1 : tensor<?x?xf32>
  return %0, %1 : tensor<?x?xf32>, index
}

// CHECK-LABEL: @clone_of_a_freed_buffer
// CHECK-NEXT: return %arg0
func.func @clone_of_a_freed_buffer(%m: memref<?xf32>) -> memref<?xf32> {
  %0 = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  memref.dealloc %m : memref<?xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: @dealloc_lists
// CHECK-NEXT: %0 = arith.ori %arg2, %arg3
// CHECK-NEXT: %1 = bufferization.dealloc (%arg0 : memref<f32>) if (%0) retain (%arg1 : memref<f32>)
// CHECK-NEXT: return %1, %1
func.func @dealloc_lists(%a: memref<f32>, %b: memref<f32>, %c: i1, %d: i1) -> (i1, i1) {
  %false = arith.constant false
  %unused = memref.alloc() : memref<f32>
  %0:2 = bufferization.dealloc (%a, %b, %a, %unused : memref<f32>, memref<f32>, memref<f32>, memref<f32>)
      if (%c, %false, %d, %c) retain (%b, %b : memref<f32>, memref<f32>)
  bufferization.dealloc (%a : memref<f32>) if (%false)
  return %0#0, %0#1 : i1, i1
}
