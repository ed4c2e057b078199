// RUN: pyopt %s --optimize --verify-semantics | FileCheck %s

#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// The transposes go into the matmul's maps; the exp would run five times over, so it stays out.
// CHECK-LABEL: func @matmul_stays_plain
//       CHECK:   %[[E:.+]] = linalg.generic
//       CHECK:     math.exp
//   CHECK-NOT:   linalg.transpose
//       CHECK:   %[[M:.+]] = linalg.generic {{.*}} ins(%[[E]], %arg1 :
//  CHECK-NEXT:   ^bb0
//  CHECK-NEXT:     arith.mulf
//  CHECK-NEXT:     arith.addf
//  CHECK-NEXT:     linalg.yield
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return %[[M]]
func.func @matmul_stays_plain(%x: tensor<3x4xf32>, %w: tensor<5x4xf32>) -> tensor<5x3xf32> {
  %zero = arith.constant 0.0 : f32
  %e = linalg.exp ins(%x : tensor<3x4xf32>) outs(%x : tensor<3x4xf32>) -> tensor<3x4xf32>
  %t0 = tensor.empty() : tensor<4x5xf32>
  %t = linalg.transpose ins(%w : tensor<5x4xf32>) outs(%t0 : tensor<4x5xf32>) permutation = [1, 0]
  %m0 = tensor.empty() : tensor<3x5xf32>
  %m1 = linalg.fill ins(%zero : f32) outs(%m0 : tensor<3x5xf32>) -> tensor<3x5xf32>
  %m = linalg.matmul ins(%e, %t : tensor<3x4xf32>, tensor<4x5xf32>) outs(%m1 : tensor<3x5xf32>) -> tensor<3x5xf32>
  %r0 = tensor.empty() : tensor<5x3xf32>
  %r = linalg.transpose ins(%m : tensor<3x5xf32>) outs(%r0 : tensor<5x3xf32>) permutation = [1, 0]
  return %r : tensor<5x3xf32>
}

// The exp is computed once, by an op of its own: a sum writes only its totals.
// CHECK-LABEL: func @several_uses
//       CHECK:   %[[E:.+]] = linalg.generic
//       CHECK:     math.exp
//       CHECK:   %[[S:.+]] = linalg.generic {{.*}} ins(%[[E]] :
//       CHECK:   linalg.generic {{.*}} ins(%[[E]], %[[S]] :
//   CHECK-NOT:   math.exp
func.func @several_uses(%x: tensor<?x4xf32>, %start: tensor<?xf32>) -> tensor<?x4xf32> {
  %e = linalg.exp ins(%x : tensor<?x4xf32>) outs(%x : tensor<?x4xf32>) -> tensor<?x4xf32>
  %s = linalg.reduce { arith.addf } ins(%e : tensor<?x4xf32>) outs(%start : tensor<?xf32>) dimensions = [1]
  %b = linalg.broadcast ins(%s : tensor<?xf32>) outs(%x : tensor<?x4xf32>) dimensions = [1]
  %r = linalg.div ins(%e, %b : tensor<?x4xf32>, tensor<?x4xf32>) outs(%x : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// Two reductions of one tensor share their loops; the third needs their result.
// CHECK-LABEL: func @siblings
//       CHECK:   %[[F:.+]]:2 = linalg.generic
//       CHECK:   linalg.generic {{.*}} outs(%[[F]]#1 :
func.func @siblings(%x: tensor<3x4xi32>, %start: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %s = linalg.reduce { arith.addi } ins(%x : tensor<3x4xi32>) outs(%start : tensor<3xi32>) dimensions = [1]
  %m = linalg.reduce { arith.maxsi } ins(%x : tensor<3x4xi32>) outs(%start : tensor<3xi32>) dimensions = [1]
  %n = linalg.reduce { arith.xori } ins(%x : tensor<3x4xi32>) outs(%m : tensor<3xi32>) dimensions = [1]
  return %s, %n : tensor<3xi32>, tensor<3xi32>
}

// CHECK-LABEL: func @across_a_reshape
//       CHECK:     math.tanh
//  CHECK-NEXT:     arith.negf
func.func @across_a_reshape(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %t = linalg.tanh ins(%x : tensor<6xf32>) outs(%x : tensor<6xf32>) -> tensor<6xf32>
  %wide = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %e = tensor.empty() : tensor<2x3xf32>
  %r = linalg.negf ins(%wide : tensor<2x3xf32>) outs(%e : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// An empty tensor excuses the hoisted assert. The division may trap, so it stays.
// CHECK-LABEL: func @invariants
//       CHECK:   arith.muli %arg1, %arg1
//       CHECK:   %[[OK:.+]] = arith.ori %arg2,
//  CHECK-NEXT:   cf.assert %[[OK]], "flag"
//       CHECK:   linalg.generic
//       CHECK:     arith.divsi
func.func @invariants(%x: tensor<?xi32>, %k: i32, %flag: i1) -> tensor<?xi32> {
  %r = linalg.generic #unary ins(%x : tensor<?xi32>) outs(%x : tensor<?xi32>) {
  ^bb0(%a: i32, %o: i32):
    %square = arith.muli %k, %k : i32
    cf.assert %flag, "flag"
    %q = arith.divsi %square, %k : i32
    %v = arith.addi %a, %q : i32
    linalg.yield %v : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// The assert moves with its producer, unless the consumer reads only some elements.
// CHECK-LABEL: func @asserts_on_data
//       CHECK:     cf.assert
//  CHECK-NEXT:     arith.muli
//       CHECK:   %[[P:.+]] = linalg.generic
//       CHECK:     cf.assert
//       CHECK:   linalg.generic {{.*}} ins(%[[P]] :
//   CHECK-NOT:   cf.assert
func.func @asserts_on_data(%x: tensor<4xi32>, %y: tensor<4xi32>) -> (tensor<4xi32>, tensor<2xi32>) {
  %bad = arith.constant 12345 : i32
  %p = linalg.generic #unary ins(%x : tensor<4xi32>) outs(%x : tensor<4xi32>) {
  ^bb0(%a: i32, %o: i32):
    %ok = arith.cmpi ne, %a, %bad : i32
    cf.assert %ok, "whole"
    linalg.yield %a : i32
  } -> tensor<4xi32>
  %r = linalg.mul ins(%p, %p : tensor<4xi32>, tensor<4xi32>) outs(%x : tensor<4xi32>) -> tensor<4xi32>
  %q = linalg.generic #unary ins(%y : tensor<4xi32>) outs(%y : tensor<4xi32>) {
  ^bb0(%a: i32, %o: i32):
    %ok = arith.cmpi ne, %a, %bad : i32
    cf.assert %ok, "part"
    linalg.yield %a : i32
  } -> tensor<4xi32>
  %e = tensor.empty() : tensor<2xi32>
  %s = linalg.generic {indexing_maps = [affine_map<(i) -> (2 * i)>, #id], iterator_types = ["parallel"]}
      ins(%q : tensor<4xi32>) outs(%e : tensor<2xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<2xi32>
  return %r, %s : tensor<4xi32>, tensor<2xi32>
}

// The rotation becomes a gather inside the product, and the transpose goes into the matmul through its reshaped fill.
// CHECK-LABEL: func @rotary
//       CHECK:   linalg.generic
//       CHECK:     arith.mulf
//  CHECK-NEXT:     arith.addf
//   CHECK-NOT:   {{linalg.transpose|tensor.concat}}
//       CHECK:   linalg.generic
//       CHECK:     tensor.extract
//   CHECK-NOT:   linalg.generic
//       CHECK:     arith.mulf
//   CHECK-NOT:   linalg.generic
func.func @rotary(%x: tensor<3x5xf32>, %w: tensor<5x8xf32>, %sin: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %zero = arith.constant 0.0 : f32
  %m0 = tensor.empty() : tensor<3x8xf32>
  %m1 = linalg.fill ins(%zero : f32) outs(%m0 : tensor<3x8xf32>) -> tensor<3x8xf32>
  %m = linalg.matmul ins(%x, %w : tensor<3x5xf32>, tensor<5x8xf32>) outs(%m1 : tensor<3x8xf32>) -> tensor<3x8xf32>
  %heads = tensor.expand_shape %m [[0], [1, 2]] output_shape [3, 2, 4] : tensor<3x8xf32> into tensor<3x2x4xf32>
  %e = tensor.empty() : tensor<2x3x4xf32>
  %q = linalg.transpose ins(%heads : tensor<3x2x4xf32>) outs(%e : tensor<2x3x4xf32>) permutation = [1, 0, 2]
  %low = tensor.extract_slice %q[0, 0, 0] [2, 3, 2] [1, 1, 1] : tensor<2x3x4xf32> to tensor<2x3x2xf32>
  %high = tensor.extract_slice %q[0, 0, 2] [2, 3, 2] [1, 1, 1] : tensor<2x3x4xf32> to tensor<2x3x2xf32>
  %h = tensor.empty() : tensor<2x3x2xf32>
  %negated = linalg.negf ins(%high : tensor<2x3x2xf32>) outs(%h : tensor<2x3x2xf32>) -> tensor<2x3x2xf32>
  %turned = tensor.concat dim(2) %negated, %low : (tensor<2x3x2xf32>, tensor<2x3x2xf32>) -> tensor<2x3x4xf32>
  %r = linalg.mul ins(%turned, %sin : tensor<2x3x4xf32>, tensor<2x3x4xf32>) outs(%e : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return %r : tensor<2x3x4xf32>
}

// The sum starts from the caller's values, which the transposed map would misplace, so the transpose stays.
// CHECK-LABEL: func @transpose_of_an_accumulation
//       CHECK:   linalg.matmul
//       CHECK:   linalg.transpose
func.func @transpose_of_an_accumulation(%x: tensor<3x3xf32>, %start: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %m = linalg.matmul ins(%x, %x : tensor<3x3xf32>, tensor<3x3xf32>) outs(%start : tensor<3x3xf32>) -> tensor<3x3xf32>
  %e = tensor.empty() : tensor<3x3xf32>
  %r = linalg.transpose ins(%m : tensor<3x3xf32>) outs(%e : tensor<3x3xf32>) permutation = [1, 0]
  return %r : tensor<3x3xf32>
}
