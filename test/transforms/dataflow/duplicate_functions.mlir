// RUN: pyopt %s --duplicate-function-elimination | FileCheck %s

// CHECK: func.func private @first(
func.func private @first(%x: f32, %y: f32) -> f32 {
  %r = arith.subf %x, %y : f32
  return %r : f32
}
// CHECK-NOT: @twin
func.func private @twin(%a: f32, %b: f32) -> f32 {
  %r = arith.subf %a, %b : f32
  return %r : f32
}
// CHECK: func.func private @mirror(
func.func private @mirror(%x: f32, %y: f32) -> f32 {
  %r = arith.subf %y, %x : f32
  return %r : f32
}
// CHECK: func.func @main({{.*}} attributes {my.list = [@first]}
// CHECK-NEXT: call @first
// CHECK-NEXT: constant @first
func.func @main(%x: f32) -> f32 attributes {my.list = [@twin]} {
  %r = call @twin(%x, %x) : (f32, f32) -> f32
  %f = constant @twin : (f32, f32) -> f32
  return %r : f32
}
