// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

util.func @tensors(%view: !hal.buffer_view, %raw: !hal.buffer, %wait: !hal.fence, %done: !hal.fence) -> !hal.buffer_view {
  %rows = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index
  %rank = hal.buffer_view.rank<%view : !hal.buffer_view> : index
  %a = hal.tensor.import wait(%wait) => %view "pixels" : !hal.buffer_view -> tensor<?x3xui8> as tensor<?x3xi8>{%rows}
  %b = hal.tensor.import on(#hal.device.promise<@gpu>) consume %raw offset(%rank) : !hal.buffer -> tensor<3xf32>
  %c = hal.tensor.alias wait(%wait) => %a : tensor<?x3xi8>{%rows} to %view : !hal.buffer_view
  %d = hal.tensor.transients %b : tensor<3xf32> from %raw : !hal.buffer
  %e:2 = hal.tensor.barrier join(%c, %d : tensor<?x3xi8>, tensor<3xf32>) => %done : !hal.fence
  %f = hal.tensor.export %e#0 "same" : tensor<?x3xui8> as tensor<?x3xi8>{%rows} -> !hal.buffer_view
  util.return %f : !hal.buffer_view
}
util.func @fences(%which: index, %patience: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %count = hal.devices.count : index
  %second = hal.devices.get %c1 : !hal.device
  %some = hal.devices.get %which : !hal.device
  %a = hal.fence.create device(%second : !hal.device) flags("None") : !hal.fence
  %b = hal.fence.create device(%some : !hal.device) flags(None) : !hal.fence
  %both = hal.fence.join at([%a, %b]) flags("None") -> !hal.fence
  hal.fence.signal<%a : !hal.fence>
  %status = hal.fence.await until([%both]) timeout_millis(%patience) flags("None") : i32
  util.return %status : i32
}

// CHECK: %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
// CHECK: %1 = hal.buffer_view.rank<%arg0 : !hal.buffer_view> : index
// CHECK: %2 = hal.tensor.import wait(%arg2) => %arg0 "pixels" : !hal.buffer_view -> tensor<?x3xui8> as tensor<?x3xi8>{%0}
// CHECK: %3 = hal.tensor.import on(#hal.device.promise<@gpu>) consume %arg1 offset(%1) : !hal.buffer -> tensor<3xf32>
// CHECK: %4 = hal.tensor.alias wait(%arg2) => %2 : tensor<?x3xi8>{%0} to %arg0 : !hal.buffer_view
// CHECK: %5 = hal.tensor.transients %3 : tensor<3xf32> from %arg1 : !hal.buffer
// CHECK: %6:2 = hal.tensor.barrier join(%4, %5 : tensor<?x3xi8>, tensor<3xf32>) => %arg3 : !hal.fence
// CHECK: %7 = hal.tensor.export %6#0 "same" : tensor<?x3xui8> as tensor<?x3xi8>{%0} -> !hal.buffer_view
// CHECK: %device_count = hal.devices.count : index
// CHECK: %device_1 = hal.devices.get %c1 : !hal.device
// CHECK: %device_n = hal.devices.get %arg0 : !hal.device
// CHECK: %fence = hal.fence.create device(%device_1 : !hal.device) flags("None") : !hal.fence
// CHECK: %fence_0 = hal.fence.create device(%device_n : !hal.device) flags("None") : !hal.fence
// CHECK: %fence_1 = hal.fence.join at([%fence, %fence_0]) flags("None") -> !hal.fence
// CHECK: hal.fence.signal<%fence : !hal.fence>
// CHECK: %status = hal.fence.await until([%fence_1]) timeout_millis(%arg1) flags("None") : i32
