// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s

func.func private @use(index)
memref.global "private" constant @table : memref<2x2xi8> = dense<[[1, 2], [3, 4]]>
memref.global "private" @variable : memref<2xi8> = dense<9>

// CHECK-LABEL: @bounds
func.func @bounds(%n: index) {
  %c6 = arith.constant 6 : index
  %next = affine.apply affine_map<()[n] -> (n + 1)>()[%n]
  // CHECK-NEXT: affine.for %arg1 = 0 to 5 {
  affine.for %i = 0 to min affine_map<()[s] -> (s - 1, 7)>()[%c6] {
    // %i + 3 never exceeds 7, but may exceed 6.
    // CHECK-NEXT: affine.for %arg2 = 0 to affine_map<(d0) -> (d0 + 3)>(%arg1) {
    affine.for %j = 0 to min affine_map<(i) -> (i + 3, 7)>(%i) { func.call @use(%j) : (index) -> () }
    // CHECK: affine.for %arg2 = 0 to min affine_map<(d0) -> (d0 + 3, 6)>(%arg1) {
    affine.for %j = 0 to min affine_map<(i) -> (i + 3, 6)>(%i) { func.call @use(%j) : (index) -> () }
  }
  // CHECK: affine.parallel (%arg1) = (6) to (symbol(%arg0) + 1) {
  affine.parallel (%i) = (%c6) to (%next) { func.call @use(%i) : (index) -> () }
  return
}

// CHECK-LABEL: @idle_loops
//  CHECK-NEXT:   return %arg0, %arg1, %arg0, %arg1 :
func.func @idle_loops(%a: index, %b: index) -> (index, index, index, index) {
  %never = affine.for %i = 3 to 3 iter_args(%x = %a) -> index { affine.yield %i : index }
  %once:2 = affine.for %i = 0 to 4 step 4 iter_args(%x = %a, %y = %b) -> (index, index) {
    affine.yield %y, %x : index, index
  }
  %same = affine.for %i = 0 to %a iter_args(%x = %b) -> index { affine.yield %x : index }
  return %never, %once#0, %once#1, %same : index, index, index, index
}

// CHECK-LABEL: @the_count_matters
// CHECK-COUNT-3: affine.for
func.func @the_count_matters(%a: index, %b: index) -> (index, index, index) {
  %twice:2 = affine.for %i = 0 to 2 iter_args(%x = %a, %y = %b) -> (index, index) {
    affine.yield %y, %x : index, index
  }
  %perhaps = affine.for %i = 0 to %a iter_args(%x = %a) -> index { affine.yield %b : index }
  %last = affine.for %i = 0 to 2 iter_args(%x = %a) -> index { affine.yield %i : index }
  return %twice#0, %perhaps, %last : index, index, index
}

// CHECK-LABEL: @conditions
//  CHECK-NEXT:   affine.if affine_set<()[s0] : (s0 * 2 - 4 >= 0)>()[%arg0] {
//  CHECK-NEXT:     call @use(%arg0)
//  CHECK-NEXT:   }{{$}}
//  CHECK-NEXT:   return %arg0, %arg1
func.func @conditions(%a: index, %b: index) -> (index, index) {
  %double = affine.apply affine_map<(x) -> (x * 2)>(%a)
  affine.if affine_set<(x) : (x >= 4)>(%double) { func.call @use(%a) : (index) -> () } else {}
  affine.if affine_set<() : (1 == 0)>() { func.call @use(%b) : (index) -> () }
  %0 = affine.if affine_set<() : (0 == 0)>() -> index { affine.yield %a : index } else { affine.yield %b : index }
  %1 = affine.if affine_set<() : (1 == 0)>() -> index { affine.yield %a : index } else { affine.yield %b : index }
  return %0, %1 : index, index
}

// CHECK-LABEL: @loads
//       CHECK:   %[[THREE:.+]] = arith.constant 3 : i8
//       CHECK:   %[[UNKNOWN:.+]] = affine.load %{{.+}}[0, symbol(%arg1)] : memref<2x2xi8>
//  CHECK-NEXT:   %[[WRITABLE:.+]] = affine.load %{{.+}}[0] : memref<2xi8>
//  CHECK-NEXT:   %[[UNCAST:.+]] = affine.load %arg0[2] : memref<4xi8>
//  CHECK-NEXT:   return %[[THREE]], %[[UNKNOWN]], %[[WRITABLE]], %[[UNCAST]]
func.func @loads(%m: memref<4xi8>, %i: index) -> (i8, i8, i8, i8) {
  %table = memref.get_global @table : memref<2x2xi8>
  %variable = memref.get_global @variable : memref<2xi8>
  %cast = memref.cast %m : memref<4xi8> to memref<?xi8>
  %0 = affine.load %table[1, 0] : memref<2x2xi8>
  %1 = affine.load %table[0, symbol(%i)] : memref<2x2xi8>
  %2 = affine.load %variable[0] : memref<2xi8>
  %3 = affine.load %cast[2] : memref<?xi8>
  return %0, %1, %2, %3 : i8, i8, i8, i8
}
