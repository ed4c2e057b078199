// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s
// RUN: pyopt %s --canonicalize | FileCheck %s --check-prefix=FOLDED

// CHECK: module @outer attributes {my.flag} {
module @outer attributes {my.flag} {
  // CHECK-NEXT: func.func private @"not a name"(i1 {my.tag = 2 : i8}, f32) -> (f32 {my.tag}) attributes {no_inline}
  func.func private @"not a name"(i1 {my.tag = 2 : i8}, f32 {}) -> (f32 {my.tag}) attributes {no_inline}
  // CHECK-NEXT: func.func nested @curried() -> ((i8) -> i8)
  func.func nested @curried() -> ((i8) -> (i8))

  // CHECK-LABEL: func.func @calls(%arg0: i1, %arg1: f32) -> f32 {
  //  CHECK-NEXT:   %f = constant @"not a name" : (i1, f32) -> f32
  //  CHECK-NEXT:   %0 = call_indirect %f(%arg0, %arg1) : (i1, f32) -> f32
  //  CHECK-NEXT:   scf.if
  //  CHECK-NEXT:     func.call @calls(%arg0, %0) : (i1, f32) -> f32
  // FOLDED-LABEL: @calls
  //       FOLDED:   call @"not a name"(%arg0, %arg1)
  func.func @calls(%c: i1, %x: f32) -> f32 {
    %callee = func.constant @"not a name" : (i1, f32) -> f32
    %y = func.call_indirect %callee(%c, %x) : (i1, f32) -> f32
    scf.if %c {
      %z = func.call @calls(%c, %y) : (i1, f32) -> f32
    }
    func.return %y : f32
  }

  // CHECK-LABEL: @casts
  //  CHECK-NEXT:   %0:2 = builtin.unrealized_conversion_cast %arg0 : i16 to i8, i8
  // FOLDED-LABEL: @casts
  //  FOLDED-NEXT:   %0:2 = builtin.unrealized_conversion_cast %arg0
  //  FOLDED-NEXT:   %1 = builtin.unrealized_conversion_cast %0#1, %0#0
  //  FOLDED-NEXT:   return %arg0, %1
  func.func @casts(%x: i16) -> (i16, i16) {
    %halves:2 = builtin.unrealized_conversion_cast %x : i16 to i8, i8
    %back = builtin.unrealized_conversion_cast %halves#0, %halves#1 : i8, i8 to i16
    %swapped = builtin.unrealized_conversion_cast %halves#1, %halves#0 : i8, i8 to i16
    return %back, %swapped : i16, i16
  }
}
