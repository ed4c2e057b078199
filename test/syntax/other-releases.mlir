// What releases before and after LLVM 22 print.
// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s

// CHECK: memref.global @table : memref<2xi8> = dense<7> {alignment = 32 : i64}
memref.global @table : memref<2xi8> = dense<7> alignment = 32
func.func private @callee()
// CHECK-LABEL: @keywords
func.func @keywords(%i: index, %t: tensor<2xf64>) {
  // CHECK: memref.alloca() {alignment = 16 : i64, mine}
  %stack = memref.alloca() alignment = 16 {mine} : memref<2xi8>
  // CHECK: memref.load {{.*}} {alignment = 2 : i64, nontemporal = true}
  %byte = memref.load %stack[%i] alignment(2) nontemporal(true) : memref<2xi8>
  // CHECK: arith.uitofp {{.*}} nneg : i8 to f16
  %half = arith.uitofp %byte nneg : i8 to f16
  // CHECK: arith.convertf {{.*}} downward : f16 to bf16
  %brain = arith.convertf %half downward : f16 to bf16
  // CHECK: math.fma {{.*}} toward_zero fastmath<nsz> : f16
  %fma = math.fma %half, %half, %half toward_zero fastmath<nsz> : f16
  // CHECK: call @callee() {no_inline}
  call @callee() <no_inline> : () -> ()
  // CHECK: bufferization.alloc_tensor() {memory_space = 3 : i64}
  %new = bufferization.alloc_tensor() <{memory_space = 3}> : tensor<2xf64>
  // CHECK: elementwise_kind<log1p>
  %log = linalg.elementwise <log1p> ins(%t : tensor<2xf64>) outs(%new : tensor<2xf64>) -> tensor<2xf64>
  // CHECK: "scf.parallel"({{.*}}unsignedCmp}>
  scf.parallel unsigned (%j) = (%i) to (%i) step (%i) {
  }
  return
}

// -----

// CHECK-LABEL: @vectors
func.func @vectors(%m: memref<8xi8>, %i: index, %byte: i8) {
  // CHECK: vector.load {{.*}} {alignment = 4 : i64, nontemporal = true}
  %v = vector.load %m[%i] alignment = 4 nontemporal = true : memref<8xi8>, vector<8xi8>
  // CHECK: vector.extract_strided_slice {{.*}} {offsets = [2], sizes = [3], strides = [1]}
  %part = vector.extract_strided_slice %v offsets = [2], sizes = [3], strides = [1] : vector<8xi8> to vector<3xi8>
  // CHECK: = vector.multi_reduction <xor>
  %all = "vector.multi_reduction"(%part, %byte)
      <{fastmath = #arith.fastmath<none>, kind = #vector.kind<xor>, reduction_dims = array<i64: 0>}> : (vector<3xi8>, i8) -> i8
  return
}

// -----

// CHECK-LABEL: @earlier
func.func @earlier(%m: memref<6xi8>) {
  // CHECK: to_tensor {{.*}} restrict : memref<6xi8> to tensor<6xi8>
  %t = bufferization.to_tensor %m restrict : memref<6xi8>
  // CHECK: output_shape [3, 2]
  %e = "tensor.expand_shape"(%t) <{reassociation = [[0, 1]]}> : (tensor<6xi8>) -> tensor<3x2xi8>
  return
}

// -----

func.func @renamed(%x: f64) {
  // expected-error @+1 {{it was replaced by 'arith.minimumf'}}
  %y = arith.minf %x, %x : f64
}

// -----

// expected-error @+1 {{it was replaced by 'tensor.empty'}}
%t = "linalg.init_tensor"() : () -> tensor<2xi8>

// -----

// CHECK: module @inner attributes {a.b, sym_visibility = "private"}
module {
  module @inner <sym_visibility = "private"> attributes {a.b} {
  }
}
