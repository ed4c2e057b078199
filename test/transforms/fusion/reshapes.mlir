// RUN: pyopt %s --linalg-fuse-elementwise-ops --verify-semantics | FileCheck %s --check-prefix=EXPAND
// RUN: pyopt %s -test-linalg-elementwise-fusion-patterns=fuse-with-reshape-by-collapsing --verify-semantics \
// RUN:   | FileCheck %s --check-prefix=COLLAPSE

#id = affine_map<(i) -> (i)>
#id2 = affine_map<(i, j) -> (i, j)>

// EXPAND-LABEL: func @collapse_then_index
//       EXPAND:   linalg.generic {{.*}} ins(%arg0 : tensor<2x3xi32>)
//       EXPAND:     affine.apply
//       EXPAND:   tensor.collapse_shape
func.func @collapse_then_index(%x: tensor<2x3xi32>) -> tensor<6xi32> {
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %e = tensor.empty() : tensor<6xi32>
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%flat : tensor<6xi32>) outs(%e : tensor<6xi32>) {
  ^bb0(%a: i32, %o: i32):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i32
    %v = arith.addi %a, %n : i32
    linalg.yield %v : i32
  } -> tensor<6xi32>
  return %r : tensor<6xi32>
}

// EXPAND-LABEL: func @strided_read_is_not_expanded
//       EXPAND:   ins(%collapsed : tensor<6xi32>)
func.func @strided_read_is_not_expanded(%x: tensor<2x3xi32>) -> tensor<3xi32> {
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %e = tensor.empty() : tensor<3xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (2 * i)>, #id], iterator_types = ["parallel"]}
      ins(%flat : tensor<6xi32>) outs(%e : tensor<3xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// EXPAND-LABEL: func @size_taken_from_the_result
//       EXPAND:   linalg.generic {{.*}} iterator_types = ["parallel"]}
func.func @size_taken_from_the_result(%x: tensor<?xi32>) -> tensor<?x1xi32> {
  %r = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%x : tensor<?xi32>) {
  ^bb0(%a: i32):
    %v = arith.muli %a, %a : i32
    linalg.yield %v : i32
  } -> tensor<?xi32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %r, %c0 : tensor<?xi32>
  %wide = tensor.expand_shape %r [[0, 1]] output_shape [%n, 1] : tensor<?xi32> into tensor<?x1xi32>
  return %wide : tensor<?x1xi32>
}

// Only the first pad leaves the merged axis alone.
// EXPAND-LABEL: func @pads_after_collapse
//       EXPAND:   tensor.pad %arg0 low[0, 0, 1] high[0, 0, 2]
//       EXPAND:   tensor.pad %{{.*}} low[1, 0] high[0, 0]
func.func @pads_after_collapse(%x: tensor<2x3x4xf32>, %y: tensor<2x3x4xf32>, %s: f32) -> (tensor<6x7xf32>, tensor<7x4xf32>) {
  %a = tensor.collapse_shape %x [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %p = tensor.pad %a low[0, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %s : f32
  } : tensor<6x4xf32> to tensor<6x7xf32>
  %b = tensor.collapse_shape %y [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
  %q = tensor.pad %b low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %s : f32
  } : tensor<6x4xf32> to tensor<7x4xf32>
  return %p, %q : tensor<6x7xf32>, tensor<7x4xf32>
}

// COLLAPSE-LABEL: func @pads_after_expand
//       COLLAPSE:   tensor.pad %arg0 low[0, 1] high[0, 0]
//       COLLAPSE:   tensor.pad %{{.*}} low[0, 1, 0] high[0, 0, 0]
func.func @pads_after_expand(%x: tensor<6x4xf32>, %s: f32) -> (tensor<2x3x5xf32>, tensor<2x4x4xf32>) {
  %a = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 3, 4] : tensor<6x4xf32> into tensor<2x3x4xf32>
  %p = tensor.pad %a low[0, 0, 1] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %s : f32
  } : tensor<2x3x4xf32> to tensor<2x3x5xf32>
  %q = tensor.pad %a low[0, 1, 0] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %s : f32
  } : tensor<2x3x4xf32> to tensor<2x4x4xf32>
  return %p, %q : tensor<2x3x5xf32>, tensor<2x4x4xf32>
}

// The second op transposes, so its loops cannot merge.
// COLLAPSE-LABEL: func @expand_then_elementwise
//       COLLAPSE:   linalg.generic {{.*}} ins(%arg0 : tensor<6xf32>)
//       COLLAPSE:   linalg.generic {{.*}} ins(%{{.*}} : tensor<2x3xf32>)
func.func @expand_then_elementwise(%x: tensor<6xf32>) -> tensor<3x2xf32> {
  %wide = tensor.expand_shape %x [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %e = tensor.empty() : tensor<2x3xf32>
  %r = linalg.generic {indexing_maps = [#id2, #id2], iterator_types = ["parallel", "parallel"]}
      ins(%wide : tensor<2x3xf32>) outs(%e : tensor<2x3xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.cos %a : f32
    linalg.yield %v : f32
  } -> tensor<2x3xf32>
  %f = tensor.empty() : tensor<3x2xf32>
  %t = linalg.generic {indexing_maps = [#id2, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%r : tensor<2x3xf32>) outs(%f : tensor<3x2xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<3x2xf32>
  return %t : tensor<3x2xf32>
}

// EXPAND-LABEL: func @pad_of_rank_zero
//       EXPAND:   tensor.pad %{{.*}} nofold low[0, 0] high[0, 0]
//       EXPAND:   tensor.pad %arg1 nofold low[0] high[0]
func.func @pad_of_rank_zero(%a: tensor<f32>, %b: tensor<1xf32>, %v: f32) -> (tensor<1x1xf32>, tensor<f32>) {
  %p = tensor.pad %a nofold low[] high[] { tensor.yield %v : f32 } : tensor<f32> to tensor<f32>
  %e = tensor.expand_shape %p [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %c = tensor.collapse_shape %b [] : tensor<1xf32> into tensor<f32>
  %q = tensor.pad %c nofold low[] high[] { tensor.yield %v : f32 } : tensor<f32> to tensor<f32>
  return %e, %q : tensor<1x1xf32>, tensor<f32>
}
