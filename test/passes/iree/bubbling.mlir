// RUN: pyopt %s --iree-dispatch-creation-bubble-up-expand-shapes --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-dispatch-creation-bubble-up-expand-shapes=enable-reshape-movement-across-reductions --mlir-print-local-scope --verify-semantics=strict | FileCheck %s --check-prefix=ALL
// RUN: pyopt %s --iree-dispatch-creation-bubble-up-expand-shapes --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// WHY-DAG: reshape, moved above a concat
// WHY-DAG: the slice cuts an axis that the reshape splits

#i = affine_map<(i) -> (i)>
#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
#flat = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
#sum_rows = {indexing_maps = [#ij, #row], iterator_types = ["parallel", "reduction"]}

// CHECK-LABEL: @above_elementwise(
// CHECK-NEXT: tensor.expand_shape %arg0
func.func @above_elementwise(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %e_init = tensor.empty() : tensor<6xf32>
  %e = linalg.generic #flat ins(%x : tensor<6xf32>) outs(%e_init : tensor<6xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %e [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: @above_reduction(
// CHECK-NEXT: linalg.generic
// ALL-LABEL: @above_reduction(
// ALL-NEXT: tensor.expand_shape %arg0
func.func @above_reduction(%x: tensor<6x2xf32>, %y: tensor<6xf32>) -> tensor<2x3xf32> {
  %s = linalg.generic #sum_rows ins(%x : tensor<6x2xf32>) outs(%y : tensor<6xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %s [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: @above_slice(
// CHECK-NEXT: tensor.expand_shape %arg0
// CHECK-NEXT: [0, 0, 1] [2, 3, 1]
func.func @above_slice(%x: tensor<6x4xf32>) -> tensor<2x3xf32> {
  %s = tensor.extract_slice %x[0, 1] [6, 1] [1, 1] : tensor<6x4xf32> to tensor<6xf32>
  %r = tensor.expand_shape %s [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: @slice_of_split_axis(
// CHECK-NEXT: tensor.extract_slice
func.func @slice_of_split_axis(%x: tensor<8xf32>) -> tensor<2x3xf32> {
  %s = tensor.extract_slice %x[1] [6] [1] : tensor<8xf32> to tensor<6xf32>
  %r = tensor.expand_shape %s [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: @above_concat(
// CHECK: tensor.concat {{.*}} (tensor<1x3xf32>, tensor<2x3xf32>)
func.func @above_concat(%x: tensor<3xf32>, %y: tensor<6xf32>) -> tensor<3x3xf32> {
  %c = tensor.concat dim(0) %x, %y : (tensor<3xf32>, tensor<6xf32>) -> tensor<9xf32>
  %r = tensor.expand_shape %c [[0, 1]] output_shape [3, 3] : tensor<9xf32> into tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}

// CHECK-LABEL: @uneven_parts(
// CHECK-NEXT: tensor.concat
func.func @uneven_parts(%x: tensor<2xf32>, %y: tensor<4xf32>) -> tensor<2x3xf32> {
  %c = tensor.concat dim(0) %x, %y : (tensor<2xf32>, tensor<4xf32>) -> tensor<6xf32>
  %r = tensor.expand_shape %c [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: @slice_of_positions(
// CHECK-NEXT: tensor.extract_slice %arg0[2, 1] [1, 3]
// CHECK: + 1)>
// CHECK: } -> tensor<3xindex>
func.func @slice_of_positions(%x: tensor<4x4xindex>) -> tensor<3xindex> {
  %p_init = tensor.empty() : tensor<4x4xindex>
  %p = linalg.generic #unary ins(%x : tensor<4x4xindex>) outs(%p_init : tensor<4x4xindex>) {
  ^bb0(%a: index, %out: index):
    %j = linalg.index 1 : index
    %value = arith.addi %a, %j : index
    linalg.yield %value : index
  } -> tensor<4x4xindex>
  %s = tensor.extract_slice %p[2, 1] [1, 3] [1, 1] : tensor<4x4xindex> to tensor<3xindex>
  return %s : tensor<3xindex>
}

// CHECK-LABEL: @strided_slice(
// CHECK: math.exp
// CHECK: tensor.extract_slice
func.func @strided_slice(%x: tensor<4x4xf32>) -> tensor<2x3xf32> {
  %e_init = tensor.empty() : tensor<4x4xf32>
  %e = linalg.generic #unary ins(%x : tensor<4x4xf32>) outs(%e_init : tensor<4x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<4x4xf32>
  %s = tensor.extract_slice %e[0, 0] [2, 3] [2, 1] : tensor<4x4xf32> to tensor<2x3xf32>
  return %s : tensor<2x3xf32>
}

// CHECK-LABEL: @through_attention(
// CHECK: iree_linalg_ext.attention {{.*}} ins(%arg0,
// CHECK: tensor.collapse_shape
func.func @through_attention(%q: tensor<2x2x4xf32>, %k: tensor<4x4xf32>, %v: tensor<4x4xf32>, %o: tensor<4x4xf32>, %scale: f32) -> tensor<4x4xf32> {
  %c = tensor.collapse_shape %q [[0, 1], [2]] : tensor<2x2x4xf32> into tensor<4x4xf32>
  %r = iree_linalg_ext.attention <indexing_maps = [affine_map<(m, k, l, n) -> (m, k)>, affine_map<(m, k, l, n) -> (l, k)>, affine_map<(m, k, l, n) -> (l, n)>, affine_map<(m, k, l, n) -> ()>, affine_map<(m, k, l, n) -> (m, n)>]>
      ins(%c, %k, %v, %scale : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, f32) outs(%o : tensor<4x4xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
