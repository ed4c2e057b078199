// RUN: pyopt %s --split-input-file | FileCheck %s
// RUN: not pyopt %s --split-input-file --print-syntax=llvm-18 > %t.out 2> %t.err
// RUN: FileCheck %s --check-prefix=OLD < %t.out
// RUN: FileCheck %s --check-prefix=ERROR < %t.err

// CHECK-LABEL: @static
// CHECK-NEXT: output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
// OLD-LABEL: @static
// OLD-NEXT: 0, 1]] : tensor<6xf32> into tensor<2x3xf32>
func.func @static(%t: tensor<6xf32>) -> tensor<2x3xf32> {
  %0 = tensor.expand_shape %t [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: @one_dynamic_size
// CHECK: %dim = tensor.dim %arg0, %c0
// CHECK: %0 = arith.divsi %dim, %c6
// CHECK: output_shape [2, %0, 3]
// OLD: 0, 1, 2]] : tensor<?xf32> into tensor<2x?x3xf32>
func.func @one_dynamic_size(%t: tensor<?xf32>) -> tensor<2x?x3xf32> {
  %0 = tensor.expand_shape %t [[0, 1, 2]] : tensor<?xf32> into tensor<2x?x3xf32>
  return %0 : tensor<2x?x3xf32>
}

// -----

// CHECK-LABEL: @two_dynamic_sizes
// CHECK-NEXT: output_shape [%arg1, %arg1]
// ERROR: error: 'tensor.expand_shape' op cannot be printed in LLVM 18 syntax
func.func @two_dynamic_sizes(%t: tensor<?xf32>, %n: index) -> tensor<?x?xf32> {
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}
