// What holds only behind a guard, or only by a callee's word, is not taken for granted.
// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: @sizes_contradict
//       CHECK: linalg.copy ins(%{{.*}} : tensor<?xf32>) outs(%{{.*}} : tensor<?xf32>)
//       CHECK: linalg.softmax dimension(0) ins(%{{.*}} : tensor<?xf32>) outs(%{{.*}} : tensor<?xf32>)
func.func @sizes_contradict(%a: tensor<7xf32>, %b: tensor<9xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %x = tensor.cast %a : tensor<7xf32> to tensor<?xf32>
  %y = tensor.cast %b : tensor<9xf32> to tensor<?xf32>
  %c = linalg.copy ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  %s = linalg.softmax dimension(0) ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %c, %s : tensor<?xf32>, tensor<?xf32>
}

// -----

func.func private @declared(tensor<?xi8>) -> tensor<?xi8>
func.func @doubled(%t: tensor<?xi8>) -> tensor<?xi8> {
  %r = tensor.concat dim(0) %t, %t : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
  return %r : tensor<?xi8>
}

// CHECK-LABEL: @trust
//       CHECK: scf.for {{.*}} -> (tensor<3xi8>)
//       CHECK: call @declared
//       CHECK: scf.for {{.*}} -> (tensor<?xi8>)
//  CHECK-NEXT: call @doubled
func.func @trust(%t: tensor<3xi8>, %n: index, %step: index) -> (tensor<?xi8>, tensor<?xi8>) {
  %start = tensor.cast %t : tensor<3xi8> to tensor<?xi8>
  %a = scf.for %i = %step to %n step %step iter_args(%x = %start) -> tensor<?xi8> {
    %y = func.call @declared(%x) : (tensor<?xi8>) -> tensor<?xi8>
    scf.yield %y : tensor<?xi8>
  }
  %b = scf.for %i = %step to %n step %step iter_args(%x = %start) -> tensor<?xi8> {
    %y = func.call @doubled(%x) : (tensor<?xi8>) -> tensor<?xi8>
    scf.yield %y : tensor<?xi8>
  }
  return %a, %b : tensor<?xi8>, tensor<?xi8>
}

// -----

// CHECK-LABEL: @contradiction_beside_a_dynamic_loop
//       CHECK: linalg.transpose ins(%{{.*}} : tensor<?x9xf32>)
func.func @contradiction_beside_a_dynamic_loop(%a: tensor<?x7xf32>, %b: tensor<9x?xf32>) -> tensor<9x?xf32> {
  %x = tensor.cast %a : tensor<?x7xf32> to tensor<?x?xf32>
  %y = tensor.cast %b : tensor<9x?xf32> to tensor<?x?xf32>
  %t = linalg.transpose ins(%x : tensor<?x?xf32>) outs(%y : tensor<?x?xf32>) permutation = [1, 0]
  %r = tensor.cast %t : tensor<?x?xf32> to tensor<9x?xf32>
  return %r : tensor<9x?xf32>
}
