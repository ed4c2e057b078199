// RUN: pyopt %s --split-input-file --test-linalg-transform-patterns=test-bubble-up-extract-slice-op-pattern \
// RUN:   --test-linalg-transform-patterns=test-swap-subtensor-padtensor \
// RUN:   --test-linalg-transform-patterns=test-swap-extract-slice-with-fill-pattern \
// RUN:   --transform-interpreter --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: func @indexed
// CHECK: linalg.generic {{.*}} ins(%{{.*}} : tensor<3xi32>)
// CHECK: affine.apply
func.func @indexed(%a: tensor<9xi32>, %b: tensor<9xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<9xi32>) outs(%b : tensor<9xi32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<9xi32>
  %s = tensor.extract_slice %r[2] [3] [1] : tensor<9xi32> to tensor<3xi32>
  return %s : tensor<3xi32>
}

// CHECK-LABEL: func @strided
// CHECK: linalg.generic {{.*}} ins(%{{.*}} : tensor<9xi32>)
func.func @strided(%a: tensor<9xi32>, %b: tensor<9xi32>) -> tensor<3xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<9xi32>) outs(%b : tensor<9xi32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<9xi32>
  %s = tensor.extract_slice %r[2] [3] [2] : tensor<9xi32> to tensor<3xi32>
  return %s : tensor<3xi32>
}

// CHECK-LABEL: func @pad
// CHECK: tensor.extract_slice %arg0[0] [2] [1]
// CHECK: tensor.pad {{.*}} low[1] high[0]
func.func @pad(%a: tensor<4xi32>, %v: i32) -> tensor<3xi32> {
  %r = tensor.pad %a low[3] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : i32
  } : tensor<4xi32> to tensor<9xi32>
  %s = tensor.extract_slice %r[2] [3] [1] : tensor<9xi32> to tensor<3xi32>
  return %s : tensor<3xi32>
}

// CHECK-LABEL: func @fill
// CHECK: linalg.fill {{.*}} -> tensor<3xi32>
func.func @fill(%a: tensor<9xi32>, %v: i32) -> tensor<3xi32> {
  %r = linalg.fill ins(%v : i32) outs(%a : tensor<9xi32>) -> tensor<9xi32>
  %s = tensor.extract_slice %r[2] [3] [2] : tensor<9xi32> to tensor<3xi32>
  return %s : tensor<3xi32>
}

// CHECK-LABEL: func @shared_fill
// CHECK: linalg.fill {{.*}} -> tensor<9xi32>
// CHECK-NOT: linalg.fill
func.func @shared_fill(%a: tensor<9xi32>, %v: i32) -> (tensor<3xi32>, tensor<9xi32>) {
  %r = linalg.fill ins(%v : i32) outs(%a : tensor<9xi32>) -> tensor<9xi32>
  %s = tensor.extract_slice %r[2] [3] [2] : tensor<9xi32> to tensor<3xi32>
  return %s, %r : tensor<3xi32>, tensor<9xi32>
}

// CHECK-LABEL: func @inside_a_row
// CHECK: tensor.extract_slice %arg0[1, 1] [1, 2]
func.func @inside_a_row(%a: tensor<3x4xi32>) -> tensor<2xi32> {
  %c = tensor.collapse_shape %a [[0, 1]] : tensor<3x4xi32> into tensor<12xi32>
  %s = tensor.extract_slice %c[5] [2] [1] : tensor<12xi32> to tensor<2xi32>
  return %s : tensor<2xi32>
}

// CHECK-LABEL: func @across_rows
// CHECK: tensor.extract_slice %collapsed
func.func @across_rows(%a: tensor<3x4xi32>) -> tensor<2xi32> {
  %c = tensor.collapse_shape %a [[0, 1]] : tensor<3x4xi32> into tensor<12xi32>
  %s = tensor.extract_slice %c[3] [2] [1] : tensor<12xi32> to tensor<2xi32>
  return %s : tensor<2xi32>
}

// CHECK-LABEL: func @whole_rows
// CHECK: tensor.extract_slice %arg0[%{{.*}}] [8]
func.func @whole_rows(%a: tensor<12xi32>) -> tensor<2x4xi32> {
  %e = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<12xi32> into tensor<3x4xi32>
  %s = tensor.extract_slice %e[1, 0] [2, 4] [1, 1] : tensor<3x4xi32> to tensor<2x4xi32>
  return %s : tensor<2x4xi32>
}

// CHECK-LABEL: func @columns
// CHECK: tensor.extract_slice %expanded
func.func @columns(%a: tensor<12xi32>) -> tensor<2x3xi32> {
  %e = tensor.expand_shape %a [[0, 1]] output_shape [3, 4] : tensor<12xi32> into tensor<3x4xi32>
  %s = tensor.extract_slice %e[1, 0] [2, 3] [1, 1] : tensor<3x4xi32> to tensor<2x3xi32>
  return %s : tensor<2x3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.tensor.bubble_up_extract_slice
    } : !transform.any_op
    transform.yield
  }
}

// -----

// The second run starts in a row that depends on the dynamic size.
// CHECK-LABEL: func @collapsed_dynamic_axis
// CHECK-DAG: tensor.extract_slice %arg0[0, 0, 1] [1, 1, 1]
// CHECK-DAG: tensor.extract_slice %{{collapsed.*}}[3] [1] [1]
func.func @collapsed_dynamic_axis(%a: tensor<5x?x3xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
  %flat = tensor.collapse_shape %a [[0, 1, 2]] : tensor<5x?x3xi32> into tensor<?xi32>
  %near = tensor.extract_slice %flat[1] [1] [1] : tensor<?xi32> to tensor<1xi32>
  %far = tensor.extract_slice %flat[3] [1] [1] : tensor<?xi32> to tensor<1xi32>
  return %near, %far : tensor<1xi32>, tensor<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %op { transform.apply_patterns.tensor.bubble_up_extract_slice } : !transform.any_op
    transform.yield
  }
}
