// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

func.func @assertions(%t: tensor<2xf32>, %flag: i1) {
  check.expect_true(%flag) : i1
  check.expect_eq(%t, %t) : tensor<2xf32>
  check.expect_eq_const(%t, dense<3.0> : tensor<2xf32>) : tensor<2xf32>
  check.expect_almost_eq(%t, %t, atol 0.5, rtol 0.125) : tensor<2xf32>
  check.expect_almost_eq_const(%t, dense<3.0> : tensor<2xf32>) : tensor<2xf32>
  return
}

// CHECK: check.expect_true(%arg1) : i1
// CHECK: check.expect_eq(%arg0, %arg0) : tensor<2xf32>
// CHECK: check.expect_eq_const(%arg0, dense<3.000000e+00> : tensor<2xf32>) : tensor<2xf32>
// CHECK: check.expect_almost_eq(%arg0, %arg0, atol 5.000000e-01, rtol 1.250000e-01) : tensor<2xf32>
// CHECK: check.expect_almost_eq_const(%arg0, dense<3.000000e+00> : tensor<2xf32>) : tensor<2xf32>
