// RUN: pyopt %s --split-input-file --resolve-shaped-type-result-dims | FileCheck %s --check-prefixes=CHECK,DIMS
// RUN: pyopt %s --split-input-file --linalg-fold-unit-extent-dims --mlir-print-local-scope --verify-semantics | FileCheck %s --check-prefixes=CHECK,UNIT
// RUN: pyopt %s --split-input-file --linalg-fold-unit-extent-dims=use-rank-reducing-slices | FileCheck %s --check-prefixes=CHECK,SLICES
// RUN: pyopt %s --split-input-file --convert-elementwise-to-linalg | FileCheck %s --check-prefixes=CHECK,ELEMENTWISE
// RUN: pyopt %s --split-input-file --linalg-specialize-generic-ops | FileCheck %s --check-prefixes=CHECK,SPECIALIZE
// RUN: pyopt %s --split-input-file --test-linalg-transform-patterns=test-simplify-pack-unpack-patterns | FileCheck %s --check-prefixes=CHECK,SIMPLIFY
// RUN: pyopt %s --split-input-file --test-linalg-transform-patterns=test-fold-into-pack-and-unpack | FileCheck %s --check-prefixes=CHECK,PACK
// RUN: pyopt %s --split-input-file -test-linalg-decompose-ops --verify-semantics | FileCheck %s --check-prefixes=CHECK,DECOMPOSE
// RUN: pyopt %s --split-input-file -test-linalg-pad-fusion | FileCheck %s --check-prefixes=CHECK,PAD
// RUN: pyopt %s --split-input-file -test-linalg-rank-reduce-contraction-ops --verify-semantics | FileCheck %s --check-prefixes=CHECK,RANK

// result_size: Upstream applies the subscript `i + j` to the loop sizes, and answers m + n. The result has the size of
// its `outs`.
// CHECK-LABEL: @result_size
// DIMS: %[[SIZE:.+]] = tensor.dim %arg1
// DIMS-NEXT: return %[[SIZE]]
#ij = affine_map<(i, j) -> (i, j)>
!d = tensor<?xf32>
func.func @result_size(%x: tensor<?x?xf32>, %y: !d) -> index {
  %c0 = arith.constant 0 : index
  %r = linalg.generic {indexing_maps = [#ij, affine_map<(i, j) -> (i + j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<?x?xf32>) outs(%y : !d) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> !d
  %size = tensor.dim %r, %c0 : !d
  return %size : index
}

// -----

// unit_result_size: Upstream applies the subscript 0 to the loop sizes, and answers 0.
// CHECK-LABEL: @unit_result_size
// UNIT: %[[SIZE:.+]] = tensor.dim %arg1
// UNIT-NEXT: return %[[SIZE]]
#i = affine_map<(i) -> (i)>
!v = tensor<4xf32>
func.func @unit_result_size(%x: !v, %y: tensor<?x4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %r = linalg.generic {indexing_maps = [#i, affine_map<(i) -> (0, i)>], iterator_types = ["parallel"]}
      ins(%x : !v) outs(%y : tensor<?x4xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<?x4xf32>
  %size = tensor.dim %r, %c0 : tensor<?x4xf32>
  return %size : index
}

// -----

// unit_partial_write: Upstream moves the output to the inputs and writes into `tensor.empty`, which loses three of its
// five elements.
// CHECK-LABEL: @unit_partial_write
// UNIT: outs(%arg1 :
func.func @unit_partial_write(%x: tensor<2xi32>, %y: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 1)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%y : tensor<5xi32>) {
  ^bb0(%a: i32, %old: i32):
    %v = arith.addi %a, %old : i32
    linalg.yield %v : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}

// -----

// unit_longer_axis: Upstream reduces the subscript to a bare `j`, which claims that the loop is 2 long.
// CHECK-LABEL: @unit_longer_axis
// UNIT: affine_map<(d0, d1) -> (d0 * 2 + d1)>
func.func @unit_longer_axis(%x: tensor<2xf32>, %into: tensor<1x?xf32>) -> tensor<1x?xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i * 2 + j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2xf32>) outs(%into : tensor<1x?xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<1x?xf32>
  return %r : tensor<1x?xf32>
}

// -----

// unit_empty_axis: Upstream builds a slice that starts outside its empty axis, and fails to verify.
// CHECK-LABEL: @unit_empty_axis
// SLICES-NOT: extract_slice
// SLICES: return
#ij = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @unit_empty_axis(%x: tensor<1x0xf32>, %sum: tensor<1xf32>) -> tensor<1xf32> {
  %r = linalg.generic {indexing_maps = [#ij, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<1x0xf32>) outs(%sum : tensor<1xf32>) {
  ^bb0(%a: f32, %o: f32):
    %s = arith.addf %a, %o : f32
    linalg.yield %s : f32
  } -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// -----

// unit_pad_constant: Upstream crashes, since the constant goes with the region of the old pad.
// CHECK-LABEL: @unit_pad_constant
// UNIT: arith.constant 1.0
// UNIT: tensor<1x2xf32> to tensor<3x2xf32>
func.func @unit_pad_constant(%x: tensor<1x1x2xf32>) -> tensor<1x3x2xf32> {
  %p = tensor.pad %x low[0, 2, 0] high[0, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    %one = arith.constant 1.0 : f32
    tensor.yield %one : f32
  } : tensor<1x1x2xf32> to tensor<1x3x2xf32>
  return %p : tensor<1x3x2xf32>
}

// -----

// encoded_outs: Upstream gives the new `outs` no encoding, which fails to verify.
// CHECK-LABEL: @encoded_outs
// ELEMENTWISE: tensor.empty() : tensor<4xi1, "tiled">
func.func @encoded_outs(%x: tensor<4xf32, "tiled">, %y: tensor<4xf32, "tiled">) -> tensor<4xi1, "tiled"> {
  %r = arith.cmpf olt, %x, %y : tensor<4xf32, "tiled">
  return %r : tensor<4xi1, "tiled">
}

// -----

// specialize_negation: Upstream makes a plain `linalg.matmul`, and drops the negation.
// CHECK-LABEL: @specialize_negation
// SPECIALIZE: arith.negf
!square = tensor<2x2xf32>
#maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
func.func @specialize_negation(%x: !square, %y: !square, %z: !square) -> !square {
  %r = linalg.generic {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %y : !square, !square) outs(%z : !square) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %n = arith.negf %a : f32
    %p = arith.mulf %n, %b : f32
    %s = arith.addf %o, %p : f32
    linalg.yield %s : f32
  } -> !square
  return %r : !square
}

// -----

// dynamic_unpack: Upstream makes a `collapse_shape`, which keeps the padding of the last tile.
// CHECK-LABEL: @dynamic_unpack
// SIMPLIFY: linalg.unpack
!d = tensor<?xf32>
func.func @dynamic_unpack(%tiles: tensor<?x4xf32>, %into: !d) -> !d {
  %r = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %into : tensor<?x4xf32> -> !d
  return %r : !d
}

// -----

// transposed_pack_type: Upstream changes the type of the result under the `return`, which fails to verify.
// CHECK-LABEL: @transposed_pack_type
// PACK: linalg.pack
// PACK-NEXT: tensor.cast
func.func @transposed_pack_type(%x: tensor<4x6xf32>, %t: tensor<6x4xf32>, %into: tensor<?x4x2xf32>) -> tensor<?x4x2xf32> {
  %turned = linalg.transpose ins(%x : tensor<4x6xf32>) outs(%t : tensor<6x4xf32>) permutation = [1, 0]
  %r = linalg.pack %turned inner_dims_pos = [0] inner_tiles = [2] into %into : tensor<6x4xf32> -> tensor<?x4x2xf32>
  return %r : tensor<?x4x2xf32>
}

// -----

// decompose_reads_outs: Upstream makes the second statement read another operand than the `outs`.
// CHECK-LABEL: @decompose_reads_outs
// DECOMPOSE: math.exp
// DECOMPOSE: ins(%arg0, %{{.*}}) outs(%arg1 :
// DECOMPOSE: arith.subf %{{.*}}, %out :
#i = affine_map<(i) -> (i)>
#pointwise = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
func.func @decompose_reads_outs(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic #pointwise ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32
    %d = arith.subf %e, %out : f32
    linalg.yield %d : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// decompose_effects: Upstream splits the body, so that every load runs before the first store.
// CHECK-LABEL: @decompose_effects
// DECOMPOSE: memref.load
// DECOMPOSE-NEXT: memref.store
#i = affine_map<(i) -> (i)>
#pointwise = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
func.func @decompose_effects(%x: tensor<4xf32>, %cell: memref<f32>) -> tensor<4xf32> {
  %r = linalg.generic #pointwise ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %old = memref.load %cell[] : memref<f32>
    memref.store %in, %cell[] : memref<f32>
    linalg.yield %old : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// pad_fusion_reads_outs: Upstream gives the generic a slice of the padding value as its `outs`, which the body reads.
// CHECK-LABEL: @pad_fusion_reads_outs
// PAD: outs(%arg1 :
// PAD: tensor.pad
#i = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @pad_fusion_reads_outs(%x: !v, %y: !v, %k: f32) -> tensor<6xf32> {
  %sum = linalg.generic #unary ins(%x : !v) outs(%y : !v) {
  ^bb0(%a: f32, %o: f32):
    %s = arith.addf %a, %o : f32
    linalg.yield %s : f32
  } -> !v
  %r = tensor.pad %sum low[1] high[1] { ^bb0(%i: index): tensor.yield %k : f32 } : !v to tensor<6xf32>
  return %r : tensor<6xf32>
}

// -----

// unsigned_vecmat: Upstream makes a `vecmat`, which can only widen as signed.
// CHECK-LABEL: @unsigned_vecmat
// RANK: linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
func.func @unsigned_vecmat(%a: tensor<1x3xi8>, %b: tensor<3x2xi8>, %c: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<1x3xi8>, tensor<3x2xi8>) outs(%c : tensor<1x2xi32>) -> tensor<1x2xi32>
  return %r : tensor<1x2xi32>
}
