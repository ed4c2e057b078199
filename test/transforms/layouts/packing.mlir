// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics --verify-semantics | FileCheck %s

// CHECK-LABEL: func @product
// CHECK: linalg.pack %arg0 padding_value({{.*}}) inner_dims_pos = [0] inner_tiles = [2]
// CHECK: linalg.pack %arg1 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3]
// CHECK: linalg.unpack
func.func @product(%a: tensor<5x3xf32>, %b: tensor<3x6xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x6xf32>) outs(%c : tensor<5x6xf32>) -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.pack %op packed_sizes = [2, 3, 0] : (!transform.any_op) -> (!transform.any_op)
    %b = transform.get_producer_of_operand %new[1] : (!transform.any_op) -> !transform.any_op
    %t:3 = transform.structured.pack_transpose %b with_compute_op(%new) outer_perm = [1, 0] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @divisor_is_padded_with_one
// CHECK: %[[ONE:c1_i32.*]] = arith.constant 1
// CHECK: padding_value(%[[ONE]]
func.func @divisor_is_padded_with_one(%x: tensor<5xi32>, %y: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x, %y : tensor<5xi32>, tensor<5xi32>) outs(%y : tensor<5xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %v = arith.divui %a, %b : i32
    linalg.yield %v : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.pack %op packed_sizes = [4] : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

func.func @count(%x: tensor<3x5xi32>, %s: tensor<3xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x5xi32>) outs(%s : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %one = arith.constant 1 : i32
    %v = arith.addi %out, %one : i32
    linalg.yield %v : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{the padding of loop 1 would be reduced into the result}}
    %new = transform.structured.pack %op packed_sizes = [0, 4] : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @greedy
// CHECK: linalg.generic
// CHECK-SAME: tensor<3x1x4x2xf32>, tensor<1x1x4x8xf32>
func.func @greedy(%a: tensor<5x3xf32>, %b: tensor<3x6xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x6xf32>) outs(%c : tensor<5x6xf32>) -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.pack_greedily %op matmul_packed_sizes = [2, 0, 4] matmul_padded_sizes_next_multiple_of = [0, 8, 0]
      matmul_inner_dims_order = [1, 2, 0] : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @no_product
// CHECK-NOT: linalg.pack
func.func @no_product(%x: tensor<3x5xf32>, %s: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x5xf32>) outs(%s : tensor<3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %v = arith.maximumf %in, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.pack_greedily %op matmul_packed_sizes = [2, 2, 2] matmul_inner_dims_order = [0, 1, 2] : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}
