// RUN: pyopt %s --linalg-generalize-named-ops --mlir-print-local-scope | FileCheck %s

!x = tensor<?x?x?xi8>
!y = tensor<?x?x?xi32>

// CHECK-LABEL: @window_steps
// CHECK-NEXT: indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d0, d3, d2 * 2 + d4 * 3)>, affine_map<(d0, d1, d2, d3, d4) -> (d1, d3, d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2)>]
// CHECK-SAME: iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]
// CHECK-NEXT: ^bb0
// CHECK-NEXT: %[[A:.*]] = arith.extsi %in :
// CHECK-NEXT: %[[B:.*]] = arith.extsi %in_0 :
// CHECK-NEXT: %[[P:.*]] = arith.muli %[[A]], %[[B]]
// CHECK-NEXT: arith.addi %out, %[[P]]
func.func @window_steps(%x: !x, %y: !y) -> !y {
  %0 = linalg.conv_1d_ncw_fcw {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
      ins(%x, %x : !x, !x) outs(%y : !y) -> !y
  return %0 : !y
}

// CHECK-LABEL: @unsigned_pooling
// CHECK: %[[WIDE:.*]] = arith.extui %in :
// CHECK-NEXT: arith.minui %out, %[[WIDE]]
func.func @unsigned_pooling(%x: !x, %window: tensor<3xf32>, %y: !y) -> !y {
  %0 = linalg.pooling_nwc_min_unsigned ins(%x, %window : !x, tensor<3xf32>) outs(%y : !y) -> !y
  return %0 : !y
}

// CHECK-LABEL: @element_types_choose_the_ops
// CHECK: arith.andi
// CHECK-NEXT: arith.ori
// CHECK: affine_map<(d0) -> ()>
// CHECK: complex.div
func.func @element_types_choose_the_ops(%bits: memref<4xi1>, %any: memref<i1>, %z: memref<4xcomplex<f32>>, %w: complex<f32>) {
  linalg.dot ins(%bits, %bits : memref<4xi1>, memref<4xi1>) outs(%any : memref<i1>)
  linalg.div ins(%z, %w : memref<4xcomplex<f32>>, complex<f32>) outs(%z : memref<4xcomplex<f32>>)
  return
}

// CHECK-LABEL: @transpose_and_softmax
// CHECK-NEXT: indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>]
// CHECK: linalg.softmax
func.func @transpose_and_softmax(%x: tensor<2x3x4xf32>, %y: tensor<3x4x2xf32>) -> tensor<3x4x2xf32> {
  %0 = linalg.transpose ins(%x : tensor<2x3x4xf32>) outs(%y : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %1 = linalg.softmax dimension(0) ins(%0 : tensor<3x4x2xf32>) outs(%y : tensor<3x4x2xf32>) -> tensor<3x4x2xf32>
  return %1 : tensor<3x4x2xf32>
}
