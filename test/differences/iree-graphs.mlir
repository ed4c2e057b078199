// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(func.func(iree-global-opt-detach-elementwise-from-named-ops))' --mlir-print-local-scope --verify-semantics | FileCheck %s --check-prefixes=CHECK,DETACH
// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(func.func(iree-global-opt-propagate-linalg-transpose))' --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,TRANSPOSE
// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(func.func(iree-global-opt-quantized-matmul-to-matmul))' --mlir-print-local-scope --verify-semantics | FileCheck %s --check-prefixes=CHECK,QUANTIZED
// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(func.func(iree-dispatch-creation-transpose-generic-ops))' --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,ORDER
// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(func.func(iree-dispatch-creation-fuse-multi-use-elementwise-producer))' --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,SHARED
// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(func.func(iree-dispatch-creation-bubble-up-expand-shapes))' --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,BUBBLE

// detached_maximum: Upstream starts the maximum from zero, and adds the `outs` afterwards.
// CHECK-LABEL: @detached_maximum
// DETACH-NOT: linalg.fill
// DETACH: linalg.pooling_nwc_max
// DETACH-NEXT: return
func.func @detached_maximum(%x: tensor<1x4x2xf32>, %w: tensor<2xf32>, %y: tensor<1x3x2xf32>) -> tensor<1x3x2xf32> {
  %start = linalg.copy ins(%y : tensor<1x3x2xf32>) outs(%y : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  %m = linalg.pooling_nwc_max ins(%x, %w : tensor<1x4x2xf32>, tensor<2xf32>) outs(%start : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  return %m : tensor<1x3x2xf32>
}

// -----

// transposed_outs: Upstream moves the transpose below the op and gives it an empty `outs`, though the body reads it.
// CHECK-LABEL: @transposed_outs
// TRANSPOSE: linalg.transpose ins(%arg1
// TRANSPOSE: linalg.generic
#ij = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
func.func @transposed_outs(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %t_init = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%t_init : tensor<3x2xf32>) permutation = [1, 0]
  %d = linalg.generic #unary ins(%t : tensor<3x2xf32>) outs(%y : tensor<3x2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.subf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<3x2xf32>
  return %d : tensor<3x2xf32>
}

// -----

// quantized_floats: Upstream crashes on a result of floats.
// CHECK-LABEL: @quantized_floats
// QUANTIZED-NEXT: linalg.quantized_matmul
func.func @quantized_floats(%x: tensor<2x3xi8>, %w: tensor<3x4xi8>, %p: i32, %y: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %m = linalg.quantized_matmul ins(%x, %w, %p, %p : tensor<2x3xi8>, tensor<3x4xi8>, i32, i32) outs(%y : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %m : tensor<2x4xf32>
}

// -----

// ordered_steps: Upstream swaps the loops, though the steps of this reduction do not commute.
// CHECK-LABEL: @ordered_steps
// ORDER: indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>
#ji = affine_map<(i, j) -> (j, i)>
func.func @ordered_steps(%x: tensor<2x3xi32>, %y: tensor<i32>) -> tensor<i32> {
  %s = linalg.generic {indexing_maps = [#ji, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} ins(%x : tensor<2x3xi32>) outs(%y : tensor<i32>) {
  ^bb0(%a: i32, %out: i32):
    %square = arith.muli %out, %out : i32
    %value = arith.addi %square, %a : i32
    linalg.yield %value : i32
  } -> tensor<i32>
  return %s : tensor<i32>
}

// -----

// shared_producer_in_part: The fused op computes every other row, and upstream gives that to the producer's other user.
// CHECK-LABEL: @shared_producer_in_part
// SHARED: %[[WHOLE:.+]] = linalg.generic
// SHARED: return %[[WHOLE]],
#ij = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
func.func @shared_producer_in_part(%x: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<2x4xf32>) {
  %e_init = tensor.empty() : tensor<4x4xf32>
  %e = linalg.generic #unary ins(%x : tensor<4x4xf32>) outs(%e_init : tensor<4x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<4x4xf32>
  %n_init = tensor.empty() : tensor<2x4xf32>
  %n = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i * 2, j)>, #ij], iterator_types = ["parallel", "parallel"]} ins(%e : tensor<4x4xf32>) outs(%n_init : tensor<2x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.negf %a : f32
    linalg.yield %value : f32
  } -> tensor<2x4xf32>
  return %e, %n : tensor<4x4xf32>, tensor<2x4xf32>
}

// -----

// reshape_of_gather: Upstream moves the reshape up through the gather. pyopt lacks that pattern.
// CHECK-LABEL: @reshape_of_gather
// BUBBLE: iree_linalg_ext.gather
// BUBBLE-NEXT: tensor.expand_shape
func.func @reshape_of_gather(%table: tensor<8x4xf32>, %at: tensor<3xi32>) -> tensor<3x2x2xf32> {
  %e = tensor.empty() : tensor<3x4xf32>
  %rows = iree_linalg_ext.gather dimension_map = [0] ins(%table, %at : tensor<8x4xf32>, tensor<3xi32>)
      outs(%e : tensor<3x4xf32>) -> tensor<3x4xf32>
  %r = tensor.expand_shape %rows [[0], [1, 2]] output_shape [3, 2, 2] : tensor<3x4xf32> into tensor<3x2x2xf32>
  return %r : tensor<3x2x2xf32>
}
