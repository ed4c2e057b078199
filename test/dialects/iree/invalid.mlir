// RUN: pyopt %s --split-input-file --verify-diagnostics

util.func @f() {
  // expected-error @+1 {{undefined global}}
  %0 = util.global.load @nowhere : i32
  util.return
}

// -----

util.global @g : i32
util.func @f() {
  // expected-error @+1 {{global type mismatch}}
  %0 = util.global.load @g : f32
  util.return
}

// -----

util.global @g : i32
util.func @f(%x: i32) {
  // expected-error @+1 {{is not mutable}}
  util.global.store %x, @g : i32
  util.return
}

// -----

util.global mutable @g : i32
util.func @f() {
  // expected-error @+1 {{is marked immutable}}
  %0 = util.global.load immutable @g : i32
  util.return
}

// -----

util.func @f(%n: index) {
  // expected-error @+1 {{lists of assumptions of one length}}
  %0:2 = util.assume.int %n[<>, <>], %n[<>, <>, <>] : index, index
  util.return
}

// -----

util.func @f(%v: !hal.buffer_view) {
  // expected-error @+1 {{1 dynamic dimensions but only 0}}
  %0 = hal.tensor.import %v : !hal.buffer_view -> tensor<?xf32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>) {
  // expected-error @+1 {{element types must match}}
  %0 = flow.tensor.reshape %t : tensor<3x4xf32> -> tensor<12xi32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>, %i: index) {
  // expected-error @+1 {{expected 2 indices}}
  %0 = flow.tensor.load %t[%i] : tensor<3x4xf32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>) {
  // expected-error @+1 {{to end in a 'flow.return' of (tensor<2xf32>)}}
  %0 = flow.dispatch.region -> (tensor<2xf32>) { flow.return %t : tensor<3x4xf32> }
  util.return
}

// -----

util.func @f(%d: !iree_tensor_ext.dispatch.tensor<readonly:tensor<3x4xf32>>) {
  // expected-error @+1 {{does not fit}}
  %0 = iree_tensor_ext.dispatch.tensor.load %d, offsets = [0, 0], sizes = [3, 4], strides = [1, 1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<3x4xf32>> -> tensor<3x4xi32>
  util.return
}

// -----

// expected-error @+1 {{expected the access to be one of}}
util.func private @f(%d: !iree_tensor_ext.dispatch.tensor<sometimes:tensor<3x4xf32>>)

// -----

util.func @f(%t: tensor<3x4xf32>) {
  // expected-error @+1 {{dimension to be within [0, 2)}}
  %0 = iree_linalg_ext.sort dimension(2) ins(%t : tensor<3x4xf32>) outs(%t : tensor<3x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<3x4xf32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>) {
  // expected-error @+1 {{the body to yield one 'i1'}}
  %0 = tm_tensor.sort dimension(0) outs(%t : tensor<3x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    tm_tensor.yield %a : f32
  } -> tensor<3x4xf32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>, %v: tensor<4xf32>) {
  // expected-error @+1 {{the accumulator to have}}
  %0:2 = iree_linalg_ext.scan dimension(1) inclusive(true) ins(%t : tensor<3x4xf32>) outs(%t, %v : tensor<3x4xf32>, tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<3x4xf32>, tensor<4xf32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>, %i: tensor<5xi32>) {
  // expected-error @+1 {{one row of indices for each slice}}
  %0 = iree_linalg_ext.gather dimension_map = [0] ins(%t, %i : tensor<3x4xf32>, tensor<5xi32>) outs(%t : tensor<3x4xf32>) -> tensor<3x4xf32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>, %i: tensor<3xi32>) {
  // expected-error @+1 {{a valid dimension map}}
  %0 = iree_linalg_ext.scatter dimension_map = [1] unique_indices(true) ins(%t, %i : tensor<3x4xf32>, tensor<3xi32>) outs(%t : tensor<3x4xf32>) {
  ^bb0(%a: f32, %b: f32):
    iree_linalg_ext.yield %a : f32
  } -> tensor<3x4xf32>
  util.return
}

// -----

util.func @f(%t: tensor<6xf32>, %n: index) {
  // expected-error @+1 {{a length that is a power of 2}}
  %0:2 = iree_linalg_ext.fft ins(%n : index) outs(%t, %t : tensor<6xf32>, tensor<6xf32>) : tensor<6xf32>, tensor<6xf32>
  util.return
}

// -----

util.func @f(%t: tensor<4xf32>, %s: f32, %q: tensor<4xi8>) {
  // expected-error @+1 {{within the range of 'i8'}}
  %0 = iree_linalg_ext.quantize_affine <indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>], quant_min = 0, quant_max = 255> ins(%t, %s : tensor<4xf32>, f32) outs(%q : tensor<4xi8>) -> tensor<4xi8>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>) {
  // expected-error @+1 {{has no property 'speed'}}
  %0 = tm_tensor.attention <speed = 2> ins(%t, %t, %t : tensor<3x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>) outs(%t : tensor<3x4xf32>) -> tensor<3x4xf32>
  util.return
}

// -----

util.func @f(%t: tensor<3x4xf32>, %k: tensor<3x5xf32>) {
  // expected-error @+1 {{the key to fit}}
  %0 = tm_tensor.attention ins(%t, %k, %t : tensor<3x4xf32>, tensor<3x5xf32>, tensor<3x4xf32>) outs(%t : tensor<3x4xf32>) -> tensor<3x4xf32>
  util.return
}
