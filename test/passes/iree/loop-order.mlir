// RUN: pyopt %s --iree-dispatch-creation-transpose-generic-ops --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-dispatch-creation-transpose-generic-ops --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// WHY-DAG: the reduction depends on the order of its steps

#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#column = affine_map<(i, j) -> (j)>

// CHECK-LABEL: @column_sums(
// CHECK: iterator_types = ["parallel", "reduction"]
func.func @column_sums(%x: tensor<2x3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %s = linalg.generic {indexing_maps = [#ij, #column], iterator_types = ["reduction", "parallel"]} ins(%x : tensor<2x3xf32>) outs(%y : tensor<3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %out : f32
    linalg.yield %value : f32
  } -> tensor<3xf32>
  return %s : tensor<3xf32>
}

// CHECK-LABEL: @commuting_steps(
// CHECK: indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>
func.func @commuting_steps(%x: tensor<2x3xi32>, %y: tensor<i32>) -> tensor<i32> {
  %s = linalg.generic {indexing_maps = [#ji, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} ins(%x : tensor<2x3xi32>) outs(%y : tensor<i32>) {
  ^bb0(%a: i32, %out: i32):
    %value = arith.addi %a, %out : i32
    linalg.yield %value : i32
  } -> tensor<i32>
  return %s : tensor<i32>
}

// CHECK-LABEL: @ordered_steps(
// CHECK: indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>
func.func @ordered_steps(%x: tensor<2x3xi32>, %y: tensor<i32>) -> tensor<i32> {
  %s = linalg.generic {indexing_maps = [#ji, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} ins(%x : tensor<2x3xi32>) outs(%y : tensor<i32>) {
  ^bb0(%a: i32, %out: i32):
    %square = arith.muli %out, %out : i32
    %value = arith.addi %square, %a : i32
    linalg.yield %value : i32
  } -> tensor<i32>
  return %s : tensor<i32>
}

// CHECK-LABEL: @inputs_disagree(
// CHECK: indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>
func.func @inputs_disagree(%x: tensor<4x4xf32>, %y: tensor<f32>) -> tensor<f32> {
  %s = linalg.generic {indexing_maps = [#ji, #ij, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]} ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%y : tensor<f32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %product = arith.mulf %a, %b : f32
    %value = arith.addf %product, %out : f32
    linalg.yield %value : f32
  } -> tensor<f32>
  return %s : tensor<f32>
}

// CHECK-LABEL: @follows_matmul(
// CHECK: indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>]
// CHECK: linalg.index 1
func.func @follows_matmul(%x: tensor<4x4xf32>, %y: tensor<4x4xindex>) -> tensor<4x4xindex> {
  %m = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  %p = linalg.generic {indexing_maps = [#ji, #ij], iterator_types = ["parallel", "parallel"]} ins(%m : tensor<4x4xf32>) outs(%y : tensor<4x4xindex>) {
  ^bb0(%a: f32, %out: index):
    %value = linalg.index 0 : index
    linalg.yield %value : index
  } -> tensor<4x4xindex>
  return %p : tensor<4x4xindex>
}
