// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @insert_keeps_its_dropped_axis
// CHECK-NEXT: %arg0 into %arg1[2, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<1x3xf32> into
func.func @insert_keeps_its_dropped_axis(%s: tensor<1x3xf32>, %t: tensor<4x4x4xf32>) -> tensor<4x4x4xf32> {
  %c2 = arith.constant 2 : index
  %0 = tensor.insert_slice %s into %t[%c2, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<1x3xf32> into tensor<4x4x4xf32>
  return %0 : tensor<4x4x4xf32>
}

// CHECK-LABEL: @read_back
// CHECK: %extracted_slice = tensor.extract_slice %inserted_slice[0] [2] [1]
// CHECK-NEXT: return %arg0, %extracted_slice
func.func @read_back(%s: tensor<2xf32>, %t: tensor<4xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = tensor.insert_slice %s into %t[0] [2] [2] : tensor<2xf32> into tensor<4xf32>
  %same = tensor.extract_slice %0[0] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %other = tensor.extract_slice %0[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %same, %other : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @pads_add_up
// CHECK-NEXT: tensor.pad %arg0 low[3] high[1]
// CHECK: tensor.pad %padded low[1] high[0]
func.func @pads_add_up(%t: tensor<4xf32>, %x: f32, %y: f32) -> tensor<9xf32> {
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<6xf32>
  %1 = tensor.pad %0 low[2] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<6xf32> to tensor<8xf32>
  %2 = tensor.pad %1 low[1] high[0] { ^bb0(%i: index): tensor.yield %y : f32 } : tensor<8xf32> to tensor<9xf32>
  return %2 : tensor<9xf32>
}

// CHECK-LABEL: @crops_do_not_cancel
// CHECK-NEXT: tensor.pad %arg0 low[-1] high[1]
// CHECK: tensor.pad %padded low[1] high[0]
func.func @crops_do_not_cancel(%t: tensor<4xf32>, %x: f32) -> tensor<5xf32> {
  %0 = tensor.pad %t low[-1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<4xf32>
  %1 = tensor.pad %0 low[1] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<5xf32>
  return %1 : tensor<5xf32>
}

// CHECK-LABEL: @orthogonal_pads
// CHECK: tensor.extract_slice %arg0[1, 2] [3, 5] [1, 1]
// CHECK-NEXT: tensor.pad %extracted_slice low[0, 0] high[1, 2]
func.func @orthogonal_pads(%t: tensor<9x9xf32>) -> tensor<4x7xf32> {
  %x = arith.constant 0.0 : f32
  %0 = tensor.extract_slice %t[1, 0] [3, 9] [1, 1] : tensor<9x9xf32> to tensor<3x9xf32>
  %1 = tensor.pad %0 low[0, 0] high[1, 0] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<3x9xf32> to tensor<4x9xf32>
  %2 = tensor.extract_slice %1[0, 2] [4, 5] [1, 1] : tensor<4x9xf32> to tensor<4x5xf32>
  %3 = tensor.pad %2 low[0, 0] high[0, 2] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<4x5xf32> to tensor<4x7xf32>
  return %3 : tensor<4x7xf32>
}

// CHECK-LABEL: @strided_pads_stay
// CHECK-COUNT-2: tensor.pad
func.func @strided_pads_stay(%t: tensor<9x9xf32>) -> tensor<4x7xf32> {
  %x = arith.constant 0.0 : f32
  %0 = tensor.extract_slice %t[1, 0] [3, 9] [2, 1] : tensor<9x9xf32> to tensor<3x9xf32>
  %1 = tensor.pad %0 low[0, 0] high[1, 0] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<3x9xf32> to tensor<4x9xf32>
  %2 = tensor.extract_slice %1[0, 2] [4, 5] [1, 1] : tensor<4x9xf32> to tensor<4x5xf32>
  %3 = tensor.pad %2 low[0, 0] high[0, 2] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<4x5xf32> to tensor<4x7xf32>
  return %3 : tensor<4x7xf32>
}

// CHECK-LABEL: @elements
// CHECK: %[[OUTSIDE:.+]] = tensor.extract
// CHECK-NEXT: return %c7_i32, %[[OUTSIDE]], %arg0
func.func @elements(%i: index) -> (i32, i32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = arith.constant dense<[[5, 6], [7, 8]]> : tensor<2x2xi32>
  %0 = tensor.extract %t[%c1, %c0] : tensor<2x2xi32>
  %1 = tensor.extract %t[%c0, %c2] : tensor<2x2xi32>
  %iota = tensor.generate { ^bb0(%j: index): tensor.yield %j : index } : tensor<4xindex>
  %2 = tensor.extract %iota[%i] : tensor<4xindex>
  return %0, %1, %2 : i32, i32, index
}

// CHECK-LABEL: @load_stays_before_store
// CHECK: memref.load
// CHECK: memref.store
// CHECK-NEXT: tensor.extract
func.func @load_stays_before_store(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %0 = tensor.generate {
  ^bb0(%j: index):
    %old = memref.load %m[%j] : memref<4xf32>
    tensor.yield %old : f32
  } : tensor<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}

// CHECK-LABEL: @sizes
// CHECK-NEXT: %0 = tensor.empty() : tensor<4xf32, "kept">
// CHECK-NEXT: return %0, %arg0
func.func @sizes(%n: index, %x: f32) -> (tensor<4xf32, "kept">, index) {
  %c0 = arith.constant 0 : index
  %0 = tensor.empty(%n) : tensor<?xf32, "kept">
  %1 = tensor.cast %0 : tensor<?xf32, "kept"> to tensor<4xf32, "kept">
  %2 = tensor.insert %x into %0[%c0] : tensor<?xf32, "kept">
  %3 = tensor.dim %2, %c0 : tensor<?xf32, "kept">
  return %1, %3 : tensor<4xf32, "kept">, index
}

// CHECK-LABEL: @concat_shares_sizes
// CHECK: (tensor<2x3xf32>, tensor<5x3xf32>) -> tensor<7x3xf32>
func.func @concat_shares_sizes(%a: tensor<2x3xf32>, %b: tensor<5x?xf32>) -> tensor<?x?xf32> {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x3xf32>, tensor<5x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @sizes_behind_a_cast_spread
// CHECK: linalg.exp ins(%{{.+}} : tensor<3x4xf32>)
func.func @sizes_behind_a_cast_spread(%a: tensor<3x?xf32>, %b: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %0 = tensor.cast %a : tensor<3x?xf32> to tensor<?x?xf32>
  %1 = linalg.exp ins(%0 : tensor<?x?xf32>) outs(%b : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %1 : tensor<?x4xf32>
}

// CHECK-LABEL: @transfers_see_through_a_cast_unless_masked
// CHECK: vector.transfer_read %arg0[%arg2], %arg3 : tensor<8xf32>
// CHECK: vector.transfer_write {{.*}}, %arg0[%arg2] : vector<4xf32>, tensor<8xf32>
// CHECK: vector.mask {{.*}} vector<4xf32>, tensor<?xf32> }
func.func @transfers_see_through_a_cast_unless_masked(%t: tensor<8xf32>, %m: vector<4xi1>, %i: index, %pad: f32)
    -> (tensor<?xf32>, tensor<?xf32>) {
  %c = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %v = vector.transfer_read %c[%i], %pad : tensor<?xf32>, vector<4xf32>
  %n = arith.negf %v : vector<4xf32>
  %plain = vector.transfer_write %n, %c[%i] : vector<4xf32>, tensor<?xf32>
  %masked = vector.mask %m { vector.transfer_write %n, %c[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %plain, %masked : tensor<?xf32>, tensor<?xf32>
}
