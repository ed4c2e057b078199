// RUN: pyopt %s --iree-global-opt-raise-special-ops --canonicalize | FileCheck %s

// Only three rows are rotated, so only three are read. The result keeps its type without a cast.
// CHECK-LABEL: util.func public @some_rows
//       CHECK:   %[[ROWS:.+]] = tensor.extract_slice %arg0[0, 0] [3, 8] [1, 1]
//       CHECK:   tensor.expand_shape %[[ROWS]]
//       CHECK:   linalg.generic
//       CHECK:   %[[JOINED:.+]] = tensor.collapse_shape
//  CHECK-NEXT:   util.return %[[JOINED]]
#id = affine_map<(i, j) -> (i, j)>
util.func @some_rows(%x: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %rows = arith.constant 3 : index
  %low = tensor.extract_slice %x[0, 0] [%rows, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %high = tensor.extract_slice %x[0, 4] [%rows, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %negated = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%high : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %value = arith.negf %in : f32
    linalg.yield %value : f32
  } -> tensor<?x4xf32>
  %joined = tensor.concat dim(1) %negated, %low : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  util.return %joined : tensor<?x8xf32>
}

// A result is as large as its destination, so these slices reach every row and none need be cut out.
// CHECK-LABEL: util.func public @all_rows_of_a_result
//       CHECK:   %[[X:.+]] = linalg.transpose
//   CHECK-NOT:   tensor.extract_slice
//       CHECK:   tensor.expand_shape %[[X]]
util.func @all_rows_of_a_result(%columns: tensor<8x?xf32>, %rows: index) -> tensor<?x8xf32> {
  %dest = tensor.empty(%rows) : tensor<?x8xf32>
  %x = linalg.transpose ins(%columns : tensor<8x?xf32>) outs(%dest : tensor<?x8xf32>) permutation = [1, 0]
  %low = tensor.extract_slice %x[0, 0] [%rows, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %high = tensor.extract_slice %x[0, 4] [%rows, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %negated = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%high : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %value = arith.negf %in : f32
    linalg.yield %value : f32
  } -> tensor<?x4xf32>
  %joined = tensor.concat dim(1) %negated, %low : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  util.return %joined : tensor<?x8xf32>
}
