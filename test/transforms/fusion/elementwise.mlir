// RUN: pyopt %s --linalg-fuse-elementwise-ops --verify-semantics | FileCheck %s

#id = affine_map<(i) -> (i)>
#id2 = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#col = affine_map<(i, j) -> (j)>
#diagonal = affine_map<(i) -> (i, i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
#binary = {indexing_maps = [#id, #id, #id], iterator_types = ["parallel"]}

// CHECK-LABEL: func @operand_used_twice
//       CHECK:   linalg.generic {{.*}} ins(%arg0 : tensor<5xf32>)
//  CHECK-NEXT:   ^bb0
//  CHECK-NEXT:     %[[E:.+]] = math.exp %in
//  CHECK-NEXT:     arith.mulf %[[E]], %[[E]]
//   CHECK-NOT:   linalg.generic
func.func @operand_used_twice(%x: tensor<5xf32>) -> tensor<5xf32> {
  %e = tensor.empty() : tensor<5xf32>
  %p = linalg.generic #unary ins(%x : tensor<5xf32>) outs(%e : tensor<5xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.exp %a : f32
    linalg.yield %v : f32
  } -> tensor<5xf32>
  %c = linalg.generic #binary ins(%p, %p : tensor<5xf32>, tensor<5xf32>) outs(%e : tensor<5xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %v = arith.mulf %a, %b : f32
    linalg.yield %v : f32
  } -> tensor<5xf32>
  return %c : tensor<5xf32>
}

// CHECK-LABEL: func @two_users_stay_apart
//       CHECK:   %[[P:.+]] = linalg.generic
//       CHECK:   linalg.generic {{.*}} ins(%[[P]] :
func.func @two_users_stay_apart(%x: tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>) {
  %e = tensor.empty() : tensor<5xf32>
  %p = linalg.generic #unary ins(%x : tensor<5xf32>) outs(%e : tensor<5xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.exp %a : f32
    linalg.yield %v : f32
  } -> tensor<5xf32>
  %c = linalg.generic #unary ins(%p : tensor<5xf32>) outs(%e : tensor<5xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = arith.negf %a : f32
    linalg.yield %v : f32
  } -> tensor<5xf32>
  return %p, %c : tensor<5xf32>, tensor<5xf32>
}

// The consumer reads transposed, so the producer's loop 0 is the fused op's loop 1.
// CHECK-LABEL: func @index_follows_the_map
//       CHECK:   linalg.index 1
//   CHECK-NOT:   linalg.generic
func.func @index_follows_the_map() -> tensor<3x2xi32> {
  %e = tensor.empty() : tensor<2x3xi32>
  %p = linalg.generic {indexing_maps = [#id2], iterator_types = ["parallel", "parallel"]} outs(%e : tensor<2x3xi32>) {
  ^bb0(%o: i32):
    %i = linalg.index 0 : index
    %v = arith.index_cast %i : index to i32
    linalg.yield %v : i32
  } -> tensor<2x3xi32>
  %f = tensor.empty() : tensor<3x2xi32>
  %c = linalg.generic {indexing_maps = [#swap, #id2], iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<2x3xi32>) outs(%f : tensor<3x2xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<3x2xi32>
  return %c : tensor<3x2xi32>
}

// It is the map of the result being read that counts: here the first is a diagonal and the second is fine.
// CHECK-LABEL: func @second_result_is_a_permutation
//       CHECK:   math.absf
//  CHECK-NEXT:   arith.negf
func.func @second_result_is_a_permutation(%x: tensor<4xf32>, %d: tensor<4x4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %p:2 = linalg.generic {indexing_maps = [#id, #diagonal, #id], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%d, %e : tensor<4x4xf32>, tensor<4xf32>) {
  ^bb0(%a: f32, %old: f32, %o: f32):
    %s = arith.addf %a, %old : f32
    %v = math.absf %s : f32
    linalg.yield %s, %v : f32, f32
  } -> (tensor<4x4xf32>, tensor<4xf32>)
  %c = linalg.generic #unary ins(%p#1 : tensor<4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = arith.negf %a : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %c : tensor<4xf32>
}

// CHECK-LABEL: func @second_result_is_not_a_permutation
//       CHECK:   %[[P:.+]]:2 = linalg.generic
//       CHECK:   linalg.generic {{.*}} ins(%[[P]]#1 :
func.func @second_result_is_not_a_permutation(%x: tensor<4xf32>, %d: tensor<4x4xf32>) -> tensor<4xf32> {
  %p:2 = linalg.generic {indexing_maps = [#id, #diagonal], iterator_types = ["parallel"]}
      outs(%x, %d : tensor<4xf32>, tensor<4x4xf32>) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %old, %a : f32, f32
  } -> (tensor<4xf32>, tensor<4x4xf32>)
  %e = tensor.empty() : tensor<4xf32>
  %c = linalg.generic {indexing_maps = [affine_map<(i) -> (2, i)>, #id], iterator_types = ["parallel"]}
      ins(%p#1 : tensor<4x4xf32>) outs(%e : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<4xf32>
  return %c : tensor<4xf32>
}

// CHECK-LABEL: func @reduction_keeps_its_trip_count
//       CHECK:   arith.constant dense<2> : tensor<2x7xi32>
//       CHECK:   %[[P:.+]] = linalg.generic
//       CHECK:   linalg.generic {{.*}} ins(%[[P]] :
//       CHECK:   linalg.generic {{.*}} ins(%cst :
func.func @reduction_keeps_its_trip_count(%x: tensor<2xi32>) -> tensor<2xi32> {
  %e = tensor.empty() : tensor<2x7xi32>
  %twos = arith.constant dense<2> : tensor<2x7xi32>
  %p = linalg.generic {indexing_maps = [#row, #id2], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2xi32>) outs(%e : tensor<2x7xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<2x7xi32>
  %c = linalg.generic {indexing_maps = [#id2, #row], iterator_types = ["parallel", "reduction"]}
      ins(%p : tensor<2x7xi32>) outs(%x : tensor<2xi32>) {
  ^bb0(%a: i32, %sum: i32):
    %v = arith.addi %a, %sum : i32
    linalg.yield %v : i32
  } -> tensor<2xi32>
  %d = linalg.generic {indexing_maps = [#id2, #row], iterator_types = ["parallel", "reduction"]}
      ins(%twos : tensor<2x7xi32>) outs(%c : tensor<2xi32>) {
  ^bb0(%a: i32, %sum: i32):
    %v = arith.addi %a, %sum : i32
    linalg.yield %v : i32
  } -> tensor<2xi32>
  return %d : tensor<2xi32>
}

// CHECK-LABEL: func @fill_and_splat_become_scalars
//       CHECK:   linalg.generic {{.*}} outs(
//  CHECK-NEXT:   ^bb0(%out: f32)
//  CHECK-NEXT:     arith.subf %arg0, %cst
func.func @fill_and_splat_become_scalars(%s: f32) -> tensor<5xf32> {
  %e = tensor.empty() : tensor<5xf32>
  %f = linalg.fill ins(%s : f32) outs(%e : tensor<5xf32>) -> tensor<5xf32>
  %k = arith.constant dense<1.5> : tensor<5xf32>
  %c = linalg.generic #binary ins(%f, %k : tensor<5xf32>, tensor<5xf32>) outs(%e : tensor<5xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %v = arith.subf %a, %b : f32
    linalg.yield %v : f32
  } -> tensor<5xf32>
  return %c : tensor<5xf32>
}

// CHECK-LABEL: func @constant_transpose
//  CHECK-NEXT:   arith.constant dense<{{\[\[}}1, 4], [2, 5], [3, 600]]> : tensor<3x2xi16>
//  CHECK-NEXT:   return
func.func @constant_transpose() -> tensor<3x2xi16> {
  %k = arith.constant dense<[[1, 2, 3], [4, 5, 600]]> : tensor<2x3xi16>
  %e = tensor.empty() : tensor<3x2xi16>
  %t = linalg.transpose ins(%k : tensor<2x3xi16>) outs(%e : tensor<3x2xi16>) permutation = [1, 0]
  return %t : tensor<3x2xi16>
}

// CHECK-LABEL: func @shared_constant_is_not_duplicated
//       CHECK:   linalg.transpose
func.func @shared_constant_is_not_duplicated() -> (tensor<2x1xi16>, tensor<1x2xi16>) {
  %k = arith.constant dense<[[1, 2]]> : tensor<1x2xi16>
  %e = tensor.empty() : tensor<2x1xi16>
  %t = linalg.transpose ins(%k : tensor<1x2xi16>) outs(%e : tensor<2x1xi16>) permutation = [1, 0]
  return %t, %k : tensor<2x1xi16>, tensor<1x2xi16>
}

func.func private @halve(%x: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %r = arith.mulf %x, %half : f32
  return %r : f32
}

// CHECK-LABEL: func @call_moves_into_the_consumer
//       CHECK:   linalg.generic
//   CHECK-NOT:   linalg.generic
//       CHECK:   return
func.func @call_moves_into_the_consumer(%x: tensor<4xf32>) -> tensor<4xf32> {
  %p = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = func.call @halve(%a) : (f32) -> f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %c = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%p : tensor<4xf32>) outs(%x : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.sin %a : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %c : tensor<4xf32>
}

memref.global "private" @scale : memref<f32> = dense<3.0>
func.func private @scaled(%x: f32) -> f32 {
  %cell = memref.get_global @scale : memref<f32>
  %s = memref.load %cell[] : memref<f32>
  %r = arith.mulf %x, %s : f32
  return %r : f32
}

// CHECK-LABEL: func @call_stays_ahead_of_a_store
//       CHECK:   func.call @scaled
//       CHECK:   memref.store
//   CHECK-NOT:   func.call
//       CHECK:   return
func.func @call_stays_ahead_of_a_store(%x: tensor<4xf32>, %s: f32) -> tensor<4xf32> {
  %cell = memref.get_global @scale : memref<f32>
  %p = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = func.call @scaled(%a) : (f32) -> f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  memref.store %s, %cell[] : memref<f32>
  %c = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%p : tensor<4xf32>) outs(%x : tensor<4xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.sin %a : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %c : tensor<4xf32>
}
