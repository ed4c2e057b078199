// RUN: pyopt %s --optimize=reassociate --verify-semantics | FileCheck %s
// RUN: pyopt %s --optimize | FileCheck %s --check-prefix=EXACT

#mn = affine_map<(m, n) -> (m, n)>
#m = affine_map<(m, n) -> (m)>
#n = affine_map<(m, n) -> (n)>

// CHECK-LABEL: func @batch_norm
//   CHECK-DAG:   dense<{{.}}[1.000000e+01, 1.000000e+00], [3.000000e+01, 2.000000e+00]]>
//   CHECK-DAG:   dense<[-1.000000e+01, -1.000000e+00]>
//   CHECK-NOT:   arith.mulf
// EXACT-LABEL: func @batch_norm
//       EXACT:   arith.subf
//       EXACT:   arith.mulf
func.func @batch_norm(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %mean = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %scale = arith.constant dense<[10.0, 0.5]> : tensor<2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
  %sums = linalg.matmul ins(%x, %w : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %centred = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#mn, #n, #mn]
      ins(%sums, %mean : tensor<2x2xf32>, tensor<2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#mn, #n, #mn]
      ins(%centred, %scale : tensor<2x2xf32>, tensor<2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: func @scale_of_each_row
//       CHECK:   arith.mulf
func.func @scale_of_each_row(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %mean = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %scale = arith.constant dense<[10.0, 0.5]> : tensor<2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
  %sums = linalg.matmul ins(%x, %w : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %centred = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#mn, #n, #mn]
      ins(%sums, %mean : tensor<2x2xf32>, tensor<2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#mn, #m, #mn]
      ins(%centred, %scale : tensor<2x2xf32>, tensor<2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// CHECK-LABEL: func @unscaled_sums_are_needed
//       CHECK:   arith.mulf
func.func @unscaled_sums_are_needed(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %mean = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %scale = arith.constant dense<[10.0, 0.5]> : tensor<2xf32>
  %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
  %sums = linalg.matmul ins(%x, %w : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %centred = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#mn, #n, #mn]
      ins(%sums, %mean : tensor<2x2xf32>, tensor<2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#mn, #n, #mn]
      ins(%centred, %scale : tensor<2x2xf32>, tensor<2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y, %sums : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: func @wide_sum
//   CHECK-NOT:   f64
// EXACT-LABEL: func @wide_sum
//       EXACT:   arith.addf {{.*}} : f64
func.func @wide_sum(%x: tensor<4xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f64
  %e = tensor.empty() : tensor<4xf64>
  %wide = linalg.copy ins(%x : tensor<4xf32>) outs(%e : tensor<4xf64>) -> tensor<4xf64>
  %f = tensor.empty() : tensor<f64>
  %start = linalg.fill ins(%zero : f64) outs(%f : tensor<f64>) -> tensor<f64>
  %sum = linalg.reduce { arith.addf } ins(%wide : tensor<4xf64>) outs(%start : tensor<f64>) dimensions = [0]
  %g = tensor.empty() : tensor<f32>
  %narrow = linalg.copy ins(%sum : tensor<f64>) outs(%g : tensor<f32>) -> tensor<f32>
  return %narrow : tensor<f32>
}

// CHECK-LABEL: func @wide_result
//       CHECK:   arith.addf {{.*}} : f64
func.func @wide_result(%x: tensor<4xf32>) -> tensor<f64> {
  %zero = arith.constant 0.0 : f64
  %e = tensor.empty() : tensor<4xf64>
  %wide = linalg.copy ins(%x : tensor<4xf32>) outs(%e : tensor<4xf64>) -> tensor<4xf64>
  %f = tensor.empty() : tensor<f64>
  %start = linalg.fill ins(%zero : f64) outs(%f : tensor<f64>) -> tensor<f64>
  %sum = linalg.reduce { arith.addf } ins(%wide : tensor<4xf64>) outs(%start : tensor<f64>) dimensions = [0]
  %g = tensor.empty() : tensor<f32>
  %narrow = linalg.copy ins(%sum : tensor<f64>) outs(%g : tensor<f32>) -> tensor<f32>
  return %sum : tensor<f64>
}

// The reciprocal of the second divisor would be infinite.
// CHECK-LABEL: func @divisions
//       CHECK:   arith.mulf
//  CHECK-NEXT:   arith.divf
// EXACT-LABEL: func @divisions
//   EXACT-NOT:   arith.mulf
func.func @divisions(%x: tensor<4xf32>) -> tensor<4xf32> {
  %three = arith.constant 3.0 : f32
  %tiny = arith.constant 1.0e-40 : f32
  %y = linalg.map ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%a: f32, %out: f32) {
    %third = arith.divf %a, %three : f32
    %huge = arith.divf %third, %tiny : f32
    linalg.yield %huge : f32
  }
  return %y : tensor<4xf32>
}
