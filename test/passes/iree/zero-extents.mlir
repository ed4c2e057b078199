// RUN: pyopt %s --iree-global-opt-remove-zero-extent-tensors --mlir-print-local-scope --verify-semantics=strict | FileCheck %s

#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
#sum_rows = {indexing_maps = [#ij, #row], iterator_types = ["parallel", "reduction"]}

// CHECK-LABEL: @sum_of_nothing(
// CHECK-NEXT: return %arg1
func.func @sum_of_nothing(%x: tensor<2x0xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %s = linalg.generic #sum_rows ins(%x : tensor<2x0xf32>) outs(%y : tensor<2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<2xf32>
  return %s : tensor<2xf32>
}

// CHECK-LABEL: @dynamic_rows(
// CHECK-NOT: linalg.generic
// CHECK: %[[EMPTY:.+]] = tensor.empty(
// CHECK: return %[[EMPTY]]
func.func @dynamic_rows(%x: tensor<?x0xf32>, %y: tensor<?x0xf32>) -> (tensor<?x0xf32>, index) {
  %e = linalg.generic #unary ins(%x : tensor<?x0xf32>) outs(%y : tensor<?x0xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<?x0xf32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %e, %c0 : tensor<?x0xf32>
  return %e, %n : tensor<?x0xf32>, index
}

// CHECK-LABEL: @may_have_elements(
// CHECK-NEXT: linalg.generic {{.*}} ins(%arg0 :
func.func @may_have_elements(%x: tensor<2x?xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %s = linalg.generic #sum_rows ins(%x : tensor<2x?xf32>) outs(%y : tensor<2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<2xf32>
  return %s : tensor<2xf32>
}
