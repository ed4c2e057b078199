// RUN: pyopt %s --iree-dispatch-creation-fuse-horizontal-contractions --mlir-print-local-scope --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --iree-dispatch-creation-fuse-horizontal-contractions=fusion-limit=2 --mlir-print-local-scope --verify-semantics=strict | FileCheck %s --check-prefix=TWO
// RUN: pyopt %s --iree-dispatch-creation-fuse-horizontal-contractions --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY
// WHY-DAG: contraction with the same left-hand side
// WHY-DAG: cannot be computed before the first contraction

#ij = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}

// CHECK-LABEL: @two_projections(
// CHECK-NEXT: %[[BOTH:.+]]:2 = linalg.generic {{.*}} ins(%arg0, %arg1, %arg2 :
// CHECK: return %[[BOTH]]#0, %[[BOTH]]#1
func.func @two_projections(%x: tensor<16x4xf32>, %q: tensor<4x4xf32>, %k: tensor<4x4xf32>, %zeros: tensor<16x4xf32>) -> (tensor<16x4xf32>, tensor<16x4xf32>) {
  %queries = linalg.matmul ins(%x, %q : tensor<16x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<16x4xf32>) -> tensor<16x4xf32>
  %keys = linalg.matmul ins(%x, %k : tensor<16x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<16x4xf32>) -> tensor<16x4xf32>
  return %queries, %keys : tensor<16x4xf32>, tensor<16x4xf32>
}

// CHECK-LABEL: @operand_made_later(
// CHECK: math.exp
// CHECK: :3 = linalg.generic
// TWO-LABEL: @operand_made_later(
// TWO: :2 = linalg.generic
// TWO: linalg.matmul
func.func @operand_made_later(%x: tensor<16x4xf32>, %w: tensor<4x4xf32>, %y: tensor<16x4xf32>) -> (tensor<16x4xf32>, tensor<16x4xf32>, tensor<16x4xf32>) {
  %p = linalg.matmul ins(%x, %w : tensor<16x4xf32>, tensor<4x4xf32>) outs(%y : tensor<16x4xf32>) -> tensor<16x4xf32>
  %e_init = tensor.empty() : tensor<4x4xf32>
  %e = linalg.generic #unary ins(%w : tensor<4x4xf32>) outs(%e_init : tensor<4x4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = math.exp %a : f32
    linalg.yield %value : f32
  } -> tensor<4x4xf32>
  %q = linalg.matmul ins(%x, %e : tensor<16x4xf32>, tensor<4x4xf32>) outs(%y : tensor<16x4xf32>) -> tensor<16x4xf32>
  %r = linalg.matmul ins(%x, %w : tensor<16x4xf32>, tensor<4x4xf32>) outs(%y : tensor<16x4xf32>) -> tensor<16x4xf32>
  return %p, %q, %r : tensor<16x4xf32>, tensor<16x4xf32>, tensor<16x4xf32>
}

// CHECK-LABEL: @dependent(
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: linalg.matmul
func.func @dependent(%x: tensor<16x4xf32>, %w: tensor<4x4xf32>, %y: tensor<16x4xf32>) -> tensor<16x4xf32> {
  %p = linalg.matmul ins(%x, %w : tensor<16x4xf32>, tensor<4x4xf32>) outs(%y : tensor<16x4xf32>) -> tensor<16x4xf32>
  %q = linalg.matmul ins(%x, %w : tensor<16x4xf32>, tensor<4x4xf32>) outs(%p : tensor<16x4xf32>) -> tensor<16x4xf32>
  return %q : tensor<16x4xf32>
}

// CHECK-LABEL: @widths_may_differ(
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: linalg.matmul
func.func @widths_may_differ(%x: tensor<16x4xf32>, %v: tensor<4x?xf32>, %w: tensor<4x?xf32>, %y: tensor<16x?xf32>, %z: tensor<16x?xf32>) -> (tensor<16x?xf32>, tensor<16x?xf32>) {
  %p = linalg.matmul ins(%x, %v : tensor<16x4xf32>, tensor<4x?xf32>) outs(%y : tensor<16x?xf32>) -> tensor<16x?xf32>
  %q = linalg.matmul ins(%x, %w : tensor<16x4xf32>, tensor<4x?xf32>) outs(%z : tensor<16x?xf32>) -> tensor<16x?xf32>
  return %p, %q : tensor<16x?xf32>, tensor<16x?xf32>
}

// CHECK-LABEL: @few_rows(
// CHECK-NEXT: linalg.matmul
// CHECK-NEXT: linalg.matmul
func.func @few_rows(%x: tensor<4x4xf32>, %v: tensor<4x4xf32>, %w: tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<4x4xf32>) {
  %p = linalg.matmul ins(%x, %v : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  %q = linalg.matmul ins(%x, %w : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %p, %q : tensor<4x4xf32>, tensor<4x4xf32>
}

// The first pair's merge moves %c above %b, so that pair can no longer merge where %b stands.
// CHECK-LABEL: @member_moved_up
// CHECK: linalg.matmul
// CHECK: :2 = linalg.generic
// CHECK: linalg.matmul
func.func @member_moved_up(%x: tensor<16x16xf32>, %y: tensor<16x16xf32>, %w: tensor<16x16xf32>, %o: tensor<16x16xf32>)
    -> (tensor<16x16xf32>, tensor<16x16xf32>, tensor<16x16xf32>) {
  %a = linalg.matmul ins(%x, %w : tensor<16x16xf32>, tensor<16x16xf32>) outs(%o : tensor<16x16xf32>) -> tensor<16x16xf32>
  %b = linalg.matmul ins(%y, %w : tensor<16x16xf32>, tensor<16x16xf32>) outs(%o : tensor<16x16xf32>) -> tensor<16x16xf32>
  %c = linalg.matmul ins(%y, %w : tensor<16x16xf32>, tensor<16x16xf32>) outs(%o : tensor<16x16xf32>) -> tensor<16x16xf32>
  %d = linalg.matmul ins(%x, %w : tensor<16x16xf32>, tensor<16x16xf32>) outs(%c : tensor<16x16xf32>) -> tensor<16x16xf32>
  return %a, %b, %d : tensor<16x16xf32>, tensor<16x16xf32>, tensor<16x16xf32>
}
