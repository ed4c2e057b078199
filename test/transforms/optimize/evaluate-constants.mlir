// RUN: pyopt %s --evaluate-constants --split-input-file | FileCheck %s

// The expected numbers were worked out by hand: --verify-semantics shares its arithmetic with this pass.
#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// CHECK-LABEL: func @chain_with_an_assert
//   CHECK-NOT:   cf.assert
//       CHECK:   %[[C:.+]] = arith.constant dense<[5.000000e-01, 2.500000e-01, 2.000000e+00]>
//  CHECK-NEXT:   return %[[C]]
func.func @chain_with_an_assert() -> tensor<3xf32> {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %x = arith.constant dense<[4.0, 16.0, 0.25]> : tensor<3xf32>
  %e = tensor.empty() : tensor<3xf32>
  %root = linalg.sqrt ins(%x : tensor<3xf32>) outs(%e : tensor<3xf32>) -> tensor<3xf32>
  %r = linalg.generic #unary ins(%root : tensor<3xf32>) outs(%e : tensor<3xf32>) {
  ^bb0(%a: f32, %o: f32):
    %ok = arith.cmpf one, %a, %zero : f32
    cf.assert %ok, "zero"
    %q = arith.divf %one, %a : f32
    linalg.yield %q : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// CHECK-LABEL: func @a_failing_assert_stays
//       CHECK:   cf.assert
func.func @a_failing_assert_stays() -> tensor<2xi1> {
  %x = arith.constant dense<[true, false]> : tensor<2xi1>
  %r = linalg.generic #unary ins(%x : tensor<2xi1>) outs(%x : tensor<2xi1>) {
  ^bb0(%a: i1, %o: i1):
    cf.assert %a, "false"
    linalg.yield %a : i1
  } -> tensor<2xi1>
  return %r : tensor<2xi1>
}

// In order, 1e8 + 1 rounds back to 1e8, and the sum is 1. Pairwise it would be 0.
// CHECK-LABEL: func @sums_keep_their_order
//       CHECK:   arith.constant dense<1.000000e+00> : tensor<f32>
func.func @sums_keep_their_order() -> tensor<f32> {
  %x = arith.constant dense<[1.0e8, 1.0, -1.0e8, 1.0]> : tensor<4xf32>
  %start = arith.constant dense<0.0> : tensor<f32>
  %r = linalg.reduce { arith.addf } ins(%x : tensor<4xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

// CHECK-LABEL: func @nothing_expands
//       CHECK:   linalg.copy
//       CHECK:   linalg.broadcast
func.func @nothing_expands() -> (tensor<12xf32>, tensor<8x2xf32>) {
  %bytes = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]> : tensor<12xi8>
  %wide = tensor.empty() : tensor<12xf32>
  %floats = linalg.copy ins(%bytes : tensor<12xi8>) outs(%wide : tensor<12xf32>) -> tensor<12xf32>
  %row = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %e = tensor.empty() : tensor<8x2xf32>
  %rows = linalg.broadcast ins(%row : tensor<2xf32>) outs(%e : tensor<8x2xf32>) dimensions = [0]
  return %floats, %rows : tensor<12xf32>, tensor<8x2xf32>
}

// CHECK-LABEL: func @uninitialised
//       CHECK:   linalg.add
func.func @uninitialised() -> tensor<2xf32> {
  %x = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %e = tensor.empty() : tensor<2xf32>
  %r = linalg.add ins(%x, %e : tensor<2xf32>, tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

// A resource stays one, and the old one goes. A weight that is needed both ways is not stored twice.
// CHECK-LABEL: func @resources
//       CHECK:   arith.constant dense_resource<[[NEW:once_[0-9a-f]+]]> : tensor<3x2xi64>
//       CHECK:   linalg.transpose
//       CHECK:   arith.constant dense_resource<twice> : tensor<6xi64>
//       CHECK:   linalg.transpose
//   CHECK-NOT:   once:
//       CHECK:   [[NEW]]: "0x08000000010000000000000004000000000000000200000000000000050000000000000003000000000000000600000000000000"
func.func @resources() -> (tensor<3x2xi64>, tensor<3x2xi64>, tensor<6xi64>, tensor<3x2xi64>) {
  %e = tensor.empty() : tensor<3x2xi64>
  %once = arith.constant dense_resource<once> : tensor<2x3xi64>
  %twice = arith.constant dense_resource<twice> : tensor<2x3xi64>
  %missing = arith.constant dense_resource<missing> : tensor<2x3xi64>
  %a = linalg.transpose ins(%once : tensor<2x3xi64>) outs(%e : tensor<3x2xi64>) permutation = [1, 0]
  %b = linalg.transpose ins(%twice : tensor<2x3xi64>) outs(%e : tensor<3x2xi64>) permutation = [1, 0]
  %c = tensor.collapse_shape %twice [[0, 1]] : tensor<2x3xi64> into tensor<6xi64>
  %d = linalg.transpose ins(%missing : tensor<2x3xi64>) outs(%e : tensor<3x2xi64>) permutation = [1, 0]
  return %a, %b, %c, %d : tensor<3x2xi64>, tensor<3x2xi64>, tensor<6xi64>, tensor<3x2xi64>
}

{-#
  dialect_resources: {
    builtin: {
      once: "0x08000000010000000000000002000000000000000300000000000000040000000000000005000000000000000600000000000000",
      twice: "0x08000000070000000000000002000000000000000300000000000000040000000000000005000000000000000600000000000000"
    }
  }
#-}

// -----

//   CHECK-NOT: @fixed
//       CHECK: util.global private mutable @state
// CHECK-LABEL: func @globals
//       CHECK:   arith.constant dense<[-1.000000e+00, 2.000000e+00]>
//       CHECK:   util.global.load @state
//       CHECK:   linalg.negf
util.global private @fixed = dense<[1.0, -2.0]> : tensor<2xf32>
util.global private mutable @state = dense<[1.0, -2.0]> : tensor<2xf32>
func.func @globals() -> (tensor<2xf32>, tensor<2xf32>) {
  %e = tensor.empty() : tensor<2xf32>
  %fixed = util.global.load @fixed : tensor<2xf32>
  %a = linalg.negf ins(%fixed : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %state = util.global.load @state : tensor<2xf32>
  %b = linalg.negf ins(%state : tensor<2xf32>) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}
