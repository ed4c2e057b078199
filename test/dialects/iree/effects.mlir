// RUN: pyopt %s --cse --symbol-dce --inline | FileCheck %s

// A device that only an affinity names is still in use.
// CHECK: util.global private @device
// CHECK-NOT: @unused
util.global private @device = #hal.device.target<"local"> : !hal.device
util.global private @unused = 1 : i32
util.global private @fixed = 2 : i32
util.global private @late : i32
util.global private mutable @state = 3 : i32

// An immutable global still changes while the initializers run.
// CHECK: util.initializer
// CHECK-NEXT: util.global.load @late
// CHECK: util.global.store
// CHECK-NEXT: util.global.load @late
util.initializer attributes {stream.affinity = #hal.device.affinity<@device>} {
  %before = util.global.load @late : i32
  %square = arith.muli %before, %before : i32
  util.global.store %square, @late : i32
  %after = util.global.load @late : i32
  util.global.store %after, @state : i32
  util.return
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %fixed = util.global.load @fixed
// CHECK-NEXT: %state = util.global.load @state
// CHECK-NEXT: util.global.store
// CHECK-NEXT: %state_0 = util.global.load @state
// CHECK-NEXT: util.return %fixed, %fixed, %state, %state_0
util.func @loads() -> (i32, i32, i32, i32) {
  %a = util.global.load @fixed : i32
  %b = util.global.load @state : i32
  util.global.store %a, @state : i32
  %c = util.global.load @fixed : i32
  %d = util.global.load @state : i32
  util.return %a, %c, %b, %d : i32, i32, i32, i32
}

// CHECK-LABEL: @unused_results
// CHECK-NEXT: util.optimization_barrier
// CHECK-NEXT: hal.tensor.alias
// CHECK-NEXT: flow.dispatch.workgroups(%arg2)
// CHECK-NOT: flow.dispatch.workgroups
// CHECK: util.return
util.func @unused_results(%t: tensor<2xf32>, %view: !hal.buffer_view, %holds: i1) {
  %0 = util.optimization_barrier %t : tensor<2xf32>
  %1 = hal.tensor.alias %t : tensor<2xf32> to %view : !hal.buffer_view
  flow.dispatch.workgroups(%holds) : (i1) -> () = (%condition: i1) {
    cf.assert %condition, "checked"
    flow.return
  }
  %2 = flow.dispatch.workgroups() : () -> tensor<f32> = (%out: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>) {
    %one = arith.constant dense<1.0> : tensor<f32>
    iree_tensor_ext.dispatch.tensor.store %one, %out, offsets = [], sizes = [], strides = [] : tensor<f32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>
    flow.return
  }
  util.return
}

util.func @apart() attributes {inlining_policy = #util.inline.never} {
  util.return
}

// CHECK-LABEL: @caller
// CHECK-NEXT: util.call @apart
util.func @caller() {
  util.call @apart() : () -> ()
  util.return
}
