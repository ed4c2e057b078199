// RUN: pyopt %s --resolve-shaped-type-result-dims | FileCheck %s

// CHECK-LABEL: @through_a_matmul
//       CHECK:   %[[DIM:.+]] = tensor.dim %arg1, %c1
//  CHECK-NEXT:   return %[[DIM]]
func.func @through_a_matmul(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> index {
  %c1 = arith.constant 1 : index
  %product = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  %size = tensor.dim %product, %c1 : tensor<?x?xf32>
  return %size : index
}

// CHECK-LABEL: @unknown_or_missing_axis
//       CHECK:   tensor.dim %0, %arg1
//       CHECK:   tensor.dim %0, %c1
func.func @unknown_or_missing_axis(%n: index, %axis: index) -> (index, index) {
  %c1 = arith.constant 1 : index
  %empty = tensor.empty(%n) : tensor<?xf32>
  %unknown = tensor.dim %empty, %axis : tensor<?xf32>
  %missing = tensor.dim %empty, %c1 : tensor<?xf32>
  return %unknown, %missing : index, index
}

// CHECK-LABEL: @shared_output
//       CHECK:   scf.forall
//  CHECK-NEXT:     tensor.dim %arg1
func.func @shared_output(%x: tensor<?xf32>, %init: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %result = scf.forall (%i) in (1) shared_outs(%shared = %init) -> tensor<?xf32> {
    %size = tensor.dim %shared, %c0 : tensor<?xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %shared[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return %result : tensor<?xf32>
}

// Each trip shortens the tensor.
// CHECK-LABEL: @carried_tensor
//       CHECK:   iter_args(%[[CARRIED:.+]] = %arg0)
//  CHECK-NEXT:     tensor.dim %[[CARRIED]]
func.func @carried_tensor(%init: tensor<?xf32>, %trips: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %result = scf.for %i = %c0 to %trips step %c1 iter_args(%carried = %init) -> tensor<?xf32> {
    %size = tensor.dim %carried, %c0 : tensor<?xf32>
    %less = arith.subi %size, %c1 : index
    %rest = tensor.extract_slice %carried[1] [%less] [1] : tensor<?xf32> to tensor<?xf32>
    scf.yield %rest : tensor<?xf32>
  }
  return %result : tensor<?xf32>
}
