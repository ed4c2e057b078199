// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s

func.func private @use(index)

// CHECK-LABEL: @composition
//  CHECK-NEXT:   %[[R:.+]] = affine.apply affine_map<()[s0] -> (s0 * 6 + 7)>()[%arg0]
//  CHECK-NEXT:   return %[[R]], %arg1
func.func @composition(%a: index, %b: index) -> (index, index) {
  %c1 = arith.constant 1 : index
  %0 = affine.apply affine_map<(x, y) -> (x * 2 + y)>(%a, %c1)
  %1 = affine.apply affine_map<(x)[unused] -> (x * 3 + 4)>(%0)[%b]
  %2 = affine.apply affine_map<(x, y, z) -> (x + y - z)>(%a, %b, %a)
  return %1, %2 : index, index
}

// CHECK-LABEL: @constants
//   CHECK-DAG:   %[[DOWN:.+]] = arith.constant -3 : index
//   CHECK-DAG:   %[[REST:.+]] = arith.constant 2 : index
//   CHECK-DAG:   %[[POISON:.+]] = ub.poison
//       CHECK:   return %[[DOWN]], %[[REST]], %[[POISON]]
func.func @constants() -> (index, index, index) {
  %x = arith.constant -7 : index
  %c0 = arith.constant 0 : index
  %0 = affine.apply affine_map<(x) -> (x floordiv 3)>(%x)
  %1 = affine.apply affine_map<(x) -> (x mod 3)>(%x)
  %2 = affine.apply affine_map<(x)[y] -> (x ceildiv y)>(%x)[%c0]
  return %0, %1, %2 : index, index, index
}

// A minimum merges into a minimum, and not into a maximum.
// CHECK-LABEL: @extrema
//  CHECK-NEXT:   %[[INNER:.+]] = affine.min affine_map<()[s0] -> (8, s0)>()[%arg0]
//  CHECK-NEXT:   affine.min affine_map<()[s0, s1] -> (8, s1, s0)>()[%arg1, %arg0]
//  CHECK-NEXT:   affine.max affine_map<()[s0, s1] -> (s1, s0)>()[%[[INNER]], %arg1]
//  CHECK-NEXT:   affine.apply affine_map<()[s0] -> (s0 + 1)>()[%arg1]
func.func @extrema(%a: index, %b: index) -> (index, index, index) {
  %0 = affine.min affine_map<()[x] -> (x, 8)>()[%a]
  %1 = affine.min affine_map<()[x, y] -> (x, y)>()[%0, %b]
  %2 = affine.max affine_map<()[x, y] -> (x, y)>()[%0, %b]
  %3 = affine.max affine_map<()[x] -> (x + 1, 1 + x)>()[%b]
  return %1, %2, %3 : index, index, index
}

// CHECK-LABEL: @loop_ranges
func.func @loop_ranges(%m: memref<?x?xf32>, %x: f32, %n: index) {
  affine.for %tile = 0 to %n step 8 {
    affine.for %i = 0 to 8 {
      // CHECK: affine.store %arg1, %arg0[0, %arg4]
      affine.store %x, %m[%i floordiv 8, %i mod 8] : memref<?x?xf32>
      // CHECK-NEXT: affine.store %arg1, %arg0[%arg3 floordiv 16, 0]
      affine.store %x, %m[(%tile + %i) floordiv 16, %tile mod 4] : memref<?x?xf32>
      // CHECK-NEXT: affine.store %arg1, %arg0[%arg4 floordiv 7, %arg3 mod 16]
      affine.store %x, %m[%i floordiv 7, %tile mod 16] : memref<?x?xf32>
      // CHECK-NEXT: affine.store %arg1, %arg0[(%arg3 + %arg4) floordiv 4, %arg4 ceildiv 8]
      affine.store %x, %m[(%tile + %i) floordiv 4, %i ceildiv 8] : memref<?x?xf32>
    }
  }
  return
}

// CHECK-LABEL: @digits_put_back
//       CHECK:   call @use(%arg0)
//  CHECK-NEXT:   affine.apply affine_map<()[s0, s1] -> (s0 * 4 + s1)>
func.func @digits_put_back(%a: index) {
  %d:2 = affine.delinearize_index %a into (3, 5) : index, index
  %0 = affine.apply affine_map<()[x, y] -> (x * 5 + y)>()[%d#0, %d#1]
  call @use(%0) : (index) -> ()
  %1 = affine.apply affine_map<()[x, y] -> (x * 4 + y)>()[%d#0, %d#1]
  call @use(%1) : (index) -> ()
  return
}
