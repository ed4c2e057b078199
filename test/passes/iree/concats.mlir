// RUN: pyopt %s --iree-global-opt-decompose-concat --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-global-opt-decompose-concat=enable-concat-transposition --mlir-print-local-scope --verify-semantics=strict | FileCheck %s --check-prefix=OUTER

// CHECK-LABEL: @side_by_side(
// CHECK: insert_slice %arg0 into %{{.+}}[0, 0] [2, 3]
// CHECK-NEXT: insert_slice %arg1 into %{{.+}}[0, 3] [2, 2]
// OUTER-LABEL: @side_by_side(
// OUTER: tensor.concat dim(0)
// OUTER: linalg.transpose
func.func @side_by_side(%x: tensor<2x3xf32>, %y: tensor<2x2xf32>) -> tensor<2x5xf32> {
  %c = tensor.concat dim(1) %x, %y : (tensor<2x3xf32>, tensor<2x2xf32>) -> tensor<2x5xf32>
  return %c : tensor<2x5xf32>
}

// CHECK-LABEL: @dynamic(
// CHECK: (s0 + s1)
// CHECK: insert_slice %arg1 into %{{.+}}[0, %dim]
func.func @dynamic(%x: tensor<2x?xf32>, %y: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %c = tensor.concat dim(1) %x, %y : (tensor<2x?xf32>, tensor<2x?xf32>) -> tensor<2x?xf32>
  return %c : tensor<2x?xf32>
}

// CHECK-LABEL: @stacked(
// CHECK-NEXT: tensor.concat
// OUTER-LABEL: @stacked(
// OUTER-NEXT: tensor.concat
func.func @stacked(%x: tensor<2x3xf32>) -> tensor<4x3xf32> {
  %c = tensor.concat dim(0) %x, %x : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %c : tensor<4x3xf32>
}
