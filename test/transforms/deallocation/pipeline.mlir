// The check also fails on a leak, a double free and a use after free.
// RUN: pyopt %s --buffer-deallocation-pipeline --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --buffer-deallocation-pipeline=private-function-dynamic-ownership --verify-semantics | FileCheck %s --check-prefix=DYNAMIC

// CHECK-LABEL: @scratch
// CHECK: memref.dealloc %alloc :
// CHECK-NEXT: return %alloc_0
func.func @scratch(%a: memref<4xf32>) -> memref<4xf32> {
  %scratch = memref.alloc() : memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  linalg.negf ins(%a : memref<4xf32>) outs(%scratch : memref<4xf32>)
  linalg.abs ins(%scratch : memref<4xf32>) outs(%result : memref<4xf32>)
  return %result : memref<4xf32>
}

// The caller owns each result, so an argument is returned as a copy.
// CHECK-LABEL: func.func private @same
// CHECK-NEXT: bufferization.clone %arg0
// DYNAMIC-LABEL: func.func private @same
// DYNAMIC-SAME: -> (memref<4xf32>, i1)
// DYNAMIC: return %arg0, %false
func.func private @same(%a: memref<4xf32>) -> memref<4xf32> {
  return %a : memref<4xf32>
}

// CHECK-LABEL: @caller
// CHECK: memref.dealloc
// DYNAMIC-LABEL: @caller
// DYNAMIC: scf.if %0#1
func.func @caller(%a: memref<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %b = call @same(%a) : (memref<4xf32>) -> memref<4xf32>
  %x = memref.load %b[%c0] : memref<4xf32>
  return %x : f32
}

// CHECK-LABEL: @carried
// CHECK: scf.for {{.*}} -> (memref<4xf32>, i1)
// CHECK: scf.if %arg3
// CHECK-NEXT: memref.dealloc
func.func @carried(%a: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %a) -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    linalg.negf ins(%old : memref<4xf32>) outs(%new : memref<4xf32>)
    scf.yield %new : memref<4xf32>
  }
  return %r : memref<4xf32>
}

// The result of the `scf.if` is still needed after the branch.
// CHECK-LABEL: @across_blocks
// CHECK: call @dealloc_helper
func.func @across_blocks(%a: memref<4xf32>, %p: i1, %q: i1) {
  %first = scf.if %p -> memref<4xf32> {
    %new = memref.alloc() : memref<4xf32>
    linalg.negf ins(%a : memref<4xf32>) outs(%new : memref<4xf32>)
    scf.yield %new : memref<4xf32>
  } else {
    scf.yield %a : memref<4xf32>
  }
  cf.cond_br %q, ^join(%first : memref<4xf32>), ^other
^other:
  %second = memref.alloc() : memref<4xf32>
  linalg.abs ins(%first : memref<4xf32>) outs(%second : memref<4xf32>)
  cf.br ^join(%second : memref<4xf32>)
^join(%either: memref<4xf32>):
  linalg.add ins(%first, %either : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// CHECK-LABEL: @resized
// CHECK-NOT: realloc
// CHECK-COUNT-2: memref.dealloc
func.func @resized(%x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %small = memref.alloc() : memref<2xf32>
  memref.store %x, %small[%c1] : memref<2xf32>
  %large = memref.realloc %small : memref<2xf32> to memref<4xf32>
  %y = memref.load %large[%c1] : memref<4xf32>
  return %y : f32
}

// CHECK-LABEL: @not_on_the_heap
// CHECK-NOT: dealloc
// CHECK: return
func.func @not_on_the_heap(%x: f32) -> f32 {
  %cell = memref.alloca() : memref<f32>
  memref.store %x, %cell[] : memref<f32>
  %y = memref.load %cell[] : memref<f32>
  return %y : f32
}
