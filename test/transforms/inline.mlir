// RUN: pyopt %s --allow-unregistered-dialect --inline | FileCheck %s

// Both functions go once their calls are inlined.
// CHECK-NOT: @square
func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

func.func private @square_twice(%x: i32) -> i32 {
  %0 = call @square(%x) : (i32) -> i32
  %1 = call @square(%0) : (i32) -> i32
  return %1 : i32
}

// CHECK-LABEL: @chain(
// CHECK-NEXT: %c81_i32 = arith.constant 81 : i32
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT: %1 = arith.muli %0, %0 : i32
// CHECK-NEXT: return %1, %c81_i32 : i32, i32
func.func @chain(%x: i32) -> (i32, i32) {
  %c3 = arith.constant 3 : i32
  %0 = call @square_twice(%x) : (i32) -> i32
  %1 = call @square_twice(%c3) : (i32) -> i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @negate_if(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = arith.negf %arg1 : f32
// CHECK-NEXT: return %0 : f32
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %arg1 : f32
func.func @negate_if(%c: i1, %x: f32) -> f32 {
  cf.cond_br %c, ^negate, ^keep
^negate:
  %0 = arith.negf %x : f32
  return %0 : f32
^keep:
  return %x : f32
}

// The region of an scf.if cannot hold several blocks.
// CHECK-LABEL: @several_blocks(
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%arg2 : f32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %0 = arith.negf %arg2 : f32
// CHECK-NEXT: cf.br ^bb2(%0 : f32)
// CHECK-NEXT: ^bb2(%1: f32):
// CHECK-NEXT: %2 = scf.if %arg1 -> (f32) {
// CHECK-NEXT:   %3 = func.call @negate_if(%arg0, %1) : (i1, f32) -> f32
// CHECK-NEXT:   scf.yield %3 : f32
// CHECK-NEXT: } else {
// CHECK-NEXT:   scf.yield %1 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return %2 : f32
func.func @several_blocks(%c: i1, %d: i1, %x: f32) -> f32 {
  %0 = call @negate_if(%c, %x) : (i1, f32) -> f32
  %1 = scf.if %d -> f32 {
    %2 = func.call @negate_if(%c, %0) : (i1, f32) -> f32
    scf.yield %2 : f32
  } else {
    scf.yield %0 : f32
  }
  return %1 : f32
}

// CHECK-LABEL: @call_in_loop(
// CHECK-NEXT: cf.br ^bb1(%arg2 : f32)
// CHECK-NEXT: ^bb1(%0: f32):
// CHECK-NEXT: %1 = arith.addf %0, %0 : f32
// CHECK-NEXT: cf.cond_br %arg0, ^bb2, ^bb3(%1 : f32)
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %2 = arith.negf %1 : f32
// CHECK-NEXT: cf.br ^bb3(%2 : f32)
// CHECK-NEXT: ^bb3(%3: f32):
// CHECK-NEXT: cf.cond_br %arg1, ^bb1(%3 : f32), ^bb4
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: return %0 : f32
func.func @call_in_loop(%c: i1, %d: i1, %x: f32) -> f32 {
  cf.br ^loop(%x : f32)
^loop(%a: f32):
  %0 = arith.addf %a, %a : f32
  %1 = call @negate_if(%c, %0) : (i1, f32) -> f32
  cf.cond_br %d, ^loop(%1 : f32), ^end
^end:
  return %a : f32
}

func.func private @declared()

func.func private @unwilling() attributes {no_inline} {
  return
}

func.func private @willing() {
  return
}

func.func private @foreign() {
  "other.op"() : () -> ()
  return
}

func.func private @recursive() {
  call @recursive() : () -> ()
  return
}

// CHECK-LABEL: @calls_that_stay(
// CHECK-NEXT: call @declared() : () -> ()
// CHECK-NEXT: call @unwilling() : () -> ()
// CHECK-NEXT: call @willing() {no_inline} : () -> ()
// CHECK-NEXT: call @foreign() : () -> ()
// CHECK-NEXT: call @recursive() : () -> ()
// CHECK-NEXT: return
func.func @calls_that_stay() {
  call @declared() : () -> ()
  call @unwilling() : () -> ()
  call @willing() {no_inline} : () -> ()
  call @foreign() : () -> ()
  call @recursive() : () -> ()
  return
}

func.func private @stop() -> i32 {
  ub.unreachable
}

// CHECK-LABEL: @callee_that_never_returns(
// CHECK-NEXT: ub.unreachable
func.func @callee_that_never_returns() -> i32 {
  %0 = call @stop() : () -> i32
  return %0 : i32
}

func.func private @load_at_symbol(%m: memref<?xf32>, %i: index) -> f32 {
  %0 = affine.load %m[symbol(%i)] : memref<?xf32>
  return %0 : f32
}

// An induction variable is no symbol.
// CHECK-LABEL: @symbols(
// CHECK-NEXT: affine.for %arg2 = 0 to 4 {
// CHECK-NEXT:   %0 = affine.load %arg0[symbol(%arg1)] : memref<?xf32>
// CHECK-NEXT:   %1 = func.call @load_at_symbol(%arg0, %arg2) : (memref<?xf32>, index) -> f32
// CHECK-NEXT:   %2 = arith.addf %0, %1 : f32
// CHECK-NEXT:   affine.store %2, %arg0[%arg2] : memref<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @symbols(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %0 = func.call @load_at_symbol(%m, %n) : (memref<?xf32>, index) -> f32
    %1 = func.call @load_at_symbol(%m, %i) : (memref<?xf32>, index) -> f32
    %2 = arith.addf %0, %1 : f32
    affine.store %2, %m[%i] : memref<?xf32>
  }
  return
}
