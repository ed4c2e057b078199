// The steps of --optimize say what they did, and why they left a near miss.
// RUN: pyopt %s --optimize="target=cpu reassociate" --explain-all -o /dev/null 2>&1 | FileCheck %s

#all = affine_map<(i) -> (i)>
#both = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>

// CHECK-DAG: remark: hoisted: %invariant (linalg.generic): math.rsqrt is the same in every iteration
// CHECK-DAG: remark: not hoisted: %trap (linalg.generic): arith.divsi is the same in every iteration, but it could trap, and the body may not run
// CHECK-DAG: remark: not hoisted: %half (linalg.generic): math.sqrt is the same in every iteration, but a back end may have floats this narrow only in its kernels
func.func @bodies(%x: tensor<8xf32>, %s: f32, %n: tensor<?xi32>, %d: i32, %e: i32, %h: tensor<8xf16>, %t: f16)
    -> (tensor<8xf32>, tensor<?xi32>, tensor<8xf16>) {
  %invariant = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel"]} outs(%x : tensor<8xf32>) {
  ^bb0(%a: f32):
    %scale = math.rsqrt %s : f32
    %r = arith.mulf %a, %scale : f32
    linalg.yield %r : f32
  } -> tensor<8xf32>
  %trap = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel"]} outs(%n : tensor<?xi32>) {
  ^bb0(%a: i32):
    %step = arith.divsi %e, %d : i32
    %r = arith.addi %a, %step : i32
    linalg.yield %r : i32
  } -> tensor<?xi32>
  %half = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel"]} outs(%h : tensor<8xf16>) {
  ^bb0(%a: f16):
    %scale = math.sqrt %t : f16
    %r = arith.mulf %a, %scale : f16
    linalg.yield %r : f16
  } -> tensor<8xf16>
  return %invariant, %trap, %half : tensor<8xf32>, tensor<?xi32>, tensor<8xf16>
}

// CHECK-DAG: remark: not reassociated: %sums (linalg.matmul, line {{[0-9]+}}) -> %scaled (linalg.generic): the weights have other uses, so scaling them would copy them
// CHECK-DAG: remark: not arranged: %sums (linalg.matmul): 2 columns do not fill whole panels
// CHECK-DAG: remark: named: %sums (linalg.matmul): a plain contraction, as linalg.matmul
func.func @tied_weights(%x: tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2x2xf32>) {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %s = arith.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %zeros = arith.constant dense<0.0> : tensor<3x2xf32>
  %sums = linalg.matmul ins(%x, %w : tensor<3x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<3x2xf32>) -> tensor<3x2xf32>
  %scaled = linalg.generic {indexing_maps = [#both, #column, #both], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %s : tensor<3x2xf32>, tensor<2xf32>) outs(%zeros : tensor<3x2xf32>) {
  ^bb0(%a: f32, %b: f32, %_: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<3x2xf32>
  return %scaled, %w : tensor<3x2xf32>, tensor<2x2xf32>
}

// CHECK-DAG: remark: arranged: %planes (linalg.depthwise_conv_1d_ncw_cw): channels moved to the last axis
// CHECK-DAG: remark: not arranged: %planes (linalg.depthwise_conv_1d_ncw_cw): a depthwise convolution gains nothing as a matmul
// CHECK-DAG: remark: named: %planes (linalg.depthwise_conv_1d_ncw_cw): it keeps the name by which back ends know it
func.func @depthwise(%x: tensor<2x3x6xf32>, %w: tensor<3x2xf32>, %start: tensor<2x3x5xf32>) -> tensor<2x3x5xf32> {
  %planes = linalg.depthwise_conv_1d_ncw_cw ins(%x, %w : tensor<2x3x6xf32>, tensor<3x2xf32>) outs(%start : tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  return %planes : tensor<2x3x5xf32>
}
