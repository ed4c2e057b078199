// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

!v = tensor<4xf32>
!w = tensor<12xf32>

// CHECK-LABEL: @rearranged
// CHECK-NOT: linalg.transpose
// CHECK: %[[FLAT:.*]] = tensor.collapse_shape %arg2
// CHECK-NEXT: %[[FILL:.*]] = linalg.fill ins(%arg0 : f32) outs(%[[FLAT]] :
// CHECK-NEXT: return %[[FILL]], %arg0
func.func @rearranged(%x: f32, %a: tensor<2x6xf32>, %b: tensor<6x2xf32>, %i: index) -> (!w, f32) {
  %f = linalg.fill ins(%x : f32) outs(%a : tensor<2x6xf32>) -> tensor<2x6xf32>
  %t = linalg.transpose ins(%f : tensor<2x6xf32>) outs(%b : tensor<6x2xf32>) permutation = [1, 0]
  %c = tensor.collapse_shape %t [[0, 1]] : tensor<6x2xf32> into !w
  %e = tensor.extract %c[%i] : !w
  return %c, %e : !w, f32
}

// CHECK-LABEL: @concat_needs_one_value
// CHECK: %[[JOINED:.*]] = tensor.concat dim(0) %arg2, %arg2
// CHECK-NEXT: linalg.fill ins(%arg0 : f32) outs(%[[JOINED]] :
// CHECK-NEXT: tensor.concat dim(0) %0, %1
func.func @concat_needs_one_value(%x: f32, %y: f32, %a: !v) -> (tensor<8xf32>, tensor<8xf32>) {
  %f = linalg.fill ins(%x : f32) outs(%a : !v) -> !v
  %g = linalg.fill ins(%y : f32) outs(%a : !v) -> !v
  %same = tensor.concat dim(0) %f, %f : (!v, !v) -> tensor<8xf32>
  %mixed = tensor.concat dim(0) %f, %g : (!v, !v) -> tensor<8xf32>
  return %same, %mixed : tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: @copies_keep_their_conversion
// CHECK-NEXT: %[[WIDE:.*]] = arith.extui %arg0 : i8 to i32
// CHECK-NEXT: linalg.fill ins(%[[WIDE]] : i32) outs(%arg3 :
// CHECK-NEXT: linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%arg2 : tensor<4xi8>) outs(%arg3 :
func.func @copies_keep_their_conversion(%x: i8, %y: i32, %a: tensor<4xi8>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %f = linalg.fill ins(%x : i8) outs(%a : tensor<4xi8>) -> tensor<4xi8>
  %0 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f : tensor<4xi8>) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  %g = linalg.fill ins(%y : i32) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  %1 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : tensor<4xi8>) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @padding_must_be_the_filled_value
// CHECK: linalg.fill ins(%arg0 : f32) outs({{.*}} : tensor<12xf32>)
// CHECK-NEXT: tensor.pad
// CHECK: linalg.fill ins(%arg0 : f32) outs(%arg3 :
// CHECK-NEXT: linalg.pack {{.*}} padding_value(%arg1 : f32)
func.func @padding_must_be_the_filled_value(%x: f32, %y: f32, %a: !v, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>)
    -> (!w, !w, tensor<2x3xf32>, tensor<2x3xf32>) {
  %f = linalg.fill ins(%x : f32) outs(%a : !v) -> !v
  %0 = tensor.pad %f low[3] high[5] { ^bb0(%i: index): tensor.yield %x : f32 } : !v to !w
  %1 = tensor.pad %f low[3] high[5] { ^bb0(%i: index): tensor.yield %y : f32 } : !v to !w
  %2 = linalg.pack %f padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [3] into %b : !v -> tensor<2x3xf32>
  %3 = linalg.pack %f padding_value(%y : f32) inner_dims_pos = [0] inner_tiles = [3] into %c : !v -> tensor<2x3xf32>
  return %0, %1, %2, %3 : !w, !w, tensor<2x3xf32>, tensor<2x3xf32>
}

// The two padding elements take two strides each.
// CHECK-LABEL: @strided_insertion_of_a_pad
// CHECK: tensor.insert_slice %arg1 into %0[5] [2] [2]
// CHECK: %[[AT:.*]] = affine.apply {{.*}}[%arg3]
// CHECK: tensor.insert_slice %arg1 into %0[%[[AT]]] [2] [%arg3]
func.func @strided_insertion_of_a_pad(%x: f32, %a: tensor<2xf32>, %b: !w, %stride: index) -> (!w, !w) {
  %f = linalg.fill ins(%x : f32) outs(%b : !w) -> !w
  %p = tensor.pad %a low[2] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<2xf32> to !v
  %0 = tensor.insert_slice %p into %f[1] [4] [2] : !v into !w
  %1 = tensor.insert_slice %p into %f[1] [4] [%stride] : !v into !w
  return %0, %1 : !w, !w
}

// CHECK-LABEL: @padding_stays_where_it_overwrites_data
// CHECK: %[[DATA:.*]] = tensor.insert_slice %arg3
// CHECK-NEXT: tensor.insert_slice %arg1 into %[[DATA]][6] [2] [1]
// CHECK-NEXT: tensor.insert_slice %padded into %[[DATA]][3] [4] [1]
func.func @padding_stays_where_it_overwrites_data(%x: f32, %a: tensor<2xf32>, %b: !w, %data: !v) -> (!w, !w) {
  %f = linalg.fill ins(%x : f32) outs(%b : !w) -> !w
  %p = tensor.pad %a low[2] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<2xf32> to !v
  %d = tensor.insert_slice %data into %f[0] [4] [1] : !v into !w
  %0 = tensor.insert_slice %p into %d[4] [4] [1] : !v into !w
  %1 = tensor.insert_slice %p into %d[3] [4] [1] : !v into !w
  return %0, %1 : !w, !w
}

// CHECK-LABEL: func @insert_of_padding_alone
//  CHECK-NEXT:   %[[FILL:.+]] = linalg.fill
//  CHECK-NEXT:   return %[[FILL]]
func.func @insert_of_padding_alone(%none: tensor<0xf32>, %d: tensor<4xf32>, %v: f32) -> tensor<4xf32> {
  %p = tensor.pad %none low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<0xf32> to tensor<2xf32>
  %f = linalg.fill ins(%v : f32) outs(%d : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %p into %f[2] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %r : tensor<4xf32>
}
