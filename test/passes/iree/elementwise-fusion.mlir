// RUN: pyopt %s --iree-dispatch-creation-elementwise-op-fusion --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-dispatch-creation-elementwise-op-fusion="fuse-truncate-ops fuse-broadcast-ops" --mlir-print-local-scope --verify-semantics=strict | FileCheck %s --check-prefix=ALL
// RUN: pyopt %s --iree-dispatch-creation-elementwise-op-fusion --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// WHY-DAG: elementwise producer, into a gather
// WHY-DAG: the producer narrows its input
// WHY-DAG: 2 uses

#i = affine_map<(i) -> (i)>
#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#column = affine_map<(i, j) -> (j)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
#binary = {indexing_maps = [#ij, #ij, #ij], iterator_types = ["parallel", "parallel"]}
#flat = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}

// CHECK-LABEL: @chain(
// CHECK: math.exp
// CHECK-NEXT: arith.negf
func.func @chain(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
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
  return %n : tensor<2x3xf32>
}

// CHECK-LABEL: @two_uses(
// CHECK: math.exp
// CHECK-NEXT: linalg.yield
// CHECK-NOT: math.exp
func.func @two_uses(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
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
  return %n, %e : tensor<2x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @narrowing(
// CHECK: arith.truncf
// CHECK-NEXT: linalg.yield
// ALL-LABEL: @narrowing(
// ALL: arith.truncf
// ALL-NEXT: arith.addf
func.func @narrowing(%x: tensor<2x3xf64>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %n_init = tensor.empty() : tensor<2x3xf32>
  %n = linalg.generic #unary ins(%x : tensor<2x3xf64>) outs(%n_init : tensor<2x3xf32>) {
  ^bb0(%a: f64, %out: f32):
    %value = arith.truncf %a : f64 to f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  %s_init = tensor.empty() : tensor<2x3xf32>
  %s = linalg.generic #binary ins(%n, %y : tensor<2x3xf32>, tensor<2x3xf32>) outs(%s_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %value = arith.addf %a, %b : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  return %s : tensor<2x3xf32>
}

// CHECK-LABEL: @broadcast(
// CHECK: math.exp
// CHECK: } -> tensor<3xf32>
// ALL-LABEL: @broadcast(
// ALL: math.exp
// ALL-NEXT: linalg.yield
// ALL-NEXT: } -> tensor<2x3xf32>
func.func @broadcast(%x: tensor<3xf32>) -> tensor<2x3xf32> {
  %e_init = tensor.empty() : tensor<3xf32>
  %e = linalg.generic #flat ins(%x : tensor<3xf32>) outs(%e_init : tensor<3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<3xf32>
  %b_init = tensor.empty() : tensor<2x3xf32>
  %b = linalg.generic {indexing_maps = [#column, #ij], iterator_types = ["parallel", "parallel"]} ins(%e : tensor<3xf32>) outs(%b_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<2x3xf32>
  return %b : tensor<2x3xf32>
}

// CHECK-LABEL: @gather_from_widened(
// CHECK: tensor.extract %arg0[
// CHECK-NEXT: arith.extf
func.func @gather_from_widened(%x: tensor<3x2xf16>) -> tensor<2xf32> {
  %w_init = tensor.empty() : tensor<2x3xf32>
  %w = linalg.generic {indexing_maps = [#ji, #ij], iterator_types = ["parallel", "parallel"]} ins(%x : tensor<3x2xf16>) outs(%w_init : tensor<2x3xf32>) {
  ^bb0(%a: f16, %out: f32):
    %value = arith.extf %a : f16 to f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  %g_init = tensor.empty() : tensor<2xf32>
  %g = linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%g_init : tensor<2xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %value = tensor.extract %w[%i, %i] : tensor<2x3xf32>
    linalg.yield %value : f32
  } -> tensor<2xf32>
  return %g : tensor<2xf32>
}

// CHECK-LABEL: @gather_from_computed(
// CHECK: %[[E:.+]] = linalg.generic
// CHECK: math.exp
// CHECK: tensor.extract %[[E]][
func.func @gather_from_computed(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %e_init = tensor.empty() : tensor<2x3xf32>
  %e = linalg.generic #unary ins(%x : tensor<2x3xf32>) outs(%e_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<2x3xf32>
  %g_init = tensor.empty() : tensor<2xf32>
  %g = linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%g_init : tensor<2xf32>) {
  ^bb0(%out: f32):
    %i = linalg.index 0 : index
    %value = tensor.extract %e[%i, %i] : tensor<2x3xf32>
    linalg.yield %value : f32
  } -> tensor<2xf32>
  return %g : tensor<2xf32>
}

// CHECK-LABEL: @into_attention(
// CHECK-NEXT: iree_linalg_ext.attention <indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d1, d0)>
func.func @into_attention(%q: tensor<4x4xf32>, %k: tensor<4x4xf32>, %v: tensor<4x4xf32>, %o: tensor<4x4xf32>, %scale: f32) -> tensor<4x4xf32> {
  %t_init = tensor.empty() : tensor<4x4xf32>
  %t = linalg.generic {indexing_maps = [#ji, #ij], iterator_types = ["parallel", "parallel"]} ins(%q : tensor<4x4xf32>) outs(%t_init : tensor<4x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<4x4xf32>
  %r = iree_linalg_ext.attention <indexing_maps = [affine_map<(m, k, l, n) -> (m, k)>, affine_map<(m, k, l, n) -> (l, k)>, affine_map<(m, k, l, n) -> (l, n)>, affine_map<(m, k, l, n) -> ()>, affine_map<(m, k, l, n) -> (m, n)>]>
      ins(%t, %k, %v, %scale : tensor<4x4xf32>, tensor<4x4xf32>, tensor<4x4xf32>, f32) outs(%o : tensor<4x4xf32>) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
