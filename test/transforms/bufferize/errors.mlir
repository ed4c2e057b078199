// RUN: pyopt %s --split-input-file --verify-diagnostics --one-shot-bufferize=bufferize-function-boundaries
// RUN: not pyopt %s --one-shot-bufferize=print-conflicts 2>&1 | FileCheck %s

// CHECK: error: Invalid option: 'print-conflicts' requires 'test-analysis-only'

func.func @no_rule(%t: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @below {{op was not bufferized}}
  %r = math.exp %t : tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @shared_buffer(%m: memref<2xf32>) -> tensor<2xf32> {
  // expected-error @below {{without `restrict` are not supported}}
  %t = bufferization.to_tensor %m : memref<2xf32> to tensor<2xf32>
  return %t : tensor<2xf32>
}

// -----

func.func @destination_is_still_read(%s: tensor<2xf32>, %t: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @below {{cannot avoid RaW conflict}}
  %r = bufferization.materialize_in_destination %s in %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %t : tensor<2xf32>
}

// -----

func.func @destination_is_constant(%s: tensor<2xf32>) -> tensor<2xf32> {
  %t = arith.constant dense<1.0> : tensor<2xf32>
  // expected-error @below {{would write to read-only buffer}}
  %r = bufferization.materialize_in_destination %s in %t : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

func.func @yields_another_buffer(%s: tensor<2xf32>, %t: tensor<2xf32>, %n: index) -> tensor<2xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %s) -> tensor<2xf32> {
    // expected-error @below {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %t : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}

// -----

// expected-error @below {{invalid value for 'bufferization.access'}}
func.func private @misspelt_access(tensor<2xf32> {bufferization.access = "wirte"})

// -----

// expected-error @below {{'bufferization.writable' is expected to be a boolean attribute}}
func.func @number_as_flag(%t: tensor<2xf32> {bufferization.writable = 0}) {
  return
}

// -----

// expected-error @below {{attribute 'bufferization.writeable' not supported}}
func.func @misspelt_name(%t: tensor<2xf32> {bufferization.writeable = false}) {
  return
}
