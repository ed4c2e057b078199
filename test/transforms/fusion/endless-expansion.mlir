// RUN: pyopt %s -test-linalg-elementwise-fusion-patterns=fuse-with-reshape-by-expansion --verify-semantics | FileCheck %s

// Each split of the loop for one operand asks for another split of the producer, through the other operand.
// CHECK-LABEL: func @reads_a_tensor_and_its_expansion
//       CHECK:   arith.addf
//       CHECK:   tensor.collapse_shape {{.*}} : tensor<3x{{(1x){31}f32}}> into
func.func @reads_a_tensor_and_its_expansion(%a: tensor<3xf32>, %b: tensor<3xf32>, %c: tensor<3x1xf32>) -> tensor<3x1xf32> {
  %x = linalg.exp ins(%a : tensor<3xf32>) outs(%b : tensor<3xf32>) -> tensor<3xf32>
  %e = tensor.expand_shape %x [[0, 1]] output_shape [3, 1] : tensor<3xf32> into tensor<3x1xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%x, %e : tensor<3xf32>, tensor<3x1xf32>) outs(%c : tensor<3x1xf32>) {
  ^bb0(%p: f32, %q: f32, %o: f32):
    %s = arith.addf %p, %q : f32
    linalg.yield %s : f32
  } -> tensor<3x1xf32>
  return %r : tensor<3x1xf32>
}
