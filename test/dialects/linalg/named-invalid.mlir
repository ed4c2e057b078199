// RUN: pyopt %s --split-input-file --verify-diagnostics

!v = tensor<4xf32>
func.func @f(%x: f64, %v: !v) {
  // expected-error @+1 {{expected fill value type ('f64') to match output element type ('f32')}}
  %0 = linalg.fill ins(%x : f64) outs(%v : !v) -> !v
  return
}

// -----

!v = tensor<4xf32>
func.func @f(%v: !v) {
  // expected-error @+1 {{region expects 3 args, got 2}}
  %0 = linalg.add ins(%v : !v) outs(%v : !v) -> !v
  return
}

// -----

!v = tensor<4xf32>
func.func @f(%v: !v) {
  // expected-error @+1 {{unsupported operation: unsigned div not on uint}}
  %0 = linalg.div_unsigned ins(%v, %v : !v, !v) outs(%v : !v) -> !v
  return
}

// -----

!v = tensor<4xf32>
!m = tensor<4x4xf32>
func.func @f(%m: !m, %v: !v) {
  // expected-error @+1 {{expected operand #0 rank (1) to match the result rank of indexing_map (2)}}
  %0 = linalg.exp ins(%v : !v) outs(%m : !m) -> !m
  return
}

// -----

!v = tensor<4xf32>
!m = tensor<4x4xf32>
func.func @f(%m: !m, %v: !v) {
  // expected-error @+1 {{Invalid broadcast requested, should be (d2)}}
  %0 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%v, %m : !v, !m) outs(%m : !m) -> !m
  return
}

// -----

!m = tensor<4x4xf32>
!b = tensor<4x4x4xf32>
func.func @f(%m: !m, %b: !b) {
  // expected-error @+1 {{Invalid batch dimension expression}}
  %0 = linalg.batch_reduce_matmul
      indexing_maps = [affine_map<(b, m, n, k) -> (m, b, k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (m, n)>]
      ins(%b, %b : !b, !b) outs(%m : !m) -> !m
  return
}

// -----

!v = tensor<4xf32>
!m = tensor<4x4xf32>
func.func @f(%m: !m, %v: !v) {
  // expected-error @+1 {{dim at index 1 is neither a contracting dim nor of parallel iteration type}}
  %0 = linalg.contract indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (i)>]
      ins(%m, %v : !m, !v) outs(%v : !v) -> !v
  return
}

// -----

!b = tensor<4x4x4xf32>
func.func @f(%b: !b) {
  // expected-error @+1 {{attribute 'strides' failed to satisfy constraint: 64-bit signless int elements attribute of shape [1]}}
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  return
}

// -----

!b = tensor<4x4x4xf32>
func.func @f(%b: !b) {
  // expected-error @+1 {{unexpected loop dimension for convolution op}}
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<0> : tensor<1xi64>} ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  return
}

// -----

!m = tensor<4x4xf32>
func.func @f(%m: !m) {
  // expected-error @+1 {{permutation is not valid}}
  %0 = linalg.transpose ins(%m : !m) outs(%m : !m) permutation = [1, 1]
  return
}

// -----

!v = tensor<4xf32>
!m = tensor<4x4xf32>
func.func @f(%m: !m, %v: !v) {
  // expected-error @+1 {{dimension 0 is out of range. expected range: [0, 1], got: 2}}
  %0 = linalg.broadcast ins(%v : !v) outs(%m : !m) dimensions = [2]
  return
}

// -----

!v = tensor<4xf32>
!b = tensor<4x4x4xf32>
func.func @f(%b: !b, %v: !v) {
  // expected-error @+1 {{dimensions should not contain duplicates}}
  %0 = linalg.broadcast ins(%v : !v) outs(%b : !b) dimensions = [1, 1]
  return
}

// -----

!v = tensor<4xf32>
!m = tensor<4x4xf32>
func.func @f(%m: !m, %v: !v) {
  // expected-error @+1 {{expected shape of input (4) to match shape of output (4, 4)}}
  %0 = linalg.map { math.exp } ins(%v : !v) outs(%m : !m)
  return
}

// -----

!v = tensor<4xf32>
!b = tensor<4x4x4xf32>
func.func @f(%b: !b, %v: !v) {
  // expected-error @+1 {{number of dimensions after reduction 2 doesn't match the init rank 1}}
  %0 = linalg.reduce { arith.addf } ins(%b : !b) outs(%v : !v) dimensions = [0]
  return
}

// -----

!v = tensor<4xf32>
func.func @f(%v: !v) {
  // expected-error @+1 {{incorrect dimension specified}}
  %0 = linalg.softmax dimension(1) ins(%v : !v) outs(%v : !v) -> !v
  return
}

// -----

func.func @f(%f: tensor<4x4x4x4xf32>) {
  // expected-error @+1 {{expect filter height either equals to r or 1}}
  %0 = linalg.winograd_filter_transform fmr(F_4_3)
      ins(%f : tensor<4x4x4x4xf32>) outs(%f : tensor<4x4x4x4xf32>) -> tensor<4x4x4x4xf32>
  return
}
