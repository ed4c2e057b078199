// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

util.global @counter : i32
util.global private mutable @state {demo.note} = dense<1.0> : tensor<2xf32>
util.global private @loose : tensor<?xf32> = dense<2.0> : tensor<2xf32>
util.global private @kernel = #flow.parameter.named<"net" :: "conv.kernel"> : tensor<2xf32>
util.global private @bias = #stream.parameter.named<"bias", {offset = 8}> : tensor<2xf32>
util.global private @scratch <inlining_policy = #util.inline.never> = #util.uninitialized : tensor<2xf32>
util.global private @ones = #util.byte_pattern<1> : tensor<2xi8>
util.global private @cpu = #hal.device.target<"local", {cores = 2}, [#hal.executable.target<"one", "elf-64">, #hal.executable.target<"two", "elf-64", {wide}>]> : !hal.device
util.global private @any = #hal.device.select<[#hal.device.target<"gpu"> : !hal.device, #hal.device.fallback<@cpu> : !hal.device]> : !hal.device
util.initializer attributes {demo.on = #hal.device.affinity<@any, [0, 1]>} {
  %c = arith.constant 3 : i32
  util.global.store %c, @counter {demo.note} : i32
  util.return
}
util.func @access() -> (i32, tensor<2xf32>) {
  %n = util.global.load immutable @counter : i32
  %p = util.global.address @state : !util.ptr<tensor<2xf32>>
  %s = util.global.load.indirect %p : !util.ptr<tensor<2xf32>> -> tensor<2xf32>
  %k = util.global.load @kernel : tensor<2xf32>
  util.global.store.indirect %k, %p : tensor<2xf32> -> !util.ptr<tensor<2xf32>>
  util.return %n, %s : i32, tensor<2xf32>
}
util.func @hints(%n: index, %i: i32, %t: tensor<2xf32>, %v: !hal.buffer_view) {
  %0 = util.assume.int %n<umin = 1, umax = 18446744073709551615, udiv = 2> : index
  %1:2 = util.assume.int %n[<umin = 1>, <umax = 4>], %i<> : index, i32
  %2:2 = util.optimization_barrier %t, %n : tensor<2xf32>, index
  %3 = util.unfoldable_constant dense<[1, 2]> : tensor<2xi32>
  %4 = util.numeric.optional_narrow %t : tensor<2xf32> as ui4 <min_value = 0 : ui4, max_value = 9 : ui4>
  %5 = util.align %n, %0 : index
  %6 = util.null : !hal.fence
  %7 = util.cast %v : !hal.buffer_view to !util.object
  util.status.check_ok %i, "late"
  util.return
}

// CHECK: #device_target_gpu = #hal.device.target<"gpu"> : !hal.device
// CHECK: #executable_target_elf_64 = #hal.executable.target<"one", "elf-64">
// CHECK: #executable_target_elf_64_1 = #hal.executable.target<"two", "elf-64", {wide}>
// CHECK: #device_target_local = #hal.device.target<"local", {cores = 2 : i64}, [#executable_target_elf_64, #executable_target_elf_64_1]> : !hal.device
// CHECK: util.global public @counter : i32
// CHECK: util.global private mutable @state {demo.note} = dense<1.000000e+00> : tensor<2xf32>
// CHECK: util.global private @loose : tensor<?xf32> = dense<2.000000e+00> : tensor<2xf32>
// CHECK: util.global private @kernel = #flow.parameter.named<"net"::"conv.kernel"> : tensor<2xf32>
// CHECK: util.global private @bias = #stream.parameter.named<"bias", {offset = 8 : i64}> : tensor<2xf32>
// CHECK: util.global private @scratch <inlining_policy = #util.inline.never> = #util.uninitialized : tensor<2xf32>
// CHECK: util.global private @ones = #util.byte_pattern<1> : tensor<2xi8>
// CHECK: util.global private @cpu = #device_target_local
// CHECK: util.global private @any = #hal.device.select<[#device_target_gpu, #hal.device.fallback<@cpu> : !hal.device]> : !hal.device
// CHECK: util.initializer attributes {demo.on = #hal.device.affinity<@any, [0, 1]>} {
// CHECK: util.global.store %c3_i32, @counter {demo.note} : i32
// CHECK: %counter = util.global.load immutable @counter : i32
// CHECK: %ptr_state = util.global.address @state : !util.ptr<tensor<2xf32>>
// CHECK: %0 = util.global.load.indirect %ptr_state : !util.ptr<tensor<2xf32>> -> tensor<2xf32>
// CHECK: %kernel = util.global.load @kernel : tensor<2xf32>
// CHECK: util.global.store.indirect %kernel, %ptr_state : tensor<2xf32> -> !util.ptr<tensor<2xf32>>
// CHECK: %0 = util.assume.int %arg0<umin = 1, umax = 18446744073709551615, udiv = 2> : index
// CHECK: %1:2 = util.assume.int
// CHECK: %arg0[<umin = 1>, <umax = 4>],
// CHECK: %arg1<>
// CHECK: : index, i32
// CHECK: %2:2 = util.optimization_barrier %arg2, %arg0 : tensor<2xf32>, index
// CHECK: %3 = util.unfoldable_constant dense<[1, 2]> : tensor<2xi32>
// CHECK: %4 = util.numeric.optional_narrow %arg2 : tensor<2xf32> as ui4 <min_value = 0 : ui4, max_value = 9 : ui4>
// CHECK: %5 = util.align %arg0, %0 : index
// CHECK: %6 = util.null : !hal.fence
// CHECK: %7 = util.cast %arg3 : !hal.buffer_view to !util.object
// CHECK: util.status.check_ok %arg1, "late"
