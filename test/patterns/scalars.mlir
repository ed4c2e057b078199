// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

func.func private @callee(i32) -> i32

// CHECK-LABEL: @indirect_calls(
// CHECK-NEXT: %0 = call @callee(%arg1) : (i32) -> i32
// CHECK-NEXT: %1 = call_indirect %arg0(%0) : (i32) -> i32
// CHECK-NEXT: return %1 : i32
func.func @indirect_calls(%unknown: (i32) -> i32, %x: i32) -> i32 {
  %known = constant @callee : (i32) -> i32
  %0 = call_indirect %known(%x) : (i32) -> i32
  %1 = call_indirect %unknown(%0) : (i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: @sparse_constants(
// CHECK-NEXT: %cst = arith.constant dense<{{\[}}[0, 0, 14], [10, 0, 0]]> : tensor<2x3xi32>
// CHECK-NEXT: %cst_0 = arith.constant dense<[-1.500000e+00, -0.000000e+00, -1.500000e+00]> : tensor<3xf32>
// CHECK-NEXT: return %cst, %cst_0 : tensor<2x3xi32>, tensor<3xf32>
func.func @sparse_constants() -> (tensor<2x3xi32>, tensor<3xf32>) {
  %0 = arith.constant sparse<[[1, 0], [0, 2]], [5, 7]> : tensor<2x3xi32>
  %1 = arith.constant sparse<[[0], [2]], 1.5> : tensor<3xf32>
  %2 = arith.addi %0, %0 : tensor<2x3xi32>
  %3 = arith.negf %1 : tensor<3xf32>
  return %2, %3 : tensor<2x3xi32>, tensor<3xf32>
}

// CHECK-LABEL: @empty_and_opaque_constants(
// CHECK-NEXT: %cst = arith.constant dense_resource<weights> : tensor<2xi32>
// CHECK-NEXT: %cst_0 = arith.constant dense<> : tensor<0xf32>
// CHECK-NEXT: %0 = arith.sitofp %cst : tensor<2xi32> to tensor<2xf32>
// CHECK-NEXT: return %cst_0, %0 : tensor<0xf32>, tensor<2xf32>
func.func @empty_and_opaque_constants() -> (tensor<0xf32>, tensor<2xf32>) {
  %0 = arith.constant dense<> : tensor<0xi32>
  %1 = arith.constant dense_resource<weights> : tensor<2xi32>
  %2 = arith.sitofp %0 : tensor<0xi32> to tensor<0xf32>
  %3 = arith.sitofp %1 : tensor<2xi32> to tensor<2xf32>
  return %2, %3 : tensor<0xf32>, tensor<2xf32>
}
