// RUN: pyopt %s --split-input-file --transform-interpreter --canonicalize --verify-diagnostics --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: func @interchanged
// CHECK: scf.for {{.*}} step %c3
// CHECK: scf.for {{.*}} step %c4
// CHECK: affine.min
// CHECK: linalg.matmul {{.*}} : tensor<?x5xi32>, tensor<5x3xi32>)
func.func @interchanged(%a: tensor<?x5xi32>, %b: tensor<5x6xi32>, %c: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x5xi32>, tensor<5x6xi32>) outs(%c : tensor<?x6xi32>) -> tensor<?x6xi32>
  return %r : tensor<?x6xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [4, 3] interchange = [1, 0]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @threads
// CHECK: scf.forall ({{.*}}) in (4, 2)
// CHECK: affine.max
// CHECK: tensor.parallel_insert_slice
func.func @threads(%a: tensor<?x5xi32>, %b: tensor<5x6xi32>, %c: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x5xi32>, tensor<5x6xi32>) outs(%c : tensor<?x6xi32>) -> tensor<?x6xi32>
  return %r : tensor<?x6xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op num_threads [4, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @scalarized
// CHECK: scf.for {{.*}} step %c1
// CHECK-NOT: scf.for
// CHECK: linalg.matmul {{.*}} : tensor<1x5xi32>, tensor<5x6xi32>)
func.func @scalarized(%a: tensor<?x5xi32>, %b: tensor<5x6xi32>, %c: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x5xi32>, tensor<5x6xi32>) outs(%c : tensor<?x6xi32>) -> tensor<?x6xi32>
  return %r : tensor<?x6xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile = transform.structured.scalarize %op
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @buffers
// CHECK: scf.for
// CHECK-COUNT-2: memref.subview
// CHECK: linalg.copy
func.func @buffers(%a: memref<7xi32>, %b: memref<7xi32>) {
  linalg.copy ins(%a : memref<7xi32>) outs(%b : memref<7xi32>)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.copy"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// Each tile starts at a pair, so a slice will do.
// CHECK-LABEL: func @whole_pairs
// CHECK: tensor.extract_slice %arg0[%{{.*}}] [2] [1]
// CHECK-NOT: tensor.extract %
func.func @whole_pairs(%a: tensor<4xi32>, %b: tensor<8xi32>) -> tensor<8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<8xi32>
  return %r : tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @wrapped
// CHECK: scf.for
// CHECK: linalg.index
// CHECK: tensor.extract %
func.func @wrapped(%a: tensor<5xi32>, %b: tensor<8xi32>) -> tensor<8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 5)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<5xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<8xi32>
  return %r : tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @reversed
// CHECK: scf.for
// CHECK: linalg.index
// CHECK: tensor.extract %
func.func @reversed(%a: tensor<8xi32>, %b: tensor<8xi32>) -> tensor<8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (7 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<8xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<8xi32>
  return %r : tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @order_kept
// CHECK: scf.for
func.func @order_kept(%a: tensor<4x4xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%a : tensor<4x4xi32>) outs(%b : tensor<i32>) {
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
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @pad
// CHECK: scf.if
// CHECK: tensor.generate
// CHECK: else
// CHECK: tensor.pad
func.func @pad(%a: tensor<4xi32>, %v: i32) -> tensor<9xi32> {
  %r = tensor.pad %a low[3] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : i32
  } : tensor<4xi32> to tensor<9xi32>
  return %r : tensor<9xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @varying_pad(%a: tensor<4xi32>) -> tensor<9xi32> {
  // expected-note @below {{not one constant value}}
  %r = tensor.pad %a low[3] high[2] {
  ^bb0(%i: index):
    %v = arith.index_cast %i : index to i32
    tensor.yield %v : i32
  } : tensor<4xi32> to tensor<9xi32>
  return %r : tensor<9xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to apply}}
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @repack
// CHECK: scf.for
// CHECK: linalg.pack {{.*}} -> tensor<2x3xi32>
// CHECK: scf.for
// CHECK: linalg.unpack
func.func @repack(%a: tensor<11xi32>, %b: tensor<4x3xi32>, %v: i32) -> (tensor<4x3xi32>, tensor<11xi32>) {
  %p = linalg.pack %a padding_value(%v : i32) inner_dims_pos = [0] inner_tiles = [3] into %b : tensor<11xi32> -> tensor<4x3xi32>
  %u = linalg.unpack %b inner_dims_pos = [0] inner_tiles = [3] into %a : tensor<4x3xi32> -> tensor<11xi32>
  return %p, %u : tensor<4x3xi32>, tensor<11xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %pack = transform.structured.match ops{["linalg.pack"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %unpack = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %p:2 = transform.structured.tile_using_for %pack tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %u:2 = transform.structured.tile_using_for %unpack tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// A thread's offset is its number times a size made of two of the outer loop's. As dims, they would not read back.
// CHECK: affine_map<()[s0, s1, s2] -> (s0 * ((s1 + s2) ceildiv 2))>
// CHECK-LABEL: func @threads_in_a_loop
func.func @threads_in_a_loop(%a: tensor<7xi32>, %v: i32) -> tensor<9xi32> {
  %r = tensor.pad %a low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : i32
  } : tensor<7xi32> to tensor<9xi32>
  return %r : tensor<9xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %part, %threads = transform.structured.tile_using_forall %tile num_threads [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @size_from_parameter
// CHECK: scf.for {{.*}} step %c3
func.func @size_from_parameter(%a: tensor<7xi32>) -> tensor<7xi32> {
  %r = linalg.add ins(%a, %a : tensor<7xi32>, tensor<7xi32>) outs(%a : tensor<7xi32>) -> tensor<7xi32>
  return %r : tensor<7xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %size = transform.test_produce_param (3 : i64) : !transform.param<i64>
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [%size]
      : (!transform.any_op, !transform.param<i64>) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
