// RUN: pyopt %s --test-linalg-decompose-ops=remove-dead-args-and-results --verify-semantics | FileCheck %s

#id = affine_map<(i) -> (i)>
#pointwise = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// The second statement still reads the output, and not the value passed from the first.
// CHECK-LABEL: @reads_its_output(
// CHECK: math.exp
// CHECK-NEXT: linalg.yield
// CHECK: outs(%arg1 :
// CHECK: arith.subf %in, %out
func.func @reads_its_output(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic #pointwise ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32
    %d = arith.subf %e, %out : f32
    linalg.yield %d : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
