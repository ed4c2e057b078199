// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

!m = tensor<4x4xf32>
!v = tensor<4xf32>

// CHECK-LABEL: @maps_print_unless_they_are_the_default
// CHECK-NEXT: linalg.matmul ins(
// CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2)>, {{.*}}] {cast = #linalg.type_fn<cast_signed>} ins(
// CHECK-NEXT: linalg.contract indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>,
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<tanh> indexing_maps = [affine_map<(d0, d1) -> (d1)>,
func.func @maps_print_unless_they_are_the_default(%m: !m, %v: !v) {
  %0 = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%m, %m : !m, !m) outs(%m : !m) -> !m
  %1 = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_signed>} ins(%v, %m : !v, !m) outs(%m : !m) -> !m
  %2 = linalg.contract indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]
      ins(%m, %v : !m, !v) outs(%v : !v) -> !v
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<tanh>
      indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%v : !v) outs(%v : !v) -> !v
  %4 = linalg.elementwise kind=#linalg.elementwise_kind<tanh>
      indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>] ins(%v : !v) outs(%m : !m) -> !m
  return
}

// A body is short only if reading the short form gives it back: a reduction's init comes first.
// CHECK-LABEL: @short_and_long_bodies
// CHECK-NEXT: %mapped = linalg.map { arith.subf {fastmath = #arith.fastmath<nnan>} } ins(
// CHECK-NEXT: %reduced = linalg.reduce { arith.subf } ins({{.*}} dimensions = [1]
// CHECK-NEXT: %reduced_0 = linalg.reduce ins({{.*}} dimensions = [0] {note}
// CHECK-NEXT: (%in: f32, %init: f32) {
// CHECK-NEXT: arith.subf %in, %init
func.func @short_and_long_bodies(%m: !m, %v: !v) {
  %0 = linalg.map { arith.subf {fastmath = #arith.fastmath<nnan>} } ins(%v, %v : !v, !v) outs(%v : !v)
  %1 = linalg.reduce ins(%m : !m) outs(%v : !v) dimensions = [1] (%x: f32, %sum: f32) {
    %d = arith.subf %sum, %x : f32
    linalg.yield %d : f32
  }
  %2 = linalg.reduce ins(%m : !m) outs(%v : !v) dimensions = [0] {note} (%x: f32, %sum: f32) {
    %d = arith.subf %x, %sum : f32
    linalg.yield %d : f32
  }
  return
}

// CHECK-LABEL: @other_forms
// CHECK-NEXT: %transposed = linalg.transpose ins({{.*}}) permutation = [1, 0]
// CHECK-NEXT: linalg.broadcast ins({{.*}} : memref<f32>) outs({{.*}} : memref<4xf32>) dimensions = [0]
// CHECK-NEXT: linalg.softmax dimension(1) ins(
// CHECK-NEXT: linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>} ins(
// CHECK-NEXT: linalg.winograd_filter_transform fmr(F_2_3) ins(
func.func @other_forms(%m: !m, %v: !v, %one: memref<f32>, %row: memref<4xf32>, %x: tensor<?x?x?xf32>,
                       %filter: tensor<7x3x1x5xf32>, %tiles: tensor<4x1x5x7xf32>) {
  %0 = linalg.transpose ins(%m : !m) outs(%m : !m) permutation = [1, 0]
  linalg.broadcast ins(%one : memref<f32>) outs(%row : memref<4xf32>) dimensions = [0]
  %1 = linalg.softmax dimension(1) ins(%m : !m) outs(%m : !m) -> !m
  %2 = linalg.pooling_nwc_max <{strides = dense<2> : tensor<1xi64>}>
      ins(%x, %v : tensor<?x?x?xf32>, !v) outs(%x : tensor<?x?x?xf32>) -> tensor<?x?x?xf32>
  %3 = linalg.winograd_filter_transform fmr(F_2_3)
      ins(%filter : tensor<7x3x1x5xf32>) outs(%tiles : tensor<4x1x5x7xf32>) -> tensor<4x1x5x7xf32>
  return
}
