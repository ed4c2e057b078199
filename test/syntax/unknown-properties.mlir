// A property may change what an op means, so none is dropped and no rewrite overlooks one.
// RUN: pyopt %s --verify-roundtrip --inline --symbol-dce --canonicalize --cse --linalg-specialize-generic-ops | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --optimize | FileCheck %s

// CHECK-LABEL: @scalars
// CHECK-NOT: 1.000000e+00 : f16
// CHECK: "arith.subf"({{.*}}) <{fastmath = #arith.fastmath<none>, saturate = true}>
// CHECK: arith.divf {{.*}} upward : f16
// CHECK: "arith.extsi"({{.*}}) <{checked}>
func.func @scalars() -> (f16, f16, i16) {
  %three = arith.constant 3.0 : f16
  %seven = arith.constant 7.0 : f16
  %byte = arith.constant 3 : i8
  %a = "arith.subf"(%three, %seven) <{saturate = true}> : (f16, f16) -> f16
  %b = "arith.divf"(%three, %seven) <{roundingmode = 2 : i32}> : (f16, f16) -> f16
  %c = "arith.extsi"(%byte) <{checked}> : (i8) -> i16
  return %a, %b, %c : f16, f16, i16
}

// CHECK-LABEL: @body
// CHECK: "scf.if"({{.*}}) <{likely}>
// CHECK: "scf.yield"
func.func @body(%x: i8, %y: i8) -> i8 {
  %true = arith.constant true
  %r = "scf.if"(%true) <{likely}> ({
    scf.yield %x : i8
  }, {
    scf.yield %y : i8
  }) : (i1) -> i8
  return %r : i8
}

// CHECK-LABEL: @rounded_sum
// CHECK: arith.addf {{.*}} downward : f32
func.func @rounded_sum(%t: tensor<4xf32>, %u: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]}
      ins(%t, %u : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %sum = arith.addf %a, %b downward : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @rounded_product
// CHECK: arith.mulf {{.*}} upward : f32
func.func @rounded_product(%t: tensor<4x4xf32>, %u: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                                        affine_map<(i, j, k) -> (i, j)>],
                       iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%t, %u : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %product = arith.mulf %a, %b upward : f32
    %sum = arith.addf %out, %product : f32
    linalg.yield %sum : f32
  } -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// The flag was true of the widened byte, and may not be of the byte.
// CHECK-LABEL: @promise
// CHECK: arith.extui %arg0 : i8 to i32
func.func @promise(%x: i8) -> i32 {
  %a = arith.extui %x : i8 to i16
  %b = arith.extui %a nneg : i16 to i32
  return %b : i32
}

// CHECK: @function() attributes {cold}
"func.func"() <{sym_name = "function", function_type = () -> (), cold}> ({
  "func.return"() : () -> ()
}) : () -> ()

// CHECK-LABEL: @branch_and_call
// CHECK: "cf.cond_br"({{.*}}unpredictable}>
// CHECK: "func.call"() <{callee = @called, tail}>
// CHECK: func.func private @called
func.func @branch_and_call() {
  %true = arith.constant true
  "cf.cond_br"(%true)[^call, ^end] <{operandSegmentSizes = array<i32: 1, 0, 0>, unpredictable}> : (i1) -> ()
^call:
  "func.call"() <{callee = @called, tail}> : () -> ()
  cf.br ^end
^end:
  return
}
func.func private @called() {
  return
}
