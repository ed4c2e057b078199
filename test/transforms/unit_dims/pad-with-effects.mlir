// RUN: pyopt %s --linalg-fold-unit-extent-dims --verify-semantics | FileCheck %s

// The padding is a constant, but the region also counts its runs, so it must stay.
// CHECK-LABEL: func @counts
// CHECK: tensor.pad
// CHECK: memref.store
// CHECK: tensor<3x1xi32> to tensor<5x1xi32>
func.func @counts(%x: tensor<3x1xi32>, %count: memref<i32>) -> tensor<5x1xi32> {
  %one = arith.constant 1 : i32
  %padded = tensor.pad %x low[2, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    %old = memref.load %count[] : memref<i32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %count[] : memref<i32>
    tensor.yield %one : i32
  } : tensor<3x1xi32> to tensor<5x1xi32>
  return %padded : tensor<5x1xi32>
}
