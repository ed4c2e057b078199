// RUN: pyopt %s --allow-unregistered-dialect --cse | FileCheck %s

func.func private @unknown() -> i32

// CHECK-LABEL: @operand_order(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: %1 = arith.subi %0, %arg1 : i32
// CHECK-NEXT: %2 = arith.subi %arg1, %0 : i32
// CHECK-NEXT: return %0, %0, %1, %2 : i32, i32, i32, i32
func.func @operand_order(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %x, %y : i32
  %1 = arith.addi %y, %x : i32
  %2 = arith.subi %0, %y : i32
  %3 = arith.subi %y, %1 : i32
  %dead = arith.muli %x, %y : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @attributes_and_types(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg0 : i8
// CHECK-NEXT: %1 = arith.addi %arg0, %arg0 overflow<nsw> : i8
// CHECK-NEXT: %2 = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT: %3 = arith.extsi %arg0 : i8 to i32
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant -0.000000e+00 : f32
// CHECK-NEXT: return %0, %1, %2, %3, %cst, %cst_0 : i8, i8, i16, i32, f32, f32
func.func @attributes_and_types(%x: i8) -> (i8, i8, i16, i32, f32, f32) {
  %0 = arith.addi %x, %x : i8
  %1 = arith.addi %x, %x overflow<nsw> : i8
  %2 = arith.extsi %x : i8 to i16
  %3 = arith.extsi %x : i8 to i32
  %4 = arith.constant 0.0 : f32
  %5 = arith.constant -0.0 : f32
  return %0, %1, %2, %3, %4, %5 : i8, i8, i16, i32, f32, f32
}

// CHECK-LABEL: @reads(
// CHECK-NEXT: %0 = memref.load %arg0[] : memref<i32>
// CHECK-NEXT: memref.store %0, %arg1[] : memref<i32>
// CHECK-NEXT: %1 = memref.load %arg0[] : memref<i32>
// CHECK-NEXT: %2 = call @unknown() : () -> i32
// CHECK-NEXT: %3 = memref.load %arg0[] : memref<i32>
// CHECK-NEXT: return %0, %1, %3 : i32, i32, i32
func.func @reads(%m: memref<i32>, %other: memref<i32>) -> (i32, i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  memref.store %1, %other[] : memref<i32>
  %2 = memref.load %m[] : memref<i32>
  %3 = call @unknown() : () -> i32
  %4 = memref.load %m[] : memref<i32>
  return %0, %2, %4 : i32, i32, i32
}

// CHECK-LABEL: @effects(
// CHECK-NEXT: %0 = call @unknown() : () -> i32
// CHECK-NEXT: %1 = call @unknown() : () -> i32
// CHECK-NEXT: %alloc = memref.alloc() : memref<i32>
// CHECK-NEXT: %alloc_0 = memref.alloc() : memref<i32>
// CHECK-NEXT: return %0, %1, %alloc, %alloc_0 : i32, i32, memref<i32>, memref<i32>
func.func @effects() -> (i32, i32, memref<i32>, memref<i32>) {
  %0 = call @unknown() : () -> i32
  %1 = call @unknown() : () -> i32
  %2 = memref.alloc() : memref<i32>
  %3 = memref.alloc() : memref<i32>
  return %0, %1, %2, %3 : i32, i32, memref<i32>, memref<i32>
}

// CHECK-LABEL: @bodies(
// CHECK-NEXT: %generated = tensor.generate  {
// CHECK-NEXT: ^bb0(%arg0: index, %arg1: index):
// CHECK-NEXT:   tensor.yield %arg0 : index
// CHECK-NEXT: } : tensor<2x2xindex>
// CHECK-NEXT: %generated_0 = tensor.generate  {
// CHECK-NEXT: ^bb0(%arg0: index, %arg1: index):
// CHECK-NEXT:   tensor.yield %arg1 : index
// CHECK-NEXT: } : tensor<2x2xindex>
// CHECK-NEXT: return %generated, %generated_0, %generated : tensor<2x2xindex>, tensor<2x2xindex>, tensor<2x2xindex>
func.func @bodies() -> (tensor<2x2xindex>, tensor<2x2xindex>, tensor<2x2xindex>) {
  %0 = tensor.generate {
  ^bb0(%i: index, %j: index):
    tensor.yield %i : index
  } : tensor<2x2xindex>
  %1 = tensor.generate {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<2x2xindex>
  %2 = tensor.generate {
  ^bb0(%a: index, %b: index):
    tensor.yield %a : index
  } : tensor<2x2xindex>
  return %0, %1, %2 : tensor<2x2xindex>, tensor<2x2xindex>, tensor<2x2xindex>
}

// An outer op is visible inside, but not the reverse.
// CHECK-LABEL: @nested(
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: %1 = scf.if %arg0 -> (i32) {
// CHECK-NEXT:   scf.yield %0 : i32
// CHECK-NEXT: } else {
// CHECK-NEXT:   %3 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT:   scf.yield %3 : i32
// CHECK-NEXT: }
// CHECK-NEXT: %2 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: return %0, %1, %2 : i32, i32, i32
func.func @nested(%c: i1, %x: i32) -> (i32, i32, i32) {
  %0 = arith.addi %x, %x : i32
  %1 = scf.if %c -> i32 {
    %2 = arith.addi %x, %x : i32
    scf.yield %2 : i32
  } else {
    %2 = arith.muli %x, %x : i32
    scf.yield %2 : i32
  }
  %3 = arith.muli %x, %x : i32
  return %0, %1, %3 : i32, i32, i32
}

// CHECK-LABEL: @dominance(
// CHECK-NEXT: %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT: cf.cond_br %arg0, ^bb1, ^bb2(%0 : i32)
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: %1 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: cf.br ^bb2(%1 : i32)
// CHECK-NEXT: ^bb2(%2: i32):
// CHECK-NEXT: %3 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT: return %0, %3 : i32, i32
func.func @dominance(%c: i1, %x: i32) -> (i32, i32) {
  %0 = arith.addi %x, %x : i32
  cf.cond_br %c, ^side, ^end(%0 : i32)
^side:
  %1 = arith.muli %x, %x : i32
  cf.br ^end(%1 : i32)
^end(%a: i32):
  %2 = arith.addi %x, %x : i32
  %3 = arith.muli %x, %x : i32
  return %2, %3 : i32, i32
}

// CHECK-LABEL: @region_that_may_be_isolated(
// CHECK-NEXT: %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT: "other.region"() ({
// CHECK-NEXT:   %c1_i32_0 = arith.constant 1 : i32
// CHECK-NEXT:   "other.end"(%c1_i32_0) : (i32) -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: return %c1_i32 : i32
func.func @region_that_may_be_isolated() -> i32 {
  %0 = arith.constant 1 : i32
  "other.region"() ({
    %1 = arith.constant 1 : i32
    "other.end"(%1) : (i32) -> ()
  }) : () -> ()
  return %0 : i32
}
