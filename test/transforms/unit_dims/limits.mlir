// RUN: pyopt %s --linalg-fold-unit-extent-dims=use-rank-reducing-slices --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @no_slice_of_an_empty_axis
//   CHECK-NOT:   extract_slice
//       CHECK:   return
func.func @no_slice_of_an_empty_axis(%x: tensor<1x0xf32>) -> tensor<1x0xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%x : tensor<1x0xf32>) {
  ^bb0(%o: f32):
    %v = arith.negf %o : f32
    linalg.yield %v : f32
  } -> tensor<1x0xf32>
  return %r : tensor<1x0xf32>
}

// CHECK-LABEL: func @constant_amount_of_an_open_size
//       CHECK:   tensor.pad %{{.*}} low[%c1] high[2]
//       CHECK:   tensor<2xf32> to tensor<?xf32>
func.func @constant_amount_of_an_open_size(%x: tensor<1x2xf32>, %s: f32) -> tensor<1x?xf32> {
  %one = arith.constant 1 : index
  %r = tensor.pad %x low[0, %one] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %s : f32
  } : tensor<1x2xf32> to tensor<1x?xf32>
  return %r : tensor<1x?xf32>
}
