// A literal wider than f64 keeps all its digits. It is printed in hex unless an f64 holds it, so LLVM reads it whole.
// RUN: pyopt %s | pyopt | FileCheck %s

// CHECK: 0x3FFBCCCCCCCCCCCCCCCD : f80
%tenth = arith.constant 0.1 : f80
// CHECK: dense<[0xBFFB999999999999999999999999999A, -0.000000e+00, 1.500000e+00]>
%some = arith.constant dense<[-0.1, -0.0, 1.5]> : tensor<3xf128>
// CHECK: 0x73E6D1BA8323FE558C61 : f80
%huge = arith.constant 1.0e4000 : f80
// CHECK: 0x7FFF8000000000000000 : f80
%infinite = arith.constant 1.0e99999999999999999999 : f80
