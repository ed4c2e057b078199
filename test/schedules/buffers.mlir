// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @whole_module(%arg0: memref<2xf32>
// CHECK: linalg.copy
// CHECK: layout{IdentityLayoutMap}
module attributes {transform.with_named_sequence} {
  module {
    func.func @whole_module(%t: tensor<2xf32>, %x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
      %r = tensor.insert %x into %t[%i] : tensor<2xf32>
      return %r, %t : tensor<2xf32>, tensor<2xf32>
    }
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %m = transform.get_parent_op %f : (!transform.any_op) -> !transform.any_op
    %done = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %m
        {bufferize_function_boundaries = true, memcpy_op = "linalg.copy"} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @pad_on_the_stack
// CHECK: %[[BUFFER:.*]] = memref.alloca() : memref<4xf32, 3>
// CHECK: linalg.fill ins(%arg1 : f32) outs(%[[BUFFER]]
// CHECK: memref.copy
// CHECK: bufferization.to_tensor %[[BUFFER]] restrict writable
func.func @pad_on_the_stack(%t: tensor<2xf32>, %x: f32) -> tensor<4xf32> {
  %p = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<4xf32>
  return %p : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %pad = transform.structured.match ops{["tensor.pad"]} in %root : (!transform.any_op) -> !transform.any_op
    %buffer, %new = transform.structured.bufferize_to_allocation %pad
        {memory_space = 3, alloc_op = "memref.alloca", memcpy_op = "memref.copy"} : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @input_becomes_init
// CHECK: %[[FILLED:.*]] = linalg.fill {{.*}} outs(%arg0
// CHECK: linalg.generic {{.*}} outs(%[[FILLED]]
// CHECK: math.exp %out
// CHECK-LABEL: @init_is_read
// CHECK: linalg.generic {{.*}} outs(%arg0
#same = affine_map<(i) -> (i)>
func.func @input_becomes_init(%t: tensor<2xf32>, %x: f32) -> tensor<2xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%f : tensor<2xf32>) outs(%t : tensor<2xf32>) {
  ^bb0(%a: f32, %b: f32):
    %c = math.exp %a : f32
    linalg.yield %c : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @init_is_read(%t: tensor<2xf32>, %x: f32) -> tensor<2xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %f = linalg.fill ins(%x : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      ins(%f : tensor<2xf32>) outs(%t : tensor<2xf32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    linalg.yield %c : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.eliminate_empty_tensors %f : !transform.any_op
    transform.yield
  }
}

// -----

func.func @converts(%a: memref<2xf32>, %b: memref<2xf64>) {
  // expected-note @below {{target op}}
  linalg.copy ins(%a : memref<2xf32>) outs(%b : memref<2xf64>)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{different source and destination element types}}
    %new = transform.structured.linalg_copy_to_memref %copy : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: @to_loops
// CHECK-COUNT-2: scf.for
// CHECK-COUNT-3: memref.load
// CHECK: memref.store
// CHECK-NOT: linalg.matvec ins
// CHECK-COUNT-2: } {made}
func.func @to_loops(%a: memref<?x3xf32>, %x: memref<3xf32>, %y: memref<?xf32>) {
  linalg.matvec ins(%a, %x : memref<?x3xf32>, memref<3xf32>) outs(%y : memref<?xf32>)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matvec"]} in %root : (!transform.any_op) -> !transform.any_op
    %loops = transform.structured.convert_to_loops %op : (!transform.any_op) -> !transform.any_op
    transform.annotate %loops "made" : !transform.any_op
    transform.yield
  }
}

// -----

func.func @tensors_to_loops(%x: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{attempted to apply to this op}}
  %r = linalg.exp ins(%x : tensor<3xf32>) outs(%x : tensor<3xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{only an op on buffers}}
    %loops = transform.structured.convert_to_loops %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
