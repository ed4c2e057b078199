// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: util.func private @declared(%arg0: tensor<4xf32>, %arg1: i32) -> (%arg0 as tensor<2x2xf32>, i32 {a.b})
util.func private @declared(%data: tensor<4xf32>, %n: i32) -> (%data as tensor<2x2xf32>, i32 {a.b})

//      CHECK: util.func public @caller(%arg0: tensor<4xf32>, %arg1: i32) -> i32 {
// CHECK-NEXT:   %0:2 = util.call @declared(%arg0, %arg1) : (tensor<4xf32>, i32) -> (%arg0 as tensor<2x2xf32>, i32)
// CHECK-NEXT:   util.return %0#1 : i32
util.func @caller(%data: tensor<4xf32>, %n: i32) -> i32 {
  %pair:2 = util.call @declared(%data, %n) : (tensor<4xf32>, i32) -> (%data as tensor<2x2xf32>, i32)
  util.return %pair#1 : i32
}

// -----

util.func @wrong_call(%x: f32) {
  // expected-error @+1 {{function type mismatch}}
  util.call @wrong_call() : () -> ()
  util.return
}

// -----

// expected-error @+1 {{tied operand not found}}
util.func private @unknown_tie(%x: f32) -> %y
