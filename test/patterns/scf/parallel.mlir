// RUN: pyopt %s --canonicalize=test-convergence -o %t
// RUN: FileCheck %s < %t
// RUN: pyopt-equiv %s %t

// CHECK-LABEL: @parallel_never_and_once(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = arith.muli %arg0, %c2 : index
// CHECK-NEXT: return %arg0, %0 : index, index
func.func @parallel_never_and_once(%x: index, %n: index) -> (index, index) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %never = scf.parallel (%i) = (%c3) to (%c2) step (%c2) init (%x) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  %once = scf.parallel (%i) = (%c2) to (%c3) step (%c2) init (%x) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %product = arith.muli %a, %b : index
      scf.reduce.return %product : index
    }
  }
  return %never, %once : index, index
}

// CHECK-LABEL: @parallel_nest(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: scf.parallel (%arg2, %arg3) = (%c1, %c1) to (%c3, %c3) step (%c1, %c1) {
// CHECK-NEXT:   memref.store %arg0, %arg1[%arg2, %c2, %arg3] : memref<3x3x3xf32>
// CHECK-NEXT:   scf.reduce 
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @parallel_nest(%x: f32, %m: memref<3x3x3xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%i, %j) = (%c1, %c2) to (%c3, %c3) step (%c1, %c1) {
    scf.parallel (%k) = (%c1) to (%c3) step (%c1) {
      memref.store %x, %m[%i, %j, %k] : memref<3x3x3xf32>
    }
  }
  return
}

// CHECK-LABEL: @forall_bounds(
// CHECK-NEXT: %0 = scf.forall (%arg2) in (3) shared_outs(%arg3 = %arg1) -> (tensor<4x4xf32>) {
// CHECK-NEXT:   scf.forall.in_parallel {
// CHECK-NEXT:     tensor.parallel_insert_slice %arg0 into %arg3[%arg2, 2] [1, 1] [1, 1] : tensor<1x1xf32> into tensor<4x4xf32>
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<4x4xf32>
func.func @forall_bounds(%s: tensor<1x1xf32>, %t: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %c3 = arith.constant 3 : index
  %0 = scf.forall (%i, %j) = (0, 2) to (%c3, %c3) step (1, 1) shared_outs(%o = %t) -> tensor<4x4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i, %j] [1, 1] [1, 1] : tensor<1x1xf32> into tensor<4x4xf32>
    }
  }
  return %0 : tensor<4x4xf32>
}

// CHECK-LABEL: @forall_never(
// CHECK-NEXT: return %arg1 : tensor<4xf32>
func.func @forall_never(%s: tensor<1xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = scf.forall (%i) in (0) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %0 : tensor<4xf32>
}

// The insertions are in another order than the outputs, and one output takes two.
// CHECK-LABEL: @forall_once(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg0 into %arg2[0] [1] [1] : tensor<1xf32> into tensor<4xf32>
// CHECK-NEXT: %inserted_slice_0 = tensor.insert_slice %arg0 into %arg1[1] [1] [1] : tensor<1xf32> into tensor<4xf32>
// CHECK-NEXT: %inserted_slice_1 = tensor.insert_slice %arg0 into %inserted_slice[2] [1] [1] : tensor<1xf32> into tensor<4xf32>
// CHECK-NEXT: return %inserted_slice_0, %inserted_slice_1 : tensor<4xf32>, tensor<4xf32>
func.func @forall_once(%s: tensor<1xf32>, %t: tensor<4xf32>, %u: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0:2 = scf.forall (%i) in (1) shared_outs(%a = %t, %b = %u) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %b[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %s into %a[1] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %s into %b[2] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %0#0, %0#1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @forall_once_but_mapped(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: scf.forall (%arg2) = (2) to (3) step (1) {
// CHECK-NEXT:   memref.store %arg0, %arg1[%c2] : memref<4xf32>
// CHECK-NEXT: } {mapping = [#gpu.thread<x>]}
// CHECK-NEXT: return
func.func @forall_once_but_mapped(%x: f32, %m: memref<4xf32>) {
  scf.forall (%i) = (2) to (3) step (1) {
    memref.store %x, %m[%i] : memref<4xf32>
  } {mapping = [#gpu.thread<x>]}
  return
}

// Nothing goes into the first output, so the only insertion belongs to the second.
// CHECK-LABEL: @forall_outputs(
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %0 = scf.forall (%arg3) in (3) shared_outs(%arg4 = %arg2) -> (tensor<4xf32>) {
// CHECK-NEXT:   scf.forall.in_parallel {
// CHECK-NEXT:     tensor.parallel_insert_slice %arg0 into %arg4[%arg3] [1] [1] : tensor<1xf32> into tensor<4xf32>
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %arg1, %cast, %c4 : tensor<?xf32>, tensor<?xf32>, index
func.func @forall_outputs(%s: tensor<1xf32>, %t: tensor<?xf32>, %u: tensor<4xf32>)
    -> (tensor<?xf32>, tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %erased = tensor.cast %u : tensor<4xf32> to tensor<?xf32>
  %0:2 = scf.forall (%i) in (3) shared_outs(%a = %t, %b = %erased) -> (tensor<?xf32>, tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %b[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %size = tensor.dim %0#1, %c0 : tensor<?xf32>
  return %0#0, %0#1, %size : tensor<?xf32>, tensor<?xf32>, index
}
