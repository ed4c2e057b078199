// RUN: pyopt %s --iree-dispatch-creation-fuse-multi-use-elementwise-producer --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-dispatch-creation-fuse-multi-use-elementwise-producer --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// WHY-DAG: with its other users
// WHY-DAG: not the producer's first user

#ij = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}

// CHECK-LABEL: @shared(
// CHECK: %[[BOTH:.+]]:2 = linalg.generic
// CHECK: return %[[BOTH]]#0, %[[BOTH]]#1
func.func @shared(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %e_init = tensor.empty() : tensor<2x3xf32>
  %e = linalg.generic #unary ins(%x : tensor<2x3xf32>) outs(%e_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  %n_init = tensor.empty() : tensor<2x3xf32>
  %n = linalg.generic #unary ins(%e : tensor<2x3xf32>) outs(%n_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.negf %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  return %e, %n : tensor<2x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @earlier_user(
// CHECK: math.exp
// CHECK-NEXT: linalg.yield
// CHECK: tensor.collapse_shape
// CHECK-NOT: math.exp
func.func @earlier_user(%x: tensor<2x3xf32>) -> (tensor<6xf32>, tensor<2x3xf32>) {
  %e_init = tensor.empty() : tensor<2x3xf32>
  %e = linalg.generic #unary ins(%x : tensor<2x3xf32>) outs(%e_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  %c = tensor.collapse_shape %e [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %n_init = tensor.empty() : tensor<2x3xf32>
  %n = linalg.generic #unary ins(%e : tensor<2x3xf32>) outs(%n_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.negf %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  return %c, %n : tensor<6xf32>, tensor<2x3xf32>
}

// The fused op computes every other row, so it could not serve the other user.
// CHECK-LABEL: @reads_a_part(
// CHECK: %[[WHOLE:.+]] = linalg.generic
// CHECK: return %[[WHOLE]],
func.func @reads_a_part(%x: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<2x4xf32>) {
  %e_init = tensor.empty() : tensor<4x4xf32>
  %e = linalg.generic #unary ins(%x : tensor<4x4xf32>) outs(%e_init : tensor<4x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<4x4xf32>
  %n_init = tensor.empty() : tensor<2x4xf32>
  %n = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i * 2, j)>, #ij], iterator_types = ["parallel", "parallel"]} ins(%e : tensor<4x4xf32>) outs(%n_init : tensor<2x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.negf %a : f32
    linalg.yield %value : f32
  } -> tensor<2x4xf32>
  return %e, %n : tensor<4x4xf32>, tensor<2x4xf32>
}
