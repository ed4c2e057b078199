// RUN: pyopt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// repeated_dimension: Upstream reads past the end of a shape, and reports whatever it finds there.
!v = tensor<4xf32>
func.func @f(%x: !v, %y: tensor<4x2x2xf32>) {
  // expected-error @below {{should not contain duplicates}}
  %r = linalg.broadcast ins(%x : !v) outs(%y : tensor<4x2x2xf32>) dimensions = [1, 1]
  return
}

// -----

// negative_concat_axis: Upstream indexes a shape with the axis, and crashes or reads what lies before it.
!v = tensor<4xf32>
func.func @f(%x: !v) {
  // expected-error @below {{must be less than the tensor rank}}
  %r = tensor.concat dim(-1) %x, %x : (!v, !v) -> tensor<8xf32>
  return
}

// -----

// unranked_reshape: Upstream asks an unranked tensor for its rank.
!v = tensor<4xf32>
func.func @f(%x: tensor<*xf32>) {
  // expected-error @below {{expected a ranked source}}
  %r = tensor.collapse_shape %x [[0, 1]] : tensor<*xf32> into !v
  return
}

// -----

// compatible_shapes: Upstream accepts operands of different types, which the custom form cannot spell.
!v = tensor<4xf32>
!d = tensor<?xf32>
func.func @f(%x: !v, %y: !d) {
  // expected-error @below {{requires the same type}}
  %r = "arith.addf"(%x, %y) : (!v, !d) -> !v
  return
}

// -----

// switch_region_argument: Upstream accepts an argument that nothing passes.
func.func @f(%i: index) {
  // expected-error @below {{should have no arguments}}
  "scf.index_switch"(%i) <{cases = array<i64>}> ({ ^bb0(%x: i32): scf.yield }) : (index) -> ()
  return
}

// -----

// float_kind_on_integers: Upstream accepts `maxnumf` on integers, though no other float kind.
func.func @f(%x: i32, %m: memref<i32>) {
  // expected-error @below {{expects a floating-point type}}
  %r = memref.atomic_rmw maxnumf %x, %m[] : (i32, memref<i32>) -> i32
  return
}

// -----

// overflowing_subscript: The last subscript overflows 64 bits, and upstream goes by memory that it never set.
#i = affine_map<(i) -> (i)>
func.func @f(%m: memref<4xi8>) {
  // expected-error @below {{overflows}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i * 9223372036854775807)>, #i], iterator_types = ["parallel"]}
      ins(%m : memref<4xi8>) outs(%m : memref<4xi8>) {
  ^bb0(%x: i8, %o: i8):
    linalg.yield %x : i8
  }
  return
}

// -----

// surplus_operands: Upstream accepts two operands where the op has one destination.
!v = tensor<4xf32>
func.func @f(%x: tensor<2xf32>, %y: !v) {
  // expected-error @below {{requires 1 element, but found 2}}
  %r = "tensor.insert_slice"(%x, %y, %y) <{operandSegmentSizes = array<i32: 1, 2, 0, 0, 0>,
      static_offsets = array<i64: 0>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (tensor<2xf32>, !v, !v) -> !v
  return
}

// -----

// memoized_maps: Upstream trusts maps that step by 2, beside a stride of 1.
func.func @f(%x: memref<1x8x1xf32>, %w: memref<2xf32>, %y: memref<1x3x1xf32>) {
  // expected-error @below {{unexpected input index map}}
  linalg.pooling_nwc_sum {strides = dense<1> : tensor<1xi64>, linalg.memoized_indexing_maps = [
      affine_map<(n, i, c, k) -> (n, i * 2 + k, c)>, affine_map<(n, i, c, k) -> (k)>, affine_map<(n, i, c, k) -> (n, i, c)>]}
      ins(%x, %w : memref<1x8x1xf32>, memref<2xf32>) outs(%y : memref<1x3x1xf32>)
  return
}

// -----

// huge_axis: Upstream cuts the axis 2^32 down to 32 bits, and reads it as 0.
!square = tensor<2x2xf32>
!v = tensor<4xf32>
func.func @f(%x: !square) {
  // expected-error @below {{expected reassociation map}}
  %r = tensor.collapse_shape %x [[4294967296, 1]] : !square into !v
  return
}

// -----

// numbered_block_argument: Upstream accepts a result number in the name of a block argument.
func.func @f() {
  return
// expected-error @below {{result number not allowed}}
^bb1(%a#1: f32):
  return
}

// -----

// odd_spelling: Upstream reads a flag in quotes.
func.func @f(%x: f32) {
  // expected-error @below {{to be one of}}
  %r = "arith.negf"(%x) <{fastmath = #arith.fastmath<"nnan">}> : (f32) -> f32
  return
}

// -----

// wide_float: Upstream reads the literal as an `f64`, and so loses its last bits.
// CHECK-LABEL: @wide_float
// CHECK: 0x3FFBCCCCCCCCCCCCCCCD : f80
func.func @wide_float() {
  %tenth = arith.constant 0.1 : f80
  return
}

// -----

// unknown_property: Upstream drops a property that the op does not declare, though a later release may give it a
// meaning.
// CHECK-LABEL: @unknown_property
// CHECK: saturate = true
func.func @unknown_property(%x: f32) {
  %r = "arith.subf"(%x, %x) <{saturate = true}> : (f32, f32) -> f32
  return
}

// -----

// many_booleans: Upstream prints over 100 booleans in a hex form that later releases cannot read.
// CHECK-LABEL: @many_booleans
// CHECK: true, false, true
func.func @many_booleans() {
  %mask = arith.constant dense<[
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false],
    [true, false, true, true, false, true, false, true, true, false, false]]> : tensor<10x11xi1>
  return
}

// -----

// typed_initial_data: Upstream refuses initial data that is followed by its type.
// CHECK-LABEL: @typed_initial_data
// CHECK: dense<[1, 2]>
memref.global constant @typed_initial_data : memref<2xi32> = dense<[1, 2]> : tensor<2xi32>

// -----

// two_results_in_a_map: Upstream prints two results of one op as subscripts, but reads them as one.
// CHECK-LABEL: @two_results_in_a_map
// CHECK: affine.load %arg0[%0#0, %0#1]
func.func @two_results_in_a_map(%m: memref<2x2xf32>, %i: index) {
  %d:2 = affine.delinearize_index %i into (2, 2) : index, index
  %x = affine.load %m[%d#0, %d#1] : memref<2x2xf32>
  return
}

// -----

// overflowing_coefficients: Upstream adds the coefficients, and wraps their sum to -2.
// CHECK-LABEL: @overflowing_coefficients
// CHECK: d0 * 9223372036854775807 + d0 * 9223372036854775807
func.func @overflowing_coefficients(%i: index) {
  %r = affine.apply affine_map<(i) -> (i * 9223372036854775807 + i * 9223372036854775807)>(%i)
  return
}

// -----

// foreign_element_type: Upstream refuses an unregistered dialect's type here. pyopt holds those of `llvm` and `gpu` as
// text too, so it cannot tell.
// CHECK-LABEL: @foreign_element_type
// CHECK: memref<4x!other.handle>
func.func @foreign_element_type(%m: memref<4x!other.handle>) {
  "other.use"(%m) : (memref<4x!other.handle>) -> ()
  return
}

// -----

// foreign_attribute: Upstream has the `gpu` dialect, and refuses a thread without an axis. To pyopt it is text.
// CHECK-LABEL: @foreign_attribute
// CHECK: #gpu.thread
func.func @foreign_attribute() {
  "other.op"() {mapping = #gpu.thread} : () -> ()
  return
}

// -----

// unknown_linalg_attribute: Upstream refuses a name that the `linalg` dialect does not know.
// CHECK-LABEL: @unknown_linalg_attribute
// CHECK: {linalg.note}
func.func @unknown_linalg_attribute(%x: f32) {
  %r = arith.negf %x {linalg.note} : f32
  return
}

// -----

// attribute_given_twice: Upstream takes the dictionary's predicate over the one in the op's syntax.
// CHECK-LABEL: @attribute_given_twice
// CHECK: arith.cmpi slt
func.func @attribute_given_twice(%x: i32) {
  %r = arith.cmpi slt, %x, %x {predicate = 0 : i64} : i32
  return
}

// -----

// cast_to_complex: Upstream refuses a product whose operands need a cast to a complex type.
// CHECK-LABEL: @cast_to_complex
// CHECK: linalg.matmul
!square = tensor<2x2xf32>
func.func @cast_to_complex(%x: !square, %y: tensor<2x2xcomplex<f32>>) {
  %r = linalg.matmul ins(%x, %x : !square, !square) outs(%y : tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  return
}

// -----

// error_location: Upstream points at `model.py`, which may be absent. pyopt points at the text that it reads.
func.func @f(%x: f32) -> i32 {
  // expected-error @below {{type of return operand 0}}
  return %x : f32 loc("model.py":3:1)
}

// -----

// generic_without_operands: Upstream leaves out the empty dictionary, and then reads the body as one.
// CHECK-LABEL: @generic_without_operands
// CHECK: linalg.generic {indexing_maps = [], iterator_types = []} attrs = {} {
func.func private @effect()
func.func @generic_without_operands() {
  linalg.generic {indexing_maps = [], iterator_types = []} attrs = {} {
    func.call @effect() : () -> ()
    linalg.yield
  }
  return
}
