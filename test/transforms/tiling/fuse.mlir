// RUN: pyopt %s --split-input-file --transform-interpreter --canonicalize --verify-diagnostics --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: func @fill_in_place
// CHECK-NOT: linalg.fill
// CHECK: scf.for
// CHECK: linalg.fill
// CHECK: linalg.matmul
func.func @fill_in_place(%a: tensor<?x5xi32>, %b: tensor<5x6xi32>, %c: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %one = arith.constant 1 : i32
  %f = linalg.fill ins(%one : i32) outs(%c : tensor<?x6xi32>) -> tensor<?x6xi32>
  %r = linalg.matmul ins(%a, %b : tensor<?x5xi32>, tensor<5x6xi32>) outs(%f : tensor<?x6xi32>) -> tensor<?x6xi32>
  return %r : tensor<?x6xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @shared_output
// CHECK-NOT: linalg.fill
// CHECK: scf.forall
// CHECK: linalg.fill
func.func @shared_output(%a: tensor<?x5xi32>, %b: tensor<5x6xi32>, %c: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %one = arith.constant 1 : i32
  %f = linalg.fill ins(%one : i32) outs(%c : tensor<?x6xi32>) -> tensor<?x6xi32>
  %r = linalg.matmul ins(%a, %b : tensor<?x5xi32>, tensor<5x6xi32>) outs(%f : tensor<?x6xi32>) -> tensor<?x6xi32>
  return %r : tensor<?x6xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [0, 4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused:2 = transform.structured.fuse_into_containing_op %fill into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @yields_producer
// CHECK-NOT: linalg.generic
// CHECK: %[[BOTH:.+]]:2 = scf.forall
// CHECK: return %[[BOTH]]#0, %[[BOTH]]#1
func.func @yields_producer(%a: tensor<8xi32>, %b: tensor<8xi32>, %c: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %p = linalg.generic {doc = "first", indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<8xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %q = arith.muli %x, %w : i32
    %t = arith.addi %q, %o : i32
    linalg.yield %t : i32
  } -> tensor<8xi32>
  %r = linalg.generic {doc = "second", indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%p : tensor<8xi32>) outs(%c : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    %t = arith.addi %x, %o : i32
    linalg.yield %t : i32
  } -> tensor<8xi32>
  return %r, %p : tensor<8xi32>, tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %first = transform.structured.match attributes {doc = "first"} in %root
      : (!transform.any_op) -> !transform.any_op
    %second = transform.structured.match attributes {doc = "second"} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %second tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused:2 = transform.structured.fuse_into_containing_op %first into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @through_expansion
// CHECK: scf.for
// CHECK: linalg.add
// CHECK: tensor.expand_shape
// CHECK: linalg.mul
func.func @through_expansion(%a: tensor<12xi32>, %b: tensor<3x4xi32>) -> tensor<3x4xi32> {
  %p = linalg.add ins(%a, %a : tensor<12xi32>, tensor<12xi32>) outs(%a : tensor<12xi32>) -> tensor<12xi32>
  %e = tensor.expand_shape %p [[0, 1]] output_shape [3, 4] : tensor<12xi32> into tensor<3x4xi32>
  %r = linalg.mul ins(%e, %b : tensor<3x4xi32>, tensor<3x4xi32>) outs(%b : tensor<3x4xi32>) -> tensor<3x4xi32>
  return %r : tensor<3x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.mul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [1] {apply_cleanup}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// In code that never runs, an insertion may not fit the size that a cast hides. The cast must then stay.
// CHECK-LABEL: func @overrun
// CHECK: tensor.cast
// CHECK: scf.forall
func.func @overrun(%part: tensor<3xi32>, %small: tensor<1xi32>, %n: index) -> tensor<?xi32> {
  %any = tensor.cast %small : tensor<1xi32> to tensor<?xi32>
  %r = scf.forall (%i) in (%n) shared_outs(%out = %any) -> tensor<?xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[0] [3] [1] : tensor<3xi32> into tensor<?xi32>
    }
  }
  return %r : tensor<?xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}

// -----

// The producer reads its init by columns, of which the loop has overwritten some rows. It must not read the loop's.
// CHECK-LABEL: func @same_init
// CHECK: scf.for
// CHECK: %[[START:.+]] = tensor.extract_slice %arg1[0,
// CHECK: linalg.matmul {{.*}} outs(%[[START]] :
func.func @same_init(%a: tensor<4x4xi32>, %c: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %p = linalg.matmul ins(%a, %a : tensor<4x4xi32>, tensor<4x4xi32>) outs(%c : tensor<4x4xi32>) -> tensor<4x4xi32>
  %r = linalg.transpose ins(%p : tensor<4x4xi32>) outs(%c : tensor<4x4xi32>) permutation = [1, 0]
  return %r : tensor<4x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %first = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %second = transform.structured.match ops{["linalg.transpose"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %second tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused:2 = transform.structured.fuse_into_containing_op %first into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
