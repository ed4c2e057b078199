// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%t: tensor<?xf32>) {
  // expected-error @+1 {{do not follow from the source's}}
  %0 = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

func.func @f(%t: tensor<?xf32>) {
  // expected-error @+1 {{but it is  3}}
  %0 = tensor.expand_shape %t [[0, 2]] : tensor<?xf32> into tensor<?x2xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error @+1 {{static value of 6}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error @+1 {{valid and contiguous}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = tensor.cast %t : tensor<3xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<7xf32>) {
  // expected-error @+1 {{runs out-of-bounds: 7 >= 7}}
  %0 = tensor.extract_slice %t[1] [4] [2] : tensor<7xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<7x7xf32>) {
  // expected-error @+1 {{size mismatch}}
  %0 = tensor.extract_slice %t[0, 0] [2, 3] [1, 1] : tensor<7x7xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<7x7xf32>) {
  // expected-error @+1 {{expected 2 offset values, got 1}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<7x7xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<7xf32>) {
  // expected-error @+1 {{expected InParallelOpInterface parent}}
  tensor.parallel_insert_slice %t into %t[0] [7] [1] : tensor<7xf32> into tensor<7xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error @+1 {{does not match inferred shape}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<3xf32>, tensor<3xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %x: f32) {
  // expected-error @+1 {{does not match the inferred type 'tensor<5xf32>'}}
  %0 = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<3xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %at: tensor<1xindex>) {
  // expected-error @+1 {{gather_dims value must be smaller than source rank}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<3xf32>, tensor<1xindex>) -> tensor<f32>
  return
}
