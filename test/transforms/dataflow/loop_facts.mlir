// RUN: pyopt %s --scf-for-loop-canonicalization --mlir-print-local-scope | FileCheck %s

func.func private @use(index)

// CHECK-LABEL: @tiles(
// CHECK: scf.for
// CHECK-NEXT: func.call @use(%c5)
// CHECK-NEXT: %[[PARTIAL:.*]] = affine.min
// CHECK-NEXT: func.call @use(%[[PARTIAL]])
// CHECK-NEXT: affine.apply affine_map<(d0) -> (d0 + 1)>
func.func @tiles() {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %c20 = arith.constant 20 : index
  scf.for %i = %c0 to %c20 step %c5 {
    %whole = affine.min affine_map<(i) -> (5, 20 - i)>(%i)
    func.call @use(%whole) : (index) -> ()
    %partial = affine.min affine_map<(i) -> (5, 19 - i)>(%i)
    func.call @use(%partial) : (index) -> ()
    %clamped = affine.max affine_map<(i) -> (0, i + 1)>(%i)
    func.call @use(%clamped) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @carried(
// CHECK: %[[LOOP:.*]]:2 = scf.for
// CHECK: tensor.dim %arg0
// CHECK-NEXT: tensor.dim %[[LOOP]]#1
func.func @carried(%t: tensor<?xf32>, %part: tensor<1xf32>, %other: tensor<?xf32>, %n: index) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t, %b = %t) -> (tensor<?xf32>, tensor<?xf32>) {
    %u = tensor.insert_slice %part into %a[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    scf.yield %u, %other : tensor<?xf32>, tensor<?xf32>
  }
  %kept = tensor.dim %r#0, %c0 : tensor<?xf32>
  %swapped = tensor.dim %r#1, %c0 : tensor<?xf32>
  return %kept, %swapped : index, index
}
