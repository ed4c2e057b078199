// RUN: pyopt %s --canonicalize --verify-semantics | FileCheck %s

#each = {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}

// 127 fits an i8, and 128 comes back as -128.
// CHECK-LABEL: func @round_trips
//       CHECK:   %[[I:.+]] = linalg.index 0
//       CHECK:   %[[J:.+]] = arith.index_cast %{{.+}} : i8 to index
//  CHECK-NEXT:   arith.addi %[[I]], %[[J]]
func.func @round_trips(%init: tensor<128x129xindex>) -> tensor<128x129xindex> {
  %r = linalg.generic #each outs(%init : tensor<128x129xindex>) {
  ^bb0(%out: index):
    %i = linalg.index 0 : index
    %i8 = arith.index_cast %i : index to i8
    %i2 = arith.index_cast %i8 : i8 to index
    %j = linalg.index 1 : index
    %j8 = arith.index_cast %j : index to i8
    %j2 = arith.index_cast %j8 : i8 to index
    %sum = arith.addi %i2, %j2 : index
    linalg.yield %sum : index
  } -> tensor<128x129xindex>
  return %r : tensor<128x129xindex>
}
