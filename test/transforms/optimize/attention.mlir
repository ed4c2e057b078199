// RUN: pyopt %s --split-input-file --linalg-raise-attention --verify-semantics --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --split-input-file --linalg-raise-attention --explain-all=missed -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY

#both = affine_map<(i, j) -> (i, j)>
!m = tensor<4x4xf32>

func.func private @uses_the_dialect(%a: tensor<4xf32>, %i: tensor<4xi32>) -> tensor<4xf32> {
  %r = iree_linalg_ext.gather dimension_map = [0] ins(%a, %i : tensor<4xf32>, tensor<4xi32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// The matmuls have one batch axis, and the softmax has two. The mask is the same for each head.
// CHECK-LABEL: @heads
//   CHECK-DAG: %[[SCALE:.+]] = arith.constant 2.500000e-01 : f32
//   CHECK-DAG: %[[Q:.+]] = tensor.expand_shape %arg0 {{.*}} into tensor<2x3x4x8xf32>
//   CHECK-DAG: %[[K:.+]] = tensor.expand_shape %arg1 {{.*}} into tensor<2x3x8x5xf32>
//   CHECK-DAG: %[[V:.+]] = tensor.expand_shape %arg2 {{.*}} into tensor<2x3x5x7xf32>
//       CHECK: %[[Y:.+]] = iree_linalg_ext.attention {{.*}} -> (d0, d3)>, {{.*}} ins(%[[Q]], %[[K]], %[[V]], %[[SCALE]], %arg3 :
//       CHECK: tensor.collapse_shape %[[Y]]
//   CHECK-NOT: linalg.batch_matmul
func.func @heads(%q: tensor<6x4x8xf32>, %k: tensor<6x8x5xf32>, %v: tensor<6x5x7xf32>, %mask: tensor<2x5xf32>) -> tensor<6x4x7xf32> {
  %four = arith.constant 4.0 : f32
  %zeros = arith.constant dense<0.0> : tensor<6x4x5xf32>
  %start = arith.constant dense<0.0> : tensor<6x4x7xf32>
  %e = tensor.empty() : tensor<2x3x4x5xf32>
  %s = linalg.batch_matmul ins(%q, %k : tensor<6x4x8xf32>, tensor<6x8x5xf32>) outs(%zeros : tensor<6x4x5xf32>) -> tensor<6x4x5xf32>
  %split = tensor.expand_shape %s [[0, 1], [2], [3]] output_shape [2, 3, 4, 5] : tensor<6x4x5xf32> into tensor<2x3x4x5xf32>
  %t = linalg.generic {
      indexing_maps = [affine_map<(b, h, m, l) -> (b, l)>, affine_map<(b, h, m, l) -> (b, h, m, l)>, affine_map<(b, h, m, l) -> (b, h, m, l)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%mask, %split : tensor<2x5xf32>, tensor<2x3x4x5xf32>) outs(%e : tensor<2x3x4x5xf32>) {
  ^bb0(%m: f32, %x: f32, %_: f32):
    %scaled = arith.divf %x, %four : f32
    %r = arith.addf %m, %scaled : f32
    linalg.yield %r : f32
  } -> tensor<2x3x4x5xf32>
  %p = linalg.softmax dimension(3) ins(%t : tensor<2x3x4x5xf32>) outs(%e : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  %merged = tensor.collapse_shape %p [[0, 1], [2], [3]] : tensor<2x3x4x5xf32> into tensor<6x4x5xf32>
  %y = linalg.batch_matmul ins(%merged, %v : tensor<6x4x5xf32>, tensor<6x5x7xf32>) outs(%start : tensor<6x4x7xf32>) -> tensor<6x4x7xf32>
  return %y : tensor<6x4x7xf32>
}

// The keys come first in one contraction and the values in the other, and the number of keys is dynamic.
// CHECK-LABEL: @swapped
//       CHECK: iree_linalg_ext.attention {{.*}} ins(%arg0, %arg1, %arg2,
func.func @swapped(%q: tensor<4x8xf32>, %k: tensor<?x8xf32>, %v: tensor<3x?xf32>) -> tensor<3x4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %start = arith.constant dense<0.0> : tensor<3x4xf32>
  %n = tensor.dim %k, %c0 : tensor<?x8xf32>
  %e = tensor.empty(%n) : tensor<4x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%e : tensor<4x?xf32>) -> tensor<4x?xf32>
  %s = linalg.contract indexing_maps = [affine_map<(m, l, k) -> (l, k)>, affine_map<(m, l, k) -> (m, k)>, affine_map<(m, l, k) -> (m, l)>]
      ins(%k, %q : tensor<?x8xf32>, tensor<4x8xf32>) outs(%zeros : tensor<4x?xf32>) -> tensor<4x?xf32>
  %p = linalg.softmax dimension(1) ins(%s : tensor<4x?xf32>) outs(%e : tensor<4x?xf32>) -> tensor<4x?xf32>
  %y = linalg.contract indexing_maps = [affine_map<(n, m, l) -> (n, l)>, affine_map<(n, m, l) -> (m, l)>, affine_map<(n, m, l) -> (n, m)>]
      ins(%v, %p : tensor<3x?xf32>, tensor<4x?xf32>) outs(%start : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %y : tensor<3x4xf32>
}

// CHECK-LABEL: @selected
//       CHECK: iree_linalg_ext.attention {{.*}} f32, tensor<4x4xi1>)
func.func @selected(%q: !m, %k: !m, %v: !m, %mask: tensor<4x4xi1>) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %low = arith.constant 0xFF800000 : f32
  %t = linalg.generic {indexing_maps = [#both, #both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%s, %mask : !m, tensor<4x4xi1>) outs(%zeros : !m) {
  ^bb0(%x: f32, %m: i1, %_: f32):
    %r = arith.select %m, %x, %low : f32
    linalg.yield %r : f32
  } -> !m
  %p = linalg.softmax dimension(1) ins(%t : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @finite_filler
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the scores get more than a constant scale and then a mask
func.func @finite_filler(%q: !m, %k: !m, %v: !m, %mask: tensor<4x4xi1>) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %low = arith.constant -9.0 : f32
  %t = linalg.generic {indexing_maps = [#both, #both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%s, %mask : !m, tensor<4x4xi1>) outs(%zeros : !m) {
  ^bb0(%x: f32, %m: i1, %_: f32):
    %r = arith.select %m, %x, %low : f32
    linalg.yield %r : f32
  } -> !m
  %p = linalg.softmax dimension(1) ins(%t : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @scaled_by_a_tensor
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the scores get more than a constant scale and then a mask
func.func @scaled_by_a_tensor(%q: !m, %k: !m, %v: !m, %mask: !m) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %t = linalg.generic {indexing_maps = [#both, #both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%s, %mask : !m, !m) outs(%zeros : !m) {
  ^bb0(%x: f32, %m: f32, %_: f32):
    %r = arith.mulf %x, %m : f32
    linalg.yield %r : f32
  } -> !m
  %p = linalg.softmax dimension(1) ins(%t : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @masked_then_scaled
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the scores get more than a constant scale and then a mask
func.func @masked_then_scaled(%q: !m, %k: !m, %v: !m, %mask: !m, %c: f32) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %t = linalg.generic {indexing_maps = [#both, #both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%s, %mask : !m, !m) outs(%zeros : !m) {
  ^bb0(%x: f32, %m: f32, %_: f32):
    %sum = arith.addf %x, %m : f32
    %r = arith.mulf %sum, %c : f32
    linalg.yield %r : f32
  } -> !m
  %p = linalg.softmax dimension(1) ins(%t : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @divisor
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the scores get more than a constant scale and then a mask
func.func @divisor(%q: !m, %k: !m, %v: !m, %mask: !m, %c: f32) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %t = linalg.generic {indexing_maps = [#both, #both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%s, %mask : !m, !m) outs(%zeros : !m) {
  ^bb0(%x: f32, %m: f32, %_: f32):
    %r = arith.divf %c, %x : f32
    linalg.yield %r : f32
  } -> !m
  %p = linalg.softmax dimension(1) ins(%t : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @transposed
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the scores get more than a constant scale and then a mask
func.func @transposed(%q: !m, %k: !m, %v: !m, %mask: !m) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %t = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, #both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%s, %mask : !m, !m) outs(%zeros : !m) {
  ^bb0(%x: f32, %m: f32, %_: f32):
    %r = arith.addf %x, %m : f32
    linalg.yield %r : f32
  } -> !m
  %p = linalg.softmax dimension(1) ins(%t : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @columns
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the softmax does not run along the last axis
func.func @columns(%q: !m, %k: !m, %v: !m) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %p = linalg.softmax dimension(0) ins(%s : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @weights_returned
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the scores are needed elsewhere too
func.func @weights_returned(%q: !m, %k: !m, %v: !m) -> (!m, !m) {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %p = linalg.softmax dimension(1) ins(%s : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y, %p : !m, !m
}

// CHECK-LABEL: @summed_over_queries
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): the loops do not divide
func.func @summed_over_queries(%q: !m, %k: !m, %v: !m) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %p = linalg.softmax dimension(1) ins(%s : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%v, %p : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: @onto_a_bias
//       CHECK: linalg.softmax
func.func @onto_a_bias(%q: !m, %k: !m, %v: !m) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %p = linalg.softmax dimension(1) ins(%s : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%q : !m) -> !m
  return %y : !m
}

// -----

!m = tensor<4x4xf32>

// CHECK-LABEL: @without_the_dialect
//       CHECK: linalg.softmax
// WHY: not raised: %y (linalg.matmul): this is attention, but the file has no op of iree_linalg_ext
func.func @without_the_dialect(%q: !m, %k: !m, %v: !m) -> !m {
  %zeros = arith.constant dense<0.0> : !m
  %s = linalg.matmul ins(%q, %k : !m, !m) outs(%zeros : !m) -> !m
  %p = linalg.softmax dimension(1) ins(%s : !m) outs(%zeros : !m) -> !m
  %y = linalg.matmul ins(%p, %v : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}
