// RUN: pyopt %s --split-input-file --verify-diagnostics --iree-global-opt-raise-special-ops --verify-semantics | FileCheck %s --check-prefixes=CHECK,RAISE
// RUN: pyopt %s --split-input-file --verify-diagnostics --iree-dispatch-creation-fusion-preprocessing --verify-semantics | FileCheck %s --check-prefixes=CHECK,PREPROCESS
// RUN: pyopt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s --check-prefixes=CHECK,CANONICALIZE
// RUN: pyopt %s --split-input-file --verify-diagnostics --iree-flow-canonicalize | FileCheck %s --check-prefixes=CHECK,FLOW

// extension_signedness: Upstream folds the signed extension into a matmul that extends as unsigned.
// CHECK-LABEL: @extension_signedness
// RAISE: arith.extsi
#ijk = affine_map<(i, j, k) -> (i, j, k)>
util.func @extension_signedness(%a: tensor<1x2x2xi32>, %b: tensor<1x2x2xi8>, %c: tensor<1x2x2xi32>) -> tensor<1x2x2xi32> {
  %e = tensor.empty() : tensor<1x2x2xi32>
  %wide = linalg.generic {indexing_maps = [#ijk, #ijk], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%b : tensor<1x2x2xi8>) outs(%e : tensor<1x2x2xi32>) {
  ^bb0(%x: i8, %o: i32):
    %v = arith.extsi %x : i8 to i32
    linalg.yield %v : i32
  } -> tensor<1x2x2xi32>
  %r = linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %wide : tensor<1x2x2xi32>, tensor<1x2x2xi32>) outs(%c : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  util.return %r : tensor<1x2x2xi32>
}

// -----

// extension_of_other_value: Upstream feeds the matmul the generic's input, though the body extends another value.
// CHECK-LABEL: @extension_of_other_value
// RAISE: linalg.generic
#ij = affine_map<(i, j) -> (i, j)>
#unary2 = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
!square = tensor<2x2xf32>
util.func @extension_of_other_value(%a: !square, %b: tensor<2x2xf16>, %c: !square) -> !square {
  %k = arith.constant 2.0 : f16
  %e = tensor.empty() : !square
  %wide = linalg.generic #unary2 ins(%b : tensor<2x2xf16>) outs(%e : !square) {
  ^bb0(%x: f16, %o: f32):
    %v = arith.extf %k : f16 to f32
    linalg.yield %v : f32
  } -> !square
  %r = linalg.matmul ins(%wide, %a : !square, !square) outs(%c : !square) -> !square
  util.return %r : !square
}

// -----

// transposed_softmax: Upstream raises this to `linalg.softmax`, and loses the transpose in the last step.
// CHECK-LABEL: @transposed_softmax
// RAISE-NOT: linalg.softmax
// RAISE: return
#ij = affine_map<(i, j) -> (i, j)>
#ji = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#unary2 = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
!square = tensor<2x2xf32>
#reduce = {indexing_maps = [#ij, #row], iterator_types = ["parallel", "reduction"]}
util.func @transposed_softmax(%x: !square) -> !square {
  %lowest = arith.constant 0xFF800000 : f32
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : !square
  %rows = tensor.empty() : tensor<2xf32>
  %low = linalg.fill ins(%lowest : f32) outs(%rows : tensor<2xf32>) -> tensor<2xf32>
  %max = linalg.generic #reduce ins(%x : !square) outs(%low : tensor<2xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = arith.maximumf %a, %o : f32
    linalg.yield %v : f32
  } -> tensor<2xf32>
  %shifted = linalg.generic {indexing_maps = [#ij, #row, #ij], iterator_types = ["parallel", "parallel"]}
      ins(%x, %max : !square, tensor<2xf32>) outs(%e : !square) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %v = arith.subf %a, %b : f32
    linalg.yield %v : f32
  } -> !square
  %exp = linalg.generic #unary2 ins(%shifted : !square) outs(%e : !square) {
  ^bb0(%a: f32, %o: f32):
    %v = math.exp %a : f32
    linalg.yield %v : f32
  } -> !square
  %zeros = linalg.fill ins(%zero : f32) outs(%rows : tensor<2xf32>) -> tensor<2xf32>
  %sum = linalg.generic #reduce ins(%exp : !square) outs(%zeros : tensor<2xf32>) {
  ^bb0(%a: f32, %o: f32):
    %v = arith.addf %a, %o : f32
    linalg.yield %v : f32
  } -> tensor<2xf32>
  %r = linalg.generic {indexing_maps = [#ij, #row, #ji], iterator_types = ["parallel", "parallel"]}
      ins(%exp, %sum : !square, tensor<2xf32>) outs(%e : !square) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %v = arith.divf %a, %b : f32
    linalg.yield %v : f32
  } -> !square
  util.return %r : !square
}

// -----

// transposed_gather: Upstream takes loop 0 to be as long as the result's axis 0, and builds an op that fails to verify.
// CHECK-LABEL: @transposed_gather
// RAISE: tensor.extract %arg0
#ji = affine_map<(i, j) -> (j, i)>
util.func @transposed_gather(%x: tensor<3xf32>) -> tensor<3x2xf32> {
  %e = tensor.empty() : tensor<3x2xf32>
  %r = linalg.generic {indexing_maps = [#ji], iterator_types = ["parallel", "parallel"]} outs(%e : tensor<3x2xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %v = tensor.extract %x[%i] : tensor<3xf32>
    linalg.yield %v : f32
  } -> tensor<3x2xf32>
  util.return %r : tensor<3x2xf32>
}

// -----

// empty_view: Upstream builds a slice that starts outside its empty axis, and fails to verify.
// CHECK-LABEL: @empty_view
// RAISE: linalg.generic
#i = affine_map<(i) -> (i)>
util.func @empty_view(%x: tensor<2x0xf32>) -> tensor<0xf32> {
  %e = tensor.empty() : tensor<0xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (1, i)>, #i], iterator_types = ["parallel"]}
      ins(%x : tensor<2x0xf32>) outs(%e : tensor<0xf32>) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> tensor<0xf32>
  util.return %r : tensor<0xf32>
}

// -----

// rotation_of_some_rows: Upstream rotates every row of the source, though only three were sliced.
// CHECK-LABEL: @rotation_of_some_rows
// RAISE: %[[ROWS:.+]] = tensor.extract_slice %arg0[0, 0] [{{3|%c3}}, 8] [1, 1]
// RAISE: tensor.expand_shape
#id = affine_map<(i, j) -> (i, j)>
util.func @rotation_of_some_rows(%x: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %rows = arith.constant 3 : index
  %low = tensor.extract_slice %x[0, 0] [%rows, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %high = tensor.extract_slice %x[0, 4] [%rows, 4] [1, 1] : tensor<?x8xf32> to tensor<?x4xf32>
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %negated = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%high : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %value = arith.negf %in : f32
    linalg.yield %value : f32
  } -> tensor<?x4xf32>
  %joined = tensor.concat dim(1) %negated, %low : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  util.return %joined : tensor<?x8xf32>
}

// -----

// strided_inner_insert: Upstream merges the two insertions and drops the inner one's stride.
// CHECK-LABEL: @strided_inner_insert
// PREPROCESS: tensor.insert_slice %arg0 into %{{.*}}[3] [2] [2]
!v = tensor<4xf32>
!w = tensor<12xf32>
util.func @strided_inner_insert(%x: tensor<2xf32>, %small: !v, %large: !w, %k: f32) -> !w {
  %inner = linalg.fill ins(%k : f32) outs(%small : !v) -> !v
  %outer = linalg.fill ins(%k : f32) outs(%large : !w) -> !w
  %s = tensor.insert_slice %x into %inner[1] [2] [2] : tensor<2xf32> into !v
  %r = tensor.insert_slice %s into %outer[2] [4] [1] : !v into !w
  util.return %r : !w
}

// -----

// later_scalar_folds: IREE has the folds of a later LLVM, which makes this 0. pyopt has LLVM 22's in every pass.
// CHECK-LABEL: @later_scalar_folds
// RAISE: arith.divsi
util.func @later_scalar_folds(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r = arith.divsi %zero, %x : i32
  util.return %r : i32
}

// -----

// immutable_global: Upstream accepts the store, though loads of an immutable global count as constants.
util.global private @limit = 2 : i32
util.func public @set(%x: i32) {
  // expected-error @below {{not mutable}}
  util.global.store %x, @limit : i32
  util.return
}

// -----

// load_index_count: Upstream accepts one index for two axes.
!square = tensor<2x2xf32>
util.func @load(%t: !square, %i: index) -> f32 {
  // expected-error @below {{indices}}
  %x = flow.tensor.load %t[%i] : !square
  util.return %x : f32
}

// -----

// constant_order: Neither tool raises the copy, but upstream's attempt leaves the constants in another order. No value
// depends on it.
// CHECK-LABEL: @constant_order
// RAISE-NEXT: arith.constant 0 : index
// RAISE-NEXT: arith.constant 1.0
#i = affine_map<(i) -> (i)>
!d = tensor<?xf32>
util.func @constant_order(%x: tensor<?x?x?xf32>, %y: !d) -> (!d, f32, index) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (1, i, i)>, #i], iterator_types = ["parallel"]}
      ins(%x : tensor<?x?x?xf32>) outs(%y : !d) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> !d
  %one = arith.constant 1.0 : f32
  %c0 = arith.constant 0 : index
  util.return %r, %one, %c0 : !d, f32, index
}

// -----

// iree_folds: IREE folds a reshape to the same type. pyopt lacks the folds and patterns of IREE's own ops.
// CHECK-LABEL: @iree_folds
// CANONICALIZE: flow.tensor.reshape
!v = tensor<4xf32>
util.func @iree_folds(%x: !v) -> !v {
  %r = flow.tensor.reshape %x : !v -> !v
  util.return %r : !v
}

// -----

// affine_subscript: IREE turns the subscript into an arith.addi, which an affine.store may not take.
// CHECK-LABEL: @affine_subscript
// FLOW: arith.muli
// FLOW: affine.store %{{.*}}[%{{.*}} + 1]
func.func @affine_subscript(%m: memref<8xindex>, %n: index) {
  %triple = affine.apply affine_map<()[n] -> (n * 3)>()[%n]
  affine.for %i = 0 to 7 {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    affine.store %triple, %m[%next] : memref<8xindex>
  }
  return
}
