// RUN: pyopt %s --remove-dead-values --verify-semantics | FileCheck %s
// RUN: pyopt %s --remove-dead-values=canonicalize=false | FileCheck %s --check-prefix=POISON

// CHECK-LABEL: func.func private @both(%arg0: f32 {my.kept}) -> f32 {
// CHECK-NEXT: math.exp
// CHECK-NEXT: return
func.func private @both(%y: f32 {my.dropped}, %x: f32 {my.kept}) -> (f32, f32) {
  %a = math.log %y : f32
  %b = math.exp %x : f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: func.func @public(%arg0: f32, %arg1: f32) -> f32
// CHECK-NEXT: call @both(%arg0) : (f32) -> f32
func.func @public(%x: f32, %unused: f32) -> f32 {
  %r:2 = call @both(%unused, %x) : (f32, f32) -> (f32, f32)
  return %r#1 : f32
}

// A public function keeps its signature, so what is passed to it stays.
// CHECK-LABEL: @calls_public(
// CHECK-NEXT: %[[N:.*]] = arith.negf
// CHECK-NEXT: call @public(%arg0, %[[N]])
func.func @calls_public(%x: f32) -> f32 {
  %n = arith.negf %x : f32
  %r = call @public(%x, %n) : (f32, f32) -> f32
  return %r : f32
}

// CHECK-LABEL: @idle_accumulator(
// CHECK: scf.for {{.*}} -> (i32) {
// CHECK-NOT: arith.muli
// POISON-LABEL: @idle_accumulator(
// POISON: %[[P:.*]] = ub.poison
// POISON: iter_args(%{{.*}} = %arg0, %{{.*}} = %[[P]])
func.func @idle_accumulator(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %x, %product = %x) -> (i32, i32) {
    %s = arith.addi %sum, %x : i32
    %p = arith.muli %product, %x : i32
    scf.yield %s, %p : i32, i32
  }
  return %r#0 : i32
}

// CHECK-LABEL: @effect_in_unused_result(
// CHECK: arith.cmpi
// CHECK: scf.if
// CHECK-NEXT: memref.store
func.func @effect_in_unused_result(%x: i32, %y: i32, %cell: memref<i32>) {
  %less = arith.cmpi slt, %x, %y : i32
  %r = scf.if %less -> i32 {
    memref.store %x, %cell[] : memref<i32>
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  return
}

// One value passed for the argument is needed elsewhere, and the other is not.
// CHECK-LABEL: @block_argument(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NOT: arith.muli
// CHECK: ^bb2:
func.func @block_argument(%p: i1, %x: i32) -> i32 {
  cf.cond_br %p, ^square, ^end(%x : i32)
^square:
  %y = arith.muli %x, %x : i32
  cf.br ^end(%y : i32)
^end(%unused: i32):
  return %x : i32
}

// CHECK-LABEL: @parallel_insertion(
// CHECK: linalg.fill
// CHECK: tensor.parallel_insert_slice
func.func @parallel_insertion(%x: f32, %t: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    %e = tensor.empty() : tensor<1xf32>
    %f = linalg.fill ins(%x : f32) outs(%e : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}
