// RUN: pyopt %s --convert-linalg-to-loops --verify-semantics=strict | FileCheck %s --check-prefixes=CHECK,FOR
// RUN: pyopt %s --convert-linalg-to-parallel-loops --verify-semantics=strict | FileCheck %s --check-prefixes=CHECK,PARALLEL
// RUN: pyopt %s --convert-linalg-to-affine-loops --verify-semantics=strict | FileCheck %s --check-prefixes=CHECK,AFFINE

// CHECK-LABEL: @product
// FOR-COUNT-3: scf.for
// PARALLEL: scf.parallel (%arg3, %arg4)
// PARALLEL-NEXT: scf.for %arg5
// AFFINE: affine.for %arg3 = 0 to %dim
// AFFINE-NEXT: affine.for %arg4 = 0 to 5
// CHECK: load %arg0[%arg3, %arg5]
// CHECK: store %{{.*}}, %arg2[%arg3, %arg4]
func.func @product(%a: memref<?x3xf32>, %b: memref<3x5xf32>, %c: memref<?x5xf32>) {
  linalg.matmul ins(%a, %b : memref<?x3xf32>, memref<3x5xf32>) outs(%c : memref<?x5xf32>)
  return
}

// CHECK-LABEL: @window
// CHECK: %[[AT:.*]] = affine.apply #{{.*}}(%arg3, %arg4)
// CHECK-NEXT: load %arg0[%[[AT]]]
func.func @window(%x: memref<6xi32>, %w: memref<3xi32>, %y: memref<4xi32>) {
  linalg.conv_1d ins(%x, %w : memref<6xi32>, memref<3xi32>) outs(%y : memref<4xi32>)
  return
}

// Each `linalg.index` is a counter of its own op.
// CHECK-LABEL: @nested_indices
// CHECK: arith.index_cast %arg3
// CHECK: arith.index_cast %arg2
#all = affine_map<(i) -> (i)>
func.func @nested_indices(%rows: memref<3xi32>, %scratch: memref<2xi32>) {
  linalg.generic {indexing_maps = [#all], iterator_types = ["reduction"]} outs(%rows : memref<3xi32>) {
  ^bb0(%row: i32):
    linalg.generic {indexing_maps = [#all], iterator_types = ["parallel"]} outs(%scratch : memref<2xi32>) {
    ^bb0(%cell: i32):
      %j = linalg.index 0 : index
      %inner = arith.index_cast %j : index to i32
      linalg.yield %inner : i32
    }
    %i = linalg.index 0 : index
    %outer = arith.index_cast %i : index to i32
    linalg.yield %outer : i32
  }
  return
}

// CHECK-LABEL: @tensors_stay
// CHECK: linalg.exp
func.func @tensors_stay(%a: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.exp ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
