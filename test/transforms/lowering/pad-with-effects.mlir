// RUN: pyopt %s --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops --verify-semantics=strict | FileCheck %s

// The region runs for the three new elements, and not for those of the source.
// CHECK: scf.if
// CHECK: } else {
// CHECK-NEXT: memref.load %arg1[]
func.func @counted(%t: tensor<2xi32>, %count: memref<i32>) -> tensor<5xi32> {
  %one = arith.constant 1 : i32
  %r = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    %old = memref.load %count[] : memref<i32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %count[] : memref<i32>
    tensor.yield %new : i32
  } : tensor<2xi32> to tensor<5xi32>
  return %r : tensor<5xi32>
}
