// RUN: pyopt %s -test-linalg-transform-patterns=test-erase-unused-operands-and-results --verify-semantics | FileCheck %s
// RUN: pyopt %s -test-linalg-transform-patterns=test-erase-unnecessary-inputs --verify-semantics | FileCheck %s --check-prefix=INPUTS

#id = affine_map<(i) -> (i)>
#id2 = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// CHECK-LABEL: func @twins_and_dead_sum
//       CHECK:   ins(%arg0 : tensor<3xi32>) outs(%arg1 : tensor<3xi32>)
//  CHECK-NEXT:   ^bb0
//  CHECK-NEXT:     %[[V:.+]] = arith.muli %in, %in
//  CHECK-NEXT:     linalg.yield %[[V]] : i32
func.func @twins_and_dead_sum(%x: tensor<3xi32>, %y: tensor<3xi32>) -> tensor<3xi32> {
  %r:2 = linalg.generic {indexing_maps = [#id, #id, #id, #id, #id], iterator_types = ["parallel"]}
      ins(%x, %y, %x : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) outs(%x, %y : tensor<3xi32>, tensor<3xi32>) {
  ^bb0(%a: i32, %unused: i32, %b: i32, %sum: i32, %o: i32):
    %s = arith.addi %a, %sum : i32
    %v = arith.muli %a, %b : i32
    linalg.yield %s, %v : i32, i32
  } -> (tensor<3xi32>, tensor<3xi32>)
  return %r#1 : tensor<3xi32>
}

// The first input alone gives the reduction its size, and the second must not see the running value.
// CHECK-LABEL: func @inputs_that_must_stay
//       CHECK:   ins(%arg0, %arg1 :
// INPUTS-LABEL: func @inputs_that_must_stay
//       INPUTS:   ins(%arg0, %arg1 :
//       INPUTS:     arith.addi %in_0, %out
func.func @inputs_that_must_stay(%size: tensor<3x4xi32>, %x: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [#id2, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%size, %x : tensor<3x4xi32>, tensor<3xi32>) outs(%x : tensor<3xi32>) {
  ^bb0(%unused: i32, %a: i32, %sum: i32):
    %s = arith.addi %a, %sum : i32
    linalg.yield %s : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// An op that stays for its effects keeps an operand, since without any its text could not be read back.
func.func private @tick() -> f32
func.func @last_operand(%init: tensor<f32>) {
  %unused = linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%init : tensor<f32>) {
  ^bb0(%out: f32):
    %time = func.call @tick() : () -> f32
    linalg.yield %time : f32
  } -> tensor<f32>
  return
}
// CHECK-LABEL: func @last_operand
// CHECK: linalg.generic {{.*}} outs(%arg0 : tensor<f32>)
// CHECK: func.call @tick
