// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK: #encoding = #iree_encoding.encoding<operand_index = 0 : index, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [#map, #map, #map1], iteration_sizes = [?]>
#encoding = #iree_encoding.encoding<operand_index = 0 : index, op_type = matmul, element_types = [f32, f32, f32], user_indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iteration_sizes = [?]>

util.func @tensors(%t: tensor<?x4xf32>, %row: tensor<1x4xf32>, %one: tensor<f32>, %n: index, %i: index, %x: f32) {
  %0 = flow.tensor.reshape %t : tensor<?x4xf32>{%n} -> tensor<?x2x2xf32>{%n} attributes {demo.note}
  %1 = flow.tensor.bitcast %row : tensor<1x4xf32> -> tensor<16xi8>
  %2 = flow.tensor.load %t[%i, %i] : tensor<?x4xf32>{%n}
  %3 = flow.tensor.store %x, %one : tensor<f32>
  %4 = flow.tensor.empty : tensor<?xf32>{%n}
  %5 = flow.tensor.alloca : tensor<4xf32>
  %6 = flow.tensor.splat %x : tensor<?x?xf32>{%n, %i}
  %7 = flow.tensor.clone %row : tensor<1x4xf32>
  %8 = flow.tensor.slice %t[%i, %i for %n, %i] : tensor<?x4xf32>{%n} -> tensor<?x?xf32>{%n, %i}
  %9 = flow.tensor.update %row, %t[%i, %i] : tensor<1x4xf32> -> %t as tensor<?x4xf32>{%n}
  %10 = flow.tensor.tie_shape %t : tensor<?x4xf32>{%n}
  %11 = flow.tensor.transfer %row : tensor<1x4xf32> to #hal.device.promise<@gpu>
  %12 = flow.tensor.barrier %row : tensor<1x4xf32> on #hal.device.promise<@gpu>
  %13 = flow.tensor.constant #flow.parameter.named<"table"> : tensor<2xi32>
  %14 = flow.tensor.dynamic_constant dense<7> : tensor<2xi32> -> tensor<?xi32>
  %15 = iree_tensor_ext.bitcast %t : tensor<?x4xf32>{%n} -> tensor<?x8xf16>{%n}
  %16 = iree_tensor_ext.compute_barrier.start %t : tensor<?x4xf32>{%n} -> tensor<?x4xf32>
  %17 = iree_tensor_ext.compute_barrier.end %row : tensor<1x4xf32> -> tensor<1x4xf32>
  flow.tensor.trace "seen" = [%t : tensor<?x4xf32>{%n}, %one : tensor<f32>]
  util.return
}
util.func @region(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %0 = flow.dispatch.region[%n] -> (tensor<?xf32>{%n}) {
    %twice = arith.addf %t, %t : tensor<?xf32>
    flow.return %twice : tensor<?xf32>
  } count(%size: index) -> (index, index, index) {
    flow.return %size, %size, %size : index, index, index
  }
  flow.dispatch.region -> () {
    flow.return
  }
  util.return %0 : tensor<?xf32>
}
util.func @workgroups(%t: tensor<?xf32>, %n: index) -> (tensor<?xf32>, tensor<f32>) {
  %0:2 = flow.dispatch.workgroups[%n](%t, %n) : (tensor<?xf32>{%n}, index) -> (%t{%n}, tensor<f32>) =
      (%io: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>, %size: index, %out: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>) {
    %length = iree_tensor_ext.dispatch.workload.ordinal %size, 0 : index
    %id = flow.dispatch.workgroup.id[0] : index
    %all = flow.dispatch.workgroup.count[1] : index
    %tied = flow.dispatch.tie_shape %io : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>{%length}
    %mine = iree_tensor_ext.dispatch.tensor.load %tied, offsets = [%id], sizes = [1], strides = [%all] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>{%length} -> tensor<f32>
    iree_tensor_ext.dispatch.tensor.store %mine, %out, offsets = [], sizes = [], strides = [] : tensor<f32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>
    flow.return
  } count(%size: index) -> (index, index, index) {
    %a:3 = iree_tensor_ext.dispatch.workgroup_count_from_slice(%size)
    %b:3 = iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier workgroups(%a#0, %a#1, %a#2) workload(%size)
    flow.return %b#0, %b#1, %b#2 : index, index, index
  }
  util.return %0#0, %0#1 : tensor<?xf32>, tensor<f32>
}

// CHECK: %0 = flow.tensor.reshape %arg0 : tensor<?x4xf32>{%arg3} -> tensor<?x2x2xf32>{%arg3} attributes {demo.note}
// CHECK: %1 = flow.tensor.bitcast %arg1 : tensor<1x4xf32> -> tensor<16xi8>
// CHECK: %2 = flow.tensor.load %arg0[%arg4, %arg4] : tensor<?x4xf32>{%arg3}
// CHECK: %3 = flow.tensor.store %arg5, %arg2 : tensor<f32>
// CHECK: %4 = flow.tensor.empty : tensor<?xf32>{%arg3}
// CHECK: %5 = flow.tensor.alloca : tensor<4xf32>
// CHECK: %6 = flow.tensor.splat %arg5 : tensor<?x?xf32>{%arg3, %arg4}
// CHECK: %7 = flow.tensor.clone %arg1 : tensor<1x4xf32>
// CHECK: %8 = flow.tensor.slice %arg0[%arg4, %arg4 for %arg3, %arg4] : tensor<?x4xf32>{%arg3} -> tensor<?x?xf32>{%arg3, %arg4}
// CHECK: %9 = flow.tensor.update %arg1, %arg0[%arg4, %arg4] : tensor<1x4xf32> -> %arg0 as tensor<?x4xf32>{%arg3}
// CHECK: %10 = flow.tensor.tie_shape %arg0 : tensor<?x4xf32>{%arg3}
// CHECK: %11 = flow.tensor.transfer %arg1 : tensor<1x4xf32> to #hal.device.promise<@gpu>
// CHECK: %12 = flow.tensor.barrier %arg1 : tensor<1x4xf32> on #hal.device.promise<@gpu>
// CHECK: %13 = flow.tensor.constant #flow.parameter.named<"table"> : tensor<2xi32>
// CHECK: %14 = flow.tensor.dynamic_constant dense<7> : tensor<2xi32> -> tensor<?xi32>
// CHECK: %15 = iree_tensor_ext.bitcast %arg0 : tensor<?x4xf32>{%arg3} -> tensor<?x8xf16>{%arg3}
// CHECK: %16 = iree_tensor_ext.compute_barrier.start %arg0 : tensor<?x4xf32>{%arg3} -> tensor<?x4xf32>
// CHECK: %17 = iree_tensor_ext.compute_barrier.end %arg1 : tensor<1x4xf32> -> tensor<1x4xf32>
// CHECK: flow.tensor.trace "seen" = [%arg0 : tensor<?x4xf32>{%arg3}, %arg2 : tensor<f32>]
// CHECK: %0 = flow.dispatch.region[%arg1] -> (tensor<?xf32>{%arg1}) {
// CHECK: } count(%arg2: index) -> (index, index, index) {
// CHECK: flow.dispatch.region -> () {
// CHECK: %0:2 = flow.dispatch.workgroups[%arg1](%arg0, %arg1) : (tensor<?xf32>{%arg1}, index) -> (%arg0{%arg1}, tensor<f32>) =
// CHECK: (%arg2: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>, %arg3: index, %arg4: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>) {
// CHECK: %1 = iree_tensor_ext.dispatch.workload.ordinal %arg3, 0 : index
// CHECK: %workgroup_id_0 = flow.dispatch.workgroup.id[0] : index
// CHECK: %workgroup_count_1 = flow.dispatch.workgroup.count[1] : index
// CHECK: %2 = flow.dispatch.tie_shape %arg2 : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>{%1}
// CHECK: %3 = iree_tensor_ext.dispatch.tensor.load %2, offsets = [%workgroup_id_0], sizes = [1], strides = [%workgroup_count_1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>{%1} -> tensor<f32>
// CHECK: iree_tensor_ext.dispatch.tensor.store %3, %arg4, offsets = [], sizes = [], strides = [] : tensor<f32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<f32>>
// CHECK: } count(%arg2: index) -> (index, index, index) {
// CHECK: %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg2)
// CHECK: %result_x, %result_y, %result_z = iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier workgroups(%x, %y, %z) workload(%arg2)

// CHECK: iree_encoding.set_encoding %arg0 encoding_dims{%arg1} : tensor<?xf32> -> tensor<?xf32, #encoding>
// CHECK: iree_encoding.unset_encoding %0 encoding_dims{%arg1} : tensor<?xf32, #encoding> -> tensor<?xf32>{%arg1}
// CHECK: flow.tensor.encode %1 : tensor<?xf32>{%arg1} -> tensor<?xf32, #encoding>{%arg1}
util.func @encodings(%t: tensor<?xf32>, %n: index) {
  %0 = iree_encoding.set_encoding %t encoding_dims{%n} : tensor<?xf32> -> tensor<?xf32, #encoding>
  %1 = iree_encoding.unset_encoding %0 encoding_dims{%n} : tensor<?xf32, #encoding> -> tensor<?xf32>{%n}
  %2 = flow.tensor.encode %1 : tensor<?xf32>{%n} -> tensor<?xf32, #encoding>{%n}
  util.return
}
