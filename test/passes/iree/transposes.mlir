// RUN: pyopt %s --iree-global-opt-propagate-linalg-transpose --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-global-opt-propagate-linalg-transpose="enable-aggressive-propagation enable-aggressive-propagation-through-conv enable-edge-reshape-propagation enable-sink-transpose-through-pad" --mlir-print-local-scope --verify-semantics=strict | FileCheck %s --check-prefix=ALL
// RUN: pyopt %s --iree-global-opt-propagate-linalg-transpose --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// WHY-DAG: transpose, moved past an elementwise op
// WHY-DAG: a convolution keeps its layout
// WHY-DAG: would not lie in one piece

#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}

// CHECK-LABEL: @cancel(
// CHECK-NOT: linalg.transpose
// CHECK: ins(%arg0 :
// CHECK-NOT: linalg.transpose
// CHECK: return
func.func @cancel(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %e_init = tensor.empty() : tensor<3x2xf32>
  %e = linalg.generic #unary ins(%t : tensor<3x2xf32>) outs(%e_init : tensor<3x2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<3x2xf32>
  %back_init = tensor.empty() : tensor<2x3xf32>
  %back = linalg.transpose ins(%e : tensor<3x2xf32>) outs(%back_init : tensor<2x3xf32>) permutation = [1, 0]
  return %back : tensor<2x3xf32>
}

// The old values take part, so they must move with the op.
// CHECK-LABEL: @reads_outs(
// CHECK: linalg.transpose ins(%arg1 :
// CHECK: arith.subf
func.func @reads_outs(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %d = linalg.generic #unary ins(%t : tensor<3x2xf32>) outs(%y : tensor<3x2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.subf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<3x2xf32>
  return %d : tensor<3x2xf32>
}

// CHECK-LABEL: @into_matmul(
// CHECK-NEXT: linalg.matmul indexing_maps = [{{.*}} -> (d1, d2)>, {{.*}} ins(%arg0, %arg1 :
func.func @into_matmul(%x: tensor<2x3xf32>, %w: tensor<2x3xf32>, %y: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%w : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %m = linalg.matmul ins(%x, %t : tensor<2x3xf32>, tensor<3x2xf32>) outs(%y : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %m : tensor<2x2xf32>
}

// CHECK-LABEL: @out_of_matmul(
// CHECK: linalg.matmul
// CHECK: linalg.transpose
// ALL-LABEL: @out_of_matmul(
// ALL: %[[START:.+]] = linalg.transpose ins(%arg2 :
// ALL-NEXT: linalg.generic {{.*}} outs(%[[START]] :
func.func @out_of_matmul(%x: tensor<2x3xf32>, %w: tensor<3x4xf32>, %y: tensor<2x4xf32>) -> tensor<4x2xf32> {
  %m = linalg.matmul ins(%x, %w : tensor<2x3xf32>, tensor<3x4xf32>) outs(%y : tensor<2x4xf32>) -> tensor<2x4xf32>
  %t_init = tensor.empty() : tensor<4x2xf32>
  %t = linalg.transpose ins(%m : tensor<2x4xf32>) outs(%t_init : tensor<4x2xf32>) permutation = [1, 0]
  return %t : tensor<4x2xf32>
}

// CHECK-LABEL: @two_readers(
// CHECK: %[[T:.+]] = linalg.transpose
// CHECK: linalg.generic {{.*}} ins(%[[T]] :
func.func @two_readers(%x: tensor<2x3xf32>) -> (tensor<3x2xf32>, tensor<3x2xf32>) {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %e_init = tensor.empty() : tensor<3x2xf32>
  %e = linalg.generic #unary ins(%t : tensor<3x2xf32>) outs(%e_init : tensor<3x2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<3x2xf32>
  return %e, %t : tensor<3x2xf32>, tensor<3x2xf32>
}

// CHECK-LABEL: @convolution(
// CHECK: linalg.transpose
// CHECK: linalg.conv_1d_nwc_wcf
// ALL-LABEL: @convolution(
// ALL-NEXT: linalg.generic {{.*}} ins(%arg0, %arg1 :
func.func @convolution(%x: tensor<1x2x5xf32>, %w: tensor<2x2x3xf32>, %y: tensor<1x4x3xf32>) -> tensor<1x4x3xf32> {
  %t_init = tensor.empty() : tensor<1x5x2xf32>
  %t = linalg.transpose ins(%x : tensor<1x2x5xf32>) outs(%t_init : tensor<1x5x2xf32>) permutation = [0, 2, 1]
  %c = linalg.conv_1d_nwc_wcf ins(%t, %w : tensor<1x5x2xf32>, tensor<2x2x3xf32>) outs(%y : tensor<1x4x3xf32>) -> tensor<1x4x3xf32>
  return %c : tensor<1x4x3xf32>
}

// CHECK-LABEL: @whole_rows(
// CHECK-NEXT: tensor.extract_slice %arg0[1, 0] [2, 3]
func.func @whole_rows(%x: tensor<4x3xf32>) -> tensor<3x2xf32> {
  %t_init = tensor.empty() : tensor<3x4xf32>
  %t = linalg.transpose ins(%x : tensor<4x3xf32>) outs(%t_init : tensor<3x4xf32>) permutation = [1, 0]
  %s = tensor.extract_slice %t[0, 1] [3, 2] [1, 1] : tensor<3x4xf32> to tensor<3x2xf32>
  return %s : tensor<3x2xf32>
}

// CHECK-LABEL: @scattered_slice(
// CHECK: linalg.transpose
// CHECK-NEXT: tensor.extract_slice
func.func @scattered_slice(%x: tensor<4x3xf32>) -> tensor<2x4xf32> {
  %t_init = tensor.empty() : tensor<3x4xf32>
  %t = linalg.transpose ins(%x : tensor<4x3xf32>) outs(%t_init : tensor<3x4xf32>) permutation = [1, 0]
  %s = tensor.extract_slice %t[1, 0] [2, 4] [1, 1] : tensor<3x4xf32> to tensor<2x4xf32>
  return %s : tensor<2x4xf32>
}

// CHECK-LABEL: @at_the_edge(
// CHECK: linalg.transpose
// CHECK-NEXT: tensor.expand_shape
// ALL-LABEL: @at_the_edge(
// ALL-NEXT: tensor.expand_shape %arg0
// ALL: permutation = [2, 0, 1]
func.func @at_the_edge(%x: tensor<4x3xf32>) -> tensor<3x2x2xf32> {
  %t_init = tensor.empty() : tensor<3x4xf32>
  %t = linalg.transpose ins(%x : tensor<4x3xf32>) outs(%t_init : tensor<3x4xf32>) permutation = [1, 0]
  %e = tensor.expand_shape %t [[0], [1, 2]] output_shape [3, 2, 2] : tensor<3x4xf32> into tensor<3x2x2xf32>
  return %e : tensor<3x2x2xf32>
}

// CHECK-LABEL: @pad(
// CHECK: tensor.pad %transposed
// ALL-LABEL: @pad(
// ALL-NEXT: tensor.pad %arg0 low[0, 1]
func.func @pad(%x: tensor<2x3xf32>, %v: f32) -> tensor<4x2xf32> {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %p = tensor.pad %t low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %v : f32
  } : tensor<3x2xf32> to tensor<4x2xf32>
  return %p : tensor<4x2xf32>
}

// CHECK-LABEL: @attention_values(
// CHECK-NEXT: iree_linalg_ext.attention {{.*}} -> (d3, d2)>, {{.*}} ins(%arg0, %arg1, %arg2, %arg4 :
func.func @attention_values(%q: tensor<4x4xf32>, %k: tensor<4x4xf32>, %v: tensor<4x4xf32>, %o: tensor<4x4xf32>, %scale: f32) -> tensor<4x4xf32> {
  %t_init = tensor.empty() : tensor<4x4xf32>
  %t = linalg.transpose ins(%v : tensor<4x4xf32>) outs(%t_init : tensor<4x4xf32>) permutation = [1, 0]
  %r = iree_linalg_ext.attention <indexing_maps = [affine_map<(m, k, l, n) -> (m, k)>, affine_map<(m, k, l, n) -> (l, k)>, affine_map<(m, k, l, n) -> (l, n)>, affine_map<(m, k, l, n) -> ()>, affine_map<(m, k, l, n) -> (m, n)>]>
      ins(%q, %k, %t, %scale : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, f32) outs(%o : tensor<4x4xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// CHECK-LABEL: @dequantize(
// CHECK: iree_linalg_ext.dequantize_affine {{.*}} -> (d1, d0)>]>
// CHECK-NEXT: return
func.func @dequantize(%x: tensor<2x3xi8>, %scale: tensor<2xf32>, %y: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %d = iree_linalg_ext.dequantize_affine <indexing_maps = [#ij, #row, #ij]> ins(%x, %scale : tensor<2x3xi8>, tensor<2xf32>) outs(%y : tensor<2x3xf32>) -> tensor<2x3xf32>
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%d : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  return %t : tensor<3x2xf32>
}

// CHECK-LABEL: @in_a_dispatch(
// CHECK: linalg.matmul ins(%arg0, %transposed :
func.func @in_a_dispatch(%x: tensor<2x3xf32>, %w: tensor<2x3xf32>, %y: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%w : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %r = flow.dispatch.region -> (tensor<2x2xf32>) {
    %m = linalg.matmul ins(%x, %t : tensor<2x3xf32>, tensor<3x2xf32>) outs(%y : tensor<2x2xf32>) -> tensor<2x2xf32>
    flow.return %m : tensor<2x2xf32>
  }
  return %r : tensor<2x2xf32>
}
