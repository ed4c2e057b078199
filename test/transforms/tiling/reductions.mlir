// RUN: pyopt %s --split-input-file --transform-interpreter --canonicalize --verify-diagnostics --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: func @in_sequence
// CHECK: linalg.fill {{.*}} tensor<5xi32>
// CHECK: scf.for
// CHECK: iterator_types = ["parallel"]
// CHECK: linalg.reduce
func.func @in_sequence(%a: tensor<?xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<?xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %made:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [5]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @in_parallel
// CHECK: linalg.fill {{.*}} tensor<3xi32>
// CHECK: scf.forall
// CHECK: iterator_types = ["reduction"]
// CHECK: linalg.reduce
func.func @in_parallel(%a: tensor<12xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<12xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %made:4 = transform.structured.tile_reduction_using_forall %op by tile_sizes = [5]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @not_associative(%a: tensor<12xi32>, %b: tensor<i32>) -> tensor<i32> {
  // expected-error @below {{not accumulated by one op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<12xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %three = arith.constant 3 : i32
    %p = arith.muli %o, %three : i32
    %t = arith.addi %p, %x : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to tile using partial reduction}}
    %made:4 = transform.structured.tile_reduction_using_for %op by tile_sizes = [5]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @interleaved
// CHECK: output_shape [3, 4]
// CHECK: iterator_types = ["reduction", "parallel"]
// CHECK: iterator_types = ["reduction"]
func.func @interleaved(%a: tensor<12xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<12xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %made:4 = transform.structured.split_reduction %op {split_factor = 4, inner_parallel}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @not_divisible(%a: tensor<12xi32>, %b: tensor<i32>) -> tensor<i32> {
  // expected-note @below {{divide the static size}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<12xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %t = arith.addi %x, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to apply}}
    %made:4 = transform.structured.split_reduction %op {split_factor = 5}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @split
// CHECK: ins(%{{.*}} : tensor<5xi32>)
// CHECK: ins(%{{.*}} : tensor<7xi32>)
func.func @split(%a: tensor<12xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<12xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after 5 {dimension = 0} : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @falling_sizes
// CHECK: ins(%{{.*}} : tensor<10xi32>)
// CHECK: ins(%{{.*}} : tensor<2xi32>)
// CHECK: ins(%{{.*}} : tensor<1xi32>)
func.func @falling_sizes(%a: tensor<13xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<13xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %sizes, %chunks = transform.structured.continuous_tile_sizes %op {dimension = 0, target_size = 5}
      : (!transform.any_op) -> !transform.param<i64>
    %parts = transform.structured.split %op after %chunks {dimension = 0, multiway} : !transform.any_op, !transform.param<i64>
    transform.yield
  }
}

// -----

// 13 is two tiles of 4 and one of 5.
// CHECK-LABEL: func @two_sizes
// CHECK: ins(%{{.*}} : tensor<8xi32>)
// CHECK: ins(%{{.*}} : tensor<5xi32>)
func.func @two_sizes(%a: tensor<13xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<13xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %low, %high, %point = transform.structured.multitile_sizes %op {dimension = 0, target_size = 5}
      : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after %point {dimension = 0} : !transform.any_op, !transform.any_op
    transform.yield
  }
}
