// RUN: pyopt %s --split-input-file --test-linalg-greedy-fusion --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: func @runs
// CHECK-NOT: linalg.generic
// CHECK: scf.for
// CHECK: linalg.generic
func.func @runs(%a: tensor<9xi32>, %b: tensor<9xi32>, %c: tensor<3xi32>) -> tensor<3xi32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<9xi32>) outs(%b : tensor<9xi32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<9xi32>
  %sum = scf.for %i = %c0 to %c4 step %c3 iter_args(%total = %c) -> tensor<3xi32> {
    %s = tensor.extract_slice %r[%i] [3] [1] : tensor<9xi32> to tensor<3xi32>
    %next = linalg.add ins(%s, %total : tensor<3xi32>, tensor<3xi32>) outs(%total : tensor<3xi32>) -> tensor<3xi32>
    scf.yield %next : tensor<3xi32>
  }
  return %sum : tensor<3xi32>
}

// -----

// CHECK-LABEL: func @strided
// CHECK: linalg.generic
// CHECK: scf.for
// CHECK-NOT: linalg.generic
func.func @strided(%a: tensor<9xi32>, %b: tensor<9xi32>, %c: tensor<3xi32>) -> tensor<3xi32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<9xi32>) outs(%b : tensor<9xi32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<9xi32>
  %sum = scf.for %i = %c0 to %c4 step %c3 iter_args(%total = %c) -> tensor<3xi32> {
    %s = tensor.extract_slice %r[%i] [3] [2] : tensor<9xi32> to tensor<3xi32>
    %next = linalg.add ins(%s, %total : tensor<3xi32>, tensor<3xi32>) outs(%total : tensor<3xi32>) -> tensor<3xi32>
    scf.yield %next : tensor<3xi32>
  }
  return %sum : tensor<3xi32>
}
