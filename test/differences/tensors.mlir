// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// slice_dropped_axis: Upstream drops the first unit axis where the op dropped the last, and casts to a shape that the
// data does not have.
// CHECK-LABEL: @slice_dropped_axis
// CHECK: tensor<4x4x4xf32> to tensor<1x?xf32>
func.func @slice_dropped_axis(%t: tensor<4x4x4xf32>, %n: index) -> tensor<?x?xf32> {
  %c1 = arith.constant 1 : index
  %0 = tensor.extract_slice %t[0, 0, 0] [%c1, %n, 1] [1, 1, 1] : tensor<4x4x4xf32> to tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

// slice_out_of_bounds: Upstream moves the 9 into the window, which then fails to verify. The op is undefined only if it
// runs.
// CHECK-LABEL: @slice_out_of_bounds
// CHECK: %arg1[0] [%c9] [1]
func.func @slice_out_of_bounds(%s: tensor<?xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %c9 = arith.constant 9 : index
  %0 = tensor.insert_slice %s into %t[0] [%c9] [1] : tensor<?xf32> into tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// pad_with_effects: Upstream takes a pad to have no effects, and erases this one with its call.
// CHECK-LABEL: @pad_with_effects
// CHECK: call @draw
!v = tensor<4xf32>
func.func private @draw() -> f32
func.func @pad_with_effects(%t: !v) {
  %unused = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    %drawn = func.call @draw() : () -> f32
    tensor.yield %drawn : f32
  } : !v to tensor<5xf32>
  return
}

// -----

// guarded_cast: Upstream gives the pad the size 8, which is known to hold only inside the branch.
// CHECK-LABEL: @guarded_cast
// CHECK: tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: scf.if
func.func private @use(tensor<8xf32>)
func.func @guarded_cast(%t: tensor<?xf32>, %x: f32, %fits: i1) {
  %p = tensor.pad %t low[1] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<?xf32> to tensor<?xf32>
  scf.if %fits {
    %c = tensor.cast %p : tensor<?xf32> to tensor<8xf32>
    func.call @use(%c) : (tensor<8xf32>) -> ()
  }
  return
}

// -----

// negative_pad: Upstream folds the pad to its source, since the shape is unchanged. But the elements have shifted.
// CHECK-LABEL: @negative_pad
// CHECK: tensor.pad %arg0 low[-1] high[1]
!v = tensor<4xf32>
func.func @negative_pad(%t: !v, %x: f32) -> !v {
  %r = tensor.pad %t low[-1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : !v to !v
  return %r : !v
}

// -----

// contradictory_sizes: Upstream moves both sizes into the copy's types, which fails to verify. The op is undefined only
// if it runs.
// CHECK-LABEL: @contradictory_sizes
// CHECK: linalg.copy
!d = tensor<?xf32>
func.func @contradictory_sizes(%a: tensor<7xf32>, %b: tensor<9xf32>) -> !d {
  %x = tensor.cast %a : tensor<7xf32> to !d
  %y = tensor.cast %b : tensor<9xf32> to !d
  %r = linalg.copy ins(%x : !d) outs(%y : !d) -> !d
  return %r : !d
}

// -----

// reshape_beside_zero: Upstream folds the pair to its source, whose first size need not be %n.
// CHECK-LABEL: @reshape_beside_zero
// CHECK: tensor.expand_shape
!d = tensor<?xf32>
func.func @reshape_beside_zero(%t: tensor<?x0xf32>, %n: index) -> tensor<?x0xf32> {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x0xf32> into !d
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [%n, 0] : !d into tensor<?x0xf32>
  return %r : tensor<?x0xf32>
}

// -----

// elements_of_poison: Upstream makes a dense constant out of bytes that are no number.
// CHECK-LABEL: @elements_of_poison
// CHECK: tensor.from_elements
func.func @elements_of_poison() -> tensor<2xi32> {
  %poison = ub.poison : i32
  %r = tensor.from_elements %poison, %poison : tensor<2xi32>
  return %r : tensor<2xi32>
}

// -----

// extract_out_of_bounds: Upstream reads [0, 2] as the third element, though the row has two.
// CHECK-LABEL: @extract_out_of_bounds
// CHECK: tensor.extract
!square = tensor<2x2xf32>
func.func @extract_out_of_bounds(%a: f32, %b: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %t = tensor.from_elements %a, %a, %b, %b : !square
  %r = tensor.extract %t[%c0, %c2] : !square
  return %r : f32
}

// -----

// strided_insert_of_pad: Upstream moves the offset by the two padding elements, though each takes a stride of 2.
// CHECK-LABEL: @strided_insert_of_pad
// CHECK: tensor.insert_slice %arg1 into %{{.*}}[5] [2] [2]
!v = tensor<4xf32>
!w = tensor<12xf32>
func.func @strided_insert_of_pad(%x: f32, %a: tensor<2xf32>, %b: !w) -> !w {
  %f = linalg.fill ins(%x : f32) outs(%b : !w) -> !w
  %p = tensor.pad %a low[2] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<2xf32> to !v
  %r = tensor.insert_slice %p into %f[1] [4] [2] : !v into !w
  return %r : !w
}

// -----

// copy_of_fill: Upstream fills the `i32` tensor with the `i8` value, which fails to verify.
// CHECK-LABEL: @copy_of_fill
// CHECK: arith.extsi %arg0
// CHECK-NEXT: linalg.fill
func.func @copy_of_fill(%x: i8, %narrow: tensor<4xi8>, %wide: tensor<4xi32>) -> tensor<4xi32> {
  %f = linalg.fill ins(%x : i8) outs(%narrow : tensor<4xi8>) -> tensor<4xi8>
  %r = linalg.copy ins(%f : tensor<4xi8>) outs(%wide : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// copy_over_fill: Upstream drops the fill and, with it, the copy's `cast_unsigned`.
// CHECK-LABEL: @copy_over_fill
// CHECK-NEXT: linalg.copy {cast = #linalg.type_fn<cast_unsigned>}
func.func @copy_over_fill(%x: i32, %narrow: tensor<4xi8>, %wide: tensor<4xi32>) -> tensor<4xi32> {
  %f = linalg.fill ins(%x : i32) outs(%wide : tensor<4xi32>) -> tensor<4xi32>
  %r = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%narrow : tensor<4xi8>) outs(%f : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// concat_of_fills: Upstream gives the new fill the inferred type, under a `return` that expects the old one.
// CHECK-LABEL: @concat_of_fills
// CHECK: linalg.fill
// CHECK: return %{{.*}} : tensor<8xf32>
!d = tensor<?xf32>
func.func @concat_of_fills(%x: f32, %a: !d) -> tensor<8xf32> {
  %f = linalg.fill ins(%x : f32) outs(%a : !d) -> !d
  %r = tensor.concat dim(0) %f, %f : (!d, !d) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

// copy_of_diagonal: Upstream replaces the generic by its input, though it copies only the diagonal.
// CHECK-LABEL: @copy_of_diagonal
// CHECK: linalg.generic
#diagonal = affine_map<(i) -> (i, i)>
!square = tensor<2x2xf32>
func.func @copy_of_diagonal(%x: !square, %y: !square) -> !square {
  %r = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]}
      ins(%x : !square) outs(%y : !square) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> !square
  return %r : !square
}

// -----

// unpack_of_pack: Upstream gives the pack's source, though the destination may be shorter.
// CHECK-LABEL: @unpack_of_pack
// CHECK: linalg.unpack
func.func @unpack_of_pack(%x: tensor<?xf32>, %p: tensor<?x4xf32>, %d: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<?xf32> -> tensor<?x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %d : tensor<?x4xf32> -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// slice_of_unpack: Upstream unpacks straight into the slice, which cuts an axis that has no tiles.
// CHECK-LABEL: @slice_of_unpack
// CHECK: linalg.unpack
// CHECK-NEXT: tensor.extract_slice
func.func @slice_of_unpack(%tiles: tensor<3x2x4xf32>, %into: tensor<3x8xf32>) -> tensor<2x8xf32> {
  %u = linalg.unpack %tiles inner_dims_pos = [1] inner_tiles = [4] into %into : tensor<3x2x4xf32> -> tensor<3x8xf32>
  %r = tensor.extract_slice %u[0, 0] [2, 8] [1, 1] : tensor<3x8xf32> to tensor<2x8xf32>
  return %r : tensor<2x8xf32>
}

// -----

// pack_of_splat: Upstream gives a splat of 1, though the last element is the padding value.
// CHECK-LABEL: @pack_of_splat
// CHECK: linalg.pack
func.func @pack_of_splat(%into: tensor<2x4xf32>, %x: f32) -> tensor<2x4xf32> {
  %ones = arith.constant dense<1.0> : tensor<7xf32>
  %r = linalg.pack %ones padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %into : tensor<7xf32> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

// -----

// impossible_tile: Once the tiles are constants, upstream's verifier refuses ops that only an untaken branch holds.
// CHECK-LABEL: @impossible_tile
// CHECK-NOT: pack
// CHECK: return
!p = tensor<?x?xf32>
func.func @impossible_tile(%c: i1, %t: tensor<4xf32>, %p: !p) -> (!p, tensor<4xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %three = arith.addi %c1, %c2 : index
  %zero = arith.subi %c1, %c1 : index
  %r:2 = scf.if %c -> (!p, tensor<4xf32>) {
    %a = linalg.pack %t inner_dims_pos = [0] inner_tiles = [%three] into %p : tensor<4xf32> -> !p
    %b = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [%zero] into %t : !p -> tensor<4xf32>
    scf.yield %a, %b : !p, tensor<4xf32>
  } else {
    scf.yield %p, %t : !p, tensor<4xf32>
  }
  return %r#0, %r#1 : !p, tensor<4xf32>
}
