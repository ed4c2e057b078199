// RUN: pyopt %s --linalg-fuse-elementwise-ops | FileCheck %s

// The operands disagree on a static size, so the collapse cannot move at first. As upstream, that attempt leaves the
// collapse with a second use, and the expand moves instead.
// CHECK-LABEL: func @sizes_disagree_at_first
//       CHECK:   %[[FLAT:.+]] = tensor.collapse_shape %arg0
//       CHECK:   %[[R:.+]] = linalg.generic {{.*}} ins(%[[FLAT]],
//       CHECK:   return %[[R]]
func.func @sizes_disagree_at_first(%v: tensor<3x?xf32>, %m: tensor<?x?xf32>, %start: tensor<6xf32>) -> tensor<2x3xf32> {
  %flat = tensor.collapse_shape %v [[0, 1]] : tensor<3x?xf32> into tensor<?xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (i)>],
                         iterator_types = ["parallel", "reduction"]}
      ins(%flat, %m : tensor<?xf32>, tensor<?x?xf32>) outs(%start : tensor<6xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %p = arith.mulf %a, %b : f32
    %s = arith.addf %out, %p : f32
    linalg.yield %s : f32
  } -> tensor<6xf32>
  %r = tensor.expand_shape %sum [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
