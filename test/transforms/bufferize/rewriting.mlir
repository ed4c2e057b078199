// RUN: pyopt %s --one-shot-bufferize=bufferize-function-boundaries --verify-semantics=strict | FileCheck %s
// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=16" --drop-equivalent-buffer-results --verify-semantics=strict | FileCheck %s --check-prefix=PLAIN
// RUN: pyopt %s --one-shot-bufferize="dialect-filter=tensor,bufferization" --verify-semantics=strict | FileCheck %s --check-prefix=PART

// CHECK: memref.global "private" constant @__constant_2xf32_0 {{.*}} dense<2.0
// CHECK-NEXT: memref.global "private" constant @__constant_2xf32 {{.*}} dense<1.0
// CHECK-NEXT: @constants() -> (memref<2xf32>, memref<2xf32>, memref<2xf32>)
// PLAIN: {alignment = 16 : i64}
// PART: arith.constant dense
func.func @constants() -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %a = arith.constant dense<1.0> : tensor<2xf32>
  %b = arith.constant dense<2.0> : tensor<2xf32>
  %c = arith.constant dense<1.0> : tensor<2xf32>
  return %a, %b, %c : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @flatten(%arg0: memref<2x3xf32, strided<[?, ?], offset: ?>>) -> memref<6xf32>
// CHECK: memref.copy
// PLAIN-LABEL: @flatten(%arg0: memref<2x3xf32>)
// PLAIN-NEXT: memref.collapse_shape %arg0
// PART-LABEL: @flatten(%arg0: tensor<2x3xf32>)
// PART-NEXT: bufferization.to_buffer
// PART: bufferization.to_tensor
func.func @flatten(%t: tensor<2x3xf32>) -> tensor<6xf32> {
  %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %r : tensor<6xf32>
}

// CHECK-LABEL: @makers
// CHECK-COUNT-2: memref.store
// CHECK: linalg.map
// CHECK: memref.subview {{.*}}[4] [2] [1]
func.func @makers(%x: f32, %y: f32) -> tensor<6xf32> {
  %t = tensor.from_elements %x, %y : tensor<2xf32>
  %p = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %y : f32
  } : tensor<2xf32> to tensor<4xf32>
  %r = tensor.concat dim(0) %p, %t : (tensor<4xf32>, tensor<2xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
}

// PLAIN-LABEL: @clear(%arg0: memref<2xf32>, %arg1: f32) {
func.func private @clear(%t: tensor<2xf32>, %x: f32) -> tensor<2xf32> {
  %r = linalg.fill ins(%x : f32) outs(%t : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @calls
// CHECK-NEXT: memref.alloc
// CHECK-NOT: memref.copy
// CHECK: call @clear
// PLAIN-LABEL: @calls
// PLAIN-SAME: -> (memref<2xf32>, memref<2xf32>)
func.func @calls(%t: tensor<2xf32>, %x: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %r = call @clear(%t, %x) : (tensor<2xf32>, f32) -> tensor<2xf32>
  return %r, %t : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @branches
// CHECK: ^bb1(%{{.*}}: memref<2xf32, strided<[?], offset: ?>>)
func.func @branches(%t: tensor<2xf32>, %x: f32, %c: i1) -> tensor<2xf32> {
  %s = tensor.splat %x : tensor<2xf32>
  cf.cond_br %c, ^end(%t : tensor<2xf32>), ^end(%s : tensor<2xf32>)
^end(%r: tensor<2xf32>):
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @masked
// CHECK: vector.mask {{.*}} { vector.transfer_write %{{.*}}, %arg0{{.*}} } : vector<2xi1>{{$}}
func.func @masked(%t: tensor<2xf32>, %x: f32) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.broadcast %x : f32 to vector<2xf32>
  %m = vector.constant_mask [1] : vector<2xi1>
  %r = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<2xf32>, tensor<2xf32> } : vector<2xi1> -> tensor<2xf32>
  return %r : tensor<2xf32>
}
