// RUN: pyopt %s --split-input-file --linalg-fuse-elementwise-ops --verify-semantics | FileCheck %s --check-prefixes=CHECK,FUSE
// RUN: pyopt %s --split-input-file -test-linalg-elementwise-fusion-patterns=fuse-generic-ops | FileCheck %s --check-prefixes=CHECK,GENERIC
// RUN: pyopt %s --split-input-file -test-linalg-elementwise-fusion-patterns=fuse-multiuse-producer --verify-semantics | FileCheck %s --check-prefixes=CHECK,MULTI
// RUN: pyopt %s --split-input-file -test-linalg-elementwise-fusion-patterns=fuse-with-reshape-by-expansion --verify-semantics | FileCheck %s --check-prefixes=CHECK,EXPAND
// RUN: pyopt %s --split-input-file -test-linalg-transform-patterns=test-erase-unused-operands-and-results | FileCheck %s --check-prefixes=CHECK,ERASE
// RUN: pyopt %s --split-input-file -test-linalg-elementwise-fusion-patterns=collapse-dimensions-control=0,1 | FileCheck %s --check-prefixes=CHECK,COLLAPSE
// RUN: pyopt %s --split-input-file -test-linalg-elementwise-fusion-patterns=collapse-dimensions-control=1,0 | FileCheck %s --check-prefixes=CHECK,SWAPPED

// unwritten_outs: Upstream swaps the `outs` for `tensor.empty`, which loses the elements off the diagonal.
// CHECK-LABEL: @unwritten_outs
// FUSE: outs(%arg1 :
func.func @unwritten_outs(%s: f32, %into: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} outs(%into : tensor<2x2xf32>) {
  ^bb0(%o: f32):
    linalg.yield %s : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

// accumulating_producer: Upstream fuses the producer into a consumer that visits each element three times, and so
// subtracts three times.
// CHECK-LABEL: @accumulating_producer
// FUSE: arith.subi
// FUSE-NEXT: linalg.yield
// FUSE: linalg.generic
#i = affine_map<(i) -> (i)>
#col = affine_map<(i, j) -> (j)>
#id2 = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
func.func @accumulating_producer(%x: tensor<2xi32>, %start: tensor<2xi32>) -> tensor<3x2xi32> {
  %p = linalg.generic #unary ins(%x : tensor<2xi32>) outs(%start : tensor<2xi32>) {
  ^bb0(%a: i32, %old: i32):
    %v = arith.subi %old, %a : i32
    linalg.yield %v : i32
  } -> tensor<2xi32>
  %e = tensor.empty() : tensor<3x2xi32>
  %c = linalg.generic {indexing_maps = [#col, #id2], iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<2xi32>) outs(%e : tensor<3x2xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<3x2xi32>
  return %c : tensor<3x2xi32>
}

// -----

// loading_producer: Upstream moves the load into the consumer, where it sees the store.
// CHECK-LABEL: @loading_producer
// FUSE: memref.load
// FUSE: memref.store
#i = affine_map<(i) -> (i)>
#make = {indexing_maps = [#i], iterator_types = ["parallel"]}
#unary = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @loading_producer(%x: !v, %cell: memref<f32>, %new: f32) -> !v {
  %p = linalg.generic #make outs(%x : !v) {
  ^bb0(%o: f32):
    %old = memref.load %cell[] : memref<f32>
    linalg.yield %old : f32
  } -> !v
  memref.store %new, %cell[] : memref<f32>
  %c = linalg.generic #unary ins(%p : !v) outs(%x : !v) {
  ^bb0(%a: f32, %o: f32):
    %n = arith.negf %a : f32
    linalg.yield %n : f32
  } -> !v
  return %c : !v
}

// -----

// fused_subscript: Upstream reduces `i + j` to `i`, so that a loop of 3 takes its size from an axis that may be longer.
// CHECK-LABEL: @fused_subscript
// FUSE-COUNT-2: linalg.generic
#i = affine_map<(i) -> (i)>
#ij = affine_map<(i, j) -> (i, j)>
!d = tensor<?xf32>
func.func @fused_subscript(%x: !d, %window: tensor<3x1xf32>, %y: !d) -> !d {
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + j)>, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%x : !d) outs(%window : tensor<3x1xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<3x1xf32>
  %c = linalg.generic {indexing_maps = [affine_map<(i) -> (i, 0)>, #i], iterator_types = ["parallel"]}
      ins(%p : tensor<3x1xf32>) outs(%y : !d) {
  ^bb0(%a: f32, %o: f32):
    %n = arith.negf %a : f32
    linalg.yield %n : f32
  } -> !d
  return %c : !d
}

// -----

// calling_producer: Upstream fuses the producer and leaves it behind too, so each call runs twice.
// CHECK-LABEL: @calling_producer
// FUSE: call @draw
// FUSE-NEXT: arith.negf
// FUSE-NOT: call @draw
#i = affine_map<(i) -> (i)>
#make = {indexing_maps = [#i], iterator_types = ["parallel"]}
#unary = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func private @draw() -> f32
func.func @calling_producer(%x: !v) -> !v {
  %p = linalg.generic #make outs(%x : !v) {
  ^bb0(%o: f32):
    %drawn = func.call @draw() : () -> f32
    linalg.yield %drawn : f32
  } -> !v
  %c = linalg.generic #unary ins(%p : !v) outs(%x : !v) {
  ^bb0(%a: f32, %o: f32):
    %n = arith.negf %a : f32
    linalg.yield %n : f32
  } -> !v
  return %c : !v
}

// -----

// guarded_reshape: Upstream moves the reshape out of the branch, to where the size may not divide by 4.
// CHECK-LABEL: @guarded_reshape
// FUSE-NOT: tensor.expand_shape
// FUSE: scf.if
// FUSE-NEXT: tensor.expand_shape
func.func private @use(tensor<?x4xf32>)
func.func @guarded_reshape(%t: tensor<?xf32>, %divides: i1, %rows: index) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<?xf32>) {
  ^bb0(%x: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> tensor<?xf32>
  scf.if %divides {
    %e = tensor.expand_shape %r [[0, 1]] output_shape [%rows, 4] : tensor<?xf32> into tensor<?x4xf32>
    func.call @use(%e) : (tensor<?x4xf32>) -> ()
  }
  return
}

// -----

// dead_producer: Upstream keeps the fused copy until the driver reaches it. So %first seems to have another user, and
// stays a result.
// CHECK-LABEL: @dead_producer
// GENERIC-NOT: :2 = linalg.generic
// GENERIC: return
#i = affine_map<(i) -> (i)>
#row = affine_map<(i, j) -> (i)>
#col = affine_map<(i, j) -> (j)>
#unary = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @dead_producer(%x: !v, %y: !v, %z: tensor<2xf32>) -> tensor<2xf32> {
  %e = tensor.empty() : !v
  %first = linalg.generic #unary ins(%x : !v) outs(%e : !v) {
  ^bb0(%a: f32, %o: f32):
    %one = arith.constant 1.0 : f32
    %n = arith.negf %one : f32
    linalg.yield %n : f32
  } -> !v
  %copy = linalg.generic #unary ins(%first : !v) outs(%y : !v) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> !v
  %r = linalg.generic {indexing_maps = [#row, #col], iterator_types = ["reduction", "parallel"]}
      ins(%copy : !v) outs(%z : tensor<2xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----

// multiuse_producer: Upstream hands the fused op's result to a user inside that op itself.
// CHECK-LABEL: @multiuse_producer
// MULTI: %[[P:.+]] = linalg.generic
// MULTI: tensor.extract %[[P]][
#i = affine_map<(i) -> (i)>
#pointwise = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
func.func @multiuse_producer(%x: tensor<3xf32>) -> tensor<3xf32> {
  %first = arith.constant 0 : index
  %p = linalg.generic #pointwise ins(%x : tensor<3xf32>) outs(%x : tensor<3xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = math.sin %a : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  %c = linalg.generic #pointwise ins(%p : tensor<3xf32>) outs(%x : tensor<3xf32>) {
  ^bb0(%a: f32, %o: f32):
    %b = tensor.extract %p[%first] : tensor<3xf32>
    %v = arith.subf %a, %b : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %c : tensor<3xf32>
}

// -----

// accumulating_call: Upstream erases the call along with the unused result, though it may have effects.
// CHECK-LABEL: @accumulating_call
// ERASE: call @log
#i = affine_map<(i) -> (i)>
!v = tensor<4xf32>
func.func private @log(f32) -> f32
func.func @accumulating_call(%x: !v, %y: !v) -> !v {
  %r:2 = linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]} outs(%x, %y : !v, !v) {
  ^bb0(%a: f32, %state: f32):
    %n = arith.negf %a : f32
    %next = func.call @log(%state) : (f32) -> f32
    linalg.yield %n, %next : f32, f32
  } -> (!v, !v)
  return %r#0 : !v
}

// -----

// last_operand: Upstream erases every operand of an op that stays for its effects, and cannot read the result back.
// CHECK-LABEL: @last_operand
// ERASE: linalg.generic {{.*}} outs(%arg0 : tensor<f32>)
func.func private @tick() -> f32
func.func @last_operand(%init: tensor<f32>) {
  %unused = linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%init : tensor<f32>) {
  ^bb0(%out: f32):
    %time = func.call @tick() : () -> f32
    linalg.yield %time : f32
  } -> tensor<f32>
  return
}

// -----

// endless_expansion: Each split of the loop for one operand asks for another through the other operand, and upstream
// never ends.
// CHECK-LABEL: @endless_expansion
// EXPAND: tensor.collapse_shape {{.*}} : tensor<3x{{(1x){31}f32}}> into
func.func @endless_expansion(%a: tensor<3xf32>, %b: tensor<3xf32>, %c: tensor<3x1xf32>) -> tensor<3x1xf32> {
  %x = linalg.exp ins(%a : tensor<3xf32>) outs(%b : tensor<3xf32>) -> tensor<3xf32>
  %e = tensor.expand_shape %x [[0, 1]] output_shape [3, 1] : tensor<3xf32> into tensor<3x1xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%x, %e : tensor<3xf32>, tensor<3x1xf32>) outs(%c : tensor<3x1xf32>) {
  ^bb0(%p: f32, %q: f32, %o: f32):
    %s = arith.addf %p, %q : f32
    linalg.yield %s : f32
  } -> tensor<3x1xf32>
  return %r : tensor<3x1xf32>
}

// -----

// expansion_of_pad: Upstream builds the new reshape right after the pad's source, above the size that it uses.
// CHECK-LABEL: @expansion_of_pad
// FUSE: arith.muli
// FUSE: tensor.expand_shape %arg0
// FUSE: tensor.pad
func.func @expansion_of_pad(%t: tensor<?x2xf32>, %x: f32, %n: index) -> tensor<?x4x3xf32> {
  %p = tensor.pad %t low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x2xf32> to tensor<?x3xf32>
  %rows = arith.muli %n, %n : index
  %e = tensor.expand_shape %p [[0, 1], [2]] output_shape [%rows, 4, 3] : tensor<?x3xf32> into tensor<?x4x3xf32>
  return %e : tensor<?x4x3xf32>
}

// -----

// collapse_constant_subscript: Upstream reads the subscript 0 as loop 0, and so merges the input's axes, though only
// its first row is read.
// CHECK-LABEL: @collapse_constant_subscript
// COLLAPSE: ins(%arg0 : tensor<2x3xf32>)
#ij = affine_map<(i, j) -> (i, j)>
func.func @collapse_constant_subscript(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (0, j)>, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2x3xf32>) outs(%y : tensor<2x3xf32>) {
  ^bb0(%a: f32, %o: f32):
    %n = arith.negf %a : f32
    linalg.yield %n : f32
  } -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// -----

// collapse_mixed_loops: Upstream merges a parallel loop and a reduction into one parallel loop.
// CHECK-LABEL: @collapse_mixed_loops
// COLLAPSE: iterator_types = ["parallel", "reduction"]
#ij = affine_map<(i, j) -> (i, j)>
!square = tensor<2x2xf32>
func.func @collapse_mixed_loops(%x: !square, %sum: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [#ij, affine_map<(i, j) -> ()>], iterator_types = ["parallel", "reduction"]}
      ins(%x : !square) outs(%sum : tensor<f32>) {
  ^bb0(%a: f32, %o: f32):
    %s = arith.addf %a, %o : f32
    linalg.yield %s : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// collapse_swapped_reductions: Upstream merges the loops with the inner one outermost, which changes the order of the
// sum.
// CHECK-LABEL: @collapse_swapped_reductions
// SWAPPED: iterator_types = ["reduction", "reduction"]
#ji = affine_map<(i, j) -> (j, i)>
!square = tensor<2x2xf32>
func.func @collapse_swapped_reductions(%x: !square, %sum: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [#ji, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%x : !square) outs(%sum : tensor<f32>) {
  ^bb0(%a: f32, %o: f32):
    %s = arith.addf %a, %o : f32
    linalg.yield %s : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// -----

// constant_pad_amount: Upstream's new pad has the amount 2, where pyopt's keeps the constant as an operand. No value
// depends on it.
// CHECK-LABEL: @constant_pad_amount
// EXPAND: tensor.pad {{.*}} high[0, 0, %c2]
func.func @constant_pad_amount(%t: tensor<?x?x?xf32>, %x: f32) -> tensor<?x?xf32> {
  %c2 = arith.constant 2 : index
  %flat = tensor.collapse_shape %t [[0, 1], [2]] : tensor<?x?x?xf32> into tensor<?x?xf32>
  %r = tensor.pad %flat low[0, 0] high[0, %c2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
