// Spellings of older and newer releases print in LLVM 22's form.
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s

!m = tensor<4x4xf32>
!b = tensor<2x4x4xf32>

// CHECK-LABEL: @transposed_matmuls
// CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>,
// CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, {{.*}} {cast = #linalg.type_fn<cast_unsigned>}
// CHECK-NEXT: linalg.batch_matmul indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d3, d1)>, affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>,
// CHECK-NEXT: linalg.batch_matmul indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>,
// CHECK-NEXT: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>,
func.func @transposed_matmuls(%m: !m, %b: !b) {
  %0 = linalg.matmul_transpose_a ins(%m, %m : !m, !m) outs(%m : !m) -> !m
  %1 = linalg.matmul_transpose_b {cast = #linalg.type_fn<cast_unsigned>} ins(%m, %m : !m, !m) outs(%m : !m) -> !m
  %2 = linalg.batch_matmul_transpose_a ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  %3 = linalg.batch_matmul_transpose_b ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  %4 = "linalg.matmul_transpose_a"(%m, %m, %m) ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %p = arith.mulf %x, %y : f32
    %s = arith.addf %sum, %p : f32
    linalg.yield %s : f32
  }) {operand_segment_sizes = array<i32: 2, 1>} : (!m, !m, !m) -> !m
  return
}

// CHECK-LABEL: @elementwise
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<div> indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> ()>,
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(
// CHECK-NEXT: linalg.generic
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %[[WIDE:.*]] = arith.uitofp %in : i8 to f32
// CHECK-NEXT: math.log %[[WIDE]]
func.func @elementwise(%m: !m, %s: f32, %bytes: tensor<4x4xi8>) {
  %0 = linalg.elemwise_unary ins(%m : !m) outs(%m : !m) -> !m
  %1 = linalg.elemwise_binary {fun = #linalg.binary_fn<div>} ins(%m, %s : !m, f32) outs(%m : !m) -> !m
  %2 = linalg.elementwise <sub> ins(%m, %m : !m, !m) outs(%m : !m) -> !m
  %3 = linalg.elemwise_unary {fun = #linalg.unary_fn<log>, cast = #linalg.type_fn<cast_unsigned>}
      ins(%bytes : tensor<4x4xi8>) outs(%m : !m) -> !m
  return
}

// CHECK-LABEL: @map_without_an_init_argument
// CHECK-NEXT: linalg.map { math.exp } ins(
func.func @map_without_an_init_argument(%m: !m) {
  %0 = linalg.map ins(%m : !m) outs(%m : !m) (%x: f32) {
    %e = math.exp %x : f32
    linalg.yield %e : f32
  }
  return
}
