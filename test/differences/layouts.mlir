// RUN: pyopt %s --split-input-file --verify-diagnostics --transform-interpreter --verify-semantics | FileCheck %s

// padded_maximum: Upstream pads with 0, which becomes the maximum of a row of negative numbers.
// CHECK-LABEL: @padded_maximum
// CHECK: %[[LOWEST:.+]] = arith.constant 0xFF800000
// CHECK: linalg.pack %arg0 padding_value(%[[LOWEST]]
func.func @padded_maximum(%x: tensor<3x5xf32>, %s: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x5xf32>) outs(%s : tensor<3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %v = arith.maximumf %in, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.pack %op packed_sizes = [0, 4] : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// harmful_padding: Upstream takes the given 0, which becomes the maximum of a row of negative numbers.
func.func @harmful_padding(%x: tensor<3x5xf32>, %s: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<3x5xf32>) outs(%s : tensor<3xf32>) {
  ^bb0(%in: f32, %out: f32):
    %v = arith.maximumf %in, %out : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{these padding values would do: [0xFF800000 : f32}}
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [0, 8] {padding_values = [0.0 : f32, 0.0 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// packed_index: Upstream leaves `linalg.index 0`, which now counts tiles.
// CHECK-LABEL: @packed_index
// CHECK: linalg.index 0
// CHECK-NEXT: linalg.index 1
// CHECK-NEXT: affine.apply
func.func @packed_index(%x: tensor<5xi32>, %y: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x, %y : tensor<5xi32>, tensor<5xi32>) outs(%y : tensor<5xi32>) {
  ^bb0(%a: i32, %b: i32, %out: i32):
    %i = linalg.index 0 : index
    %v = arith.index_cast %i : index to i32
    linalg.yield %v : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.pack %op packed_sizes = [4] : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// packed_reductions: Upstream packs both loops, which reorders steps that do not commute.
#ij = affine_map<(i, j) -> (i, j)>
func.func @alternating_sum(%a: tensor<4x4xi32>, %start: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [#ij, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%a : tensor<4x4xi32>) outs(%start : tensor<i32>) {
  ^bb0(%x: i32, %total: i32):
    %next = arith.subi %x, %total : i32
    linalg.yield %next : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{order}}
    %packed = transform.structured.pack %op packed_sizes = [2, 2] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// reused_padding: Upstream sums the earlier op's padded result as it is, though that op left exp(0) in the padding.
// CHECK-LABEL: @reused_padding
// CHECK: linalg.exp
// CHECK: tensor.pad
// CHECK: linalg.reduce
!v = tensor<4xf32>
!w = tensor<12xf32>
func.func @reused_padding(%x: !w, %start: tensor<f32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %head = tensor.extract_slice %x[0] [3] [1] : !w to tensor<3xf32>
  %wide = tensor.pad %head low[0] high[1] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<3xf32> to !v
  %exp = linalg.exp ins(%wide : !v) outs(%wide : !v) -> !v
  %part = tensor.extract_slice %exp[0] [3] [1] : !v to tensor<3xf32>
  %r = linalg.reduce { arith.addf } ins(%part : tensor<3xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4]
      {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// different_bounds: Upstream pads the input to 4 and the output to 6, which fails to verify.
// CHECK-LABEL: @different_bounds
// CHECK: linalg.abs ins(%{{.*}} : tensor<4xf32>) outs(%{{.*}} : tensor<4xf32>)
!w = tensor<12xf32>
!d = tensor<?xf32>
func.func @different_bounds(%x: !w, %limit: index) -> !d {
  %n = affine.min affine_map<()[s] -> (s, 4)>()[%limit]
  %m = affine.min affine_map<()[s] -> (s, 6)>()[%limit]
  %in = tensor.extract_slice %x[0] [%n] [1] : !w to !d
  %out = tensor.extract_slice %x[0] [%m] [1] : !w to !d
  %r = linalg.abs ins(%in : !d) outs(%out : !d) -> !d
  return %r : !d
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.abs"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:3 = transform.structured.pad %op {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// padded_longer_axis: Upstream pads the image by a negative amount, down to what the windows reach.
// CHECK-LABEL: @padded_longer_axis
// CHECK: linalg.conv_1d_nwc_wcf
// CHECK-SAME: tensor<1x9x1xi32>, tensor<1x1x1xi32>) outs({{.*}} : tensor<1x4x1xi32>)
func.func @padded_longer_axis(%x: tensor<1x9x1xi32>, %w: tensor<1x1x1xi32>, %y: tensor<1x3x1xi32>) -> tensor<1x3x1xi32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
    ins(%x, %w : tensor<1x9x1xi32>, tensor<1x1x1xi32>) outs(%y : tensor<1x3x1xi32>) -> tensor<1x3x1xi32>
  return %r : tensor<1x3x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_1d_nwc_wcf"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [0, 4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// padded_result_size: Upstream applies the subscript `i + j` to the loop sizes, and returns 5 columns of an `outs` that
// has 4.
// CHECK-LABEL: @padded_result_size
// CHECK: tensor.extract_slice {{.*}} [3, %c4{{.*}}] [1, 1]
func.func @padded_result_size(%x: tensor<3x2xf32>) -> tensor<3x?xf32> {
  %zeros = arith.constant dense<0.0> : tensor<3x4xf32>
  %y = tensor.cast %zeros : tensor<3x4xf32> to tensor<3x?xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, i + j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<3x2xf32>) outs(%y : tensor<3x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<3x?xf32>
  return %r : tensor<3x?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:2 = transform.structured.pad_tiling_interface %op to padding_sizes [4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// transposed_init: Upstream transposes the pack of the init, and leaves the unpack of the result as it was.
// CHECK-LABEL: @transposed_init
// CHECK: linalg.unpack {{.*}} inner_dims_pos = [1, 0] inner_tiles = [3, 2]
func.func @transposed_init(%a: tensor<5x3xf32>, %b: tensor<3x6xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x6xf32>) outs(%c : tensor<5x6xf32>) -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.pack %op packed_sizes = [2, 3, 0] : (!transform.any_op) -> (!transform.any_op)
    %c = transform.get_producer_of_operand %new[2] : (!transform.any_op) -> !transform.any_op
    %t:3 = transform.structured.pack_transpose %c with_compute_op(%new) inner_perm = [1, 0] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// decomposed_permutation: Upstream does not follow the untiled axes through `outer_dims_perm`.
// CHECK-LABEL: @decomposed_permutation
// CHECK: permutation = [2, 1, 0]
func.func @decomposed_permutation(%x: tensor<3x2x1x4xf32>, %y: tensor<3x2x3xf32>, %p: f32) -> tensor<3x2x3xf32> {
  %r = linalg.unpack %x outer_dims_perm = [2, 1, 0] inner_dims_pos = [0] inner_tiles = [4] into %y : tensor<3x2x1x4xf32> -> tensor<3x2x3xf32>
  return %r : tensor<3x2x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %op { transform.apply_patterns.linalg.decompose_pack_unpack } : !transform.any_op
    transform.yield
  }
}

// -----

// dilated_img2col: Upstream refuses a dilation.
// CHECK-LABEL: @dilated_img2col
// CHECK: tensor<1x4x8xi32>, tensor<8x3xi32>
func.func @dilated_img2col(%x: tensor<1x4x4x2xi32>, %w: tensor<2x2x2x3xi32>, %y: tensor<1x2x2x3xi32>) -> tensor<1x2x2x3xi32> {
  %r = linalg.conv_2d_nhwc_hwcf {dilations = dense<2> : tensor<2xi64>}
    ins(%x, %w : tensor<1x4x4x2xi32>, tensor<2x2x2x3xi32>) outs(%y : tensor<1x2x2x3xi32>) -> tensor<1x2x2x3xi32>
  return %r : tensor<1x2x2x3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:2 = transform.structured.convert_conv2d_to_img2col %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// transposed_unsigned_matmul: Upstream drops `cast_unsigned`, so that the new op widens as signed.
// CHECK-LABEL: @transposed_unsigned_matmul
// CHECK: linalg.transpose ins(%arg1
// CHECK-NEXT: cast_unsigned
func.func @transposed_unsigned_matmul(%a: tensor<5x3xi8>, %b: tensor<3x6xi8>, %c: tensor<5x6xi32>) -> tensor<5x6xi32> {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<5x3xi8>, tensor<3x6xi8>) outs(%c : tensor<5x6xi32>) -> tensor<5x6xi32>
  return %r : tensor<5x6xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.transpose_matmul %op <rhs> : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// reason_for_refusal: Upstream refuses too, but says only that it failed to pad the op.
func.func @reason_for_refusal(%a: tensor<?x3xf32>, %b: tensor<3x6xf32>, %c: tensor<?x6xf32>) -> tensor<?x6xf32> {
  // expected-note @below {{target op}}
  %r = linalg.matmul ins(%a, %b : tensor<?x3xf32>, tensor<3x6xf32>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  return %r : tensor<?x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{the size of loop 0 has no static bound}}
    %new:3 = transform.structured.pad %op {padding_dimensions = [0]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// padded_empty_axis: Upstream slices the result at the number 0, which its verifier refuses on an axis of size 0.
// CHECK-LABEL: @padded_empty_axis
// CHECK: tensor.extract_slice %{{.*}}[%c0{{.*}}, 0] [0, 3] [1, 1] : tensor<0x4xf32> to tensor<0x3xf32>
func.func @padded_empty_axis(%a: tensor<0x3xf32>, %b: tensor<0x3xf32>) -> tensor<0x3xf32> {
  %r = linalg.copy ins(%a : tensor<0x3xf32>) outs(%b : tensor<0x3xf32>) -> tensor<0x3xf32>
  return %r : tensor<0x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.copy"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %padded, %pads, %copies = transform.structured.pad %op pad_to_multiple_of [4]
      {padding_dimensions = [1], padding_values = [0.0 : f32, 0.0 : f32]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// empty_source_of_pad: Upstream inserts the source at the very end of the result, which its verifier refuses too.
// CHECK-LABEL: @empty_source_of_pad
// CHECK: tensor.insert_slice %{{.*}}[%c2{{.*}}] [0] [1] : tensor<0xf32> into tensor<2xf32>
func.func @empty_source_of_pad(%a: tensor<0xf32>, %x: f32) -> tensor<2xf32> {
  %r = tensor.pad %a low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<0xf32> to tensor<2xf32>
  return %r : tensor<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["tensor.pad"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %new = transform.structured.rewrite_in_destination_passing_style %op
      : (!transform.any_op) -> (!transform.any_op)
    transform.yield
  }
}

// -----

// padded_size_conflict: The copy cannot run, and upstream pads its sides to types that disagree.
func.func @padded_size_conflict(%a: tensor<2xf32>, %b: tensor<5xf32>, %runs: i1) -> tensor<?xf32> {
  %x = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  %y = tensor.cast %b : tensor<5xf32> to tensor<?xf32>
  %r = scf.if %runs -> tensor<?xf32> {
    // expected-note @below {{target op}}
    %copy = linalg.copy ins(%x : tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
    scf.yield %copy : tensor<?xf32>
  } else {
    scf.yield %y : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.copy"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{the sizes of its operands contradict each other}}
    %padded, %pads, %copies = transform.structured.pad %op pad_to_multiple_of [2] use_prescribed_tensor_shapes
      {padding_dimensions = [0], padding_values = [0.0 : f32, 0.0 : f32]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// tile_of_empty_loop: Upstream's tile is 0 where there are no rows, and the number of tiles is then 0 ceildiv 0.
// CHECK-LABEL: @tile_of_empty_loop
// CHECK: %[[TILE:.*]] = affine.max
// CHECK: linalg.pack {{.*}} inner_tiles = [%[[TILE]], 2]
func.func @tile_of_empty_loop(%a: tensor<?x4xi32>, %b: tensor<4x2xi32>, %c: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x4xi32>, tensor<4x2xi32>) outs(%c : tensor<?x2xi32>) -> tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %packed = transform.structured.pack_greedily %op matmul_packed_sizes = [0, 2, 2]
      matmul_padded_sizes_next_multiple_of = [4, 0, 0] matmul_inner_dims_order = [0, 1, 2]
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// padded_lookup: Upstream's added steps read past the end of the table.
func.func @padded_lookup(%out: tensor<6xf32>) -> tensor<6xf32> {
  %table = arith.constant dense<2.0> : tensor<6xf32>
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : tensor<6xf32>) {
  ^bb0(%o: f32):
    %i = linalg.index 0 : index
    %x = tensor.extract %table[%i] : tensor<6xf32>
    linalg.yield %x : f32
  } -> tensor<6xf32>
  return %r : tensor<6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{'tensor.extract' may be undefined on the padding}}
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [0], padding_values = [0.0 : f32]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// padded_unit_loop: Upstream makes four parallel steps of the one, and all of them update one element.
func.func @padded_unit_loop(%a: tensor<1xi32>, %sum: tensor<i32>) -> tensor<i32> {
  // expected-note @below {{target op}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["parallel"]}
      ins(%a : tensor<1xi32>) outs(%sum : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %s = arith.addi %o, %x : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{its added steps would write the same elements}}
    %new:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [0], padding_values = [0 : i32, 0 : i32]}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// padded_longer_image: Upstream pads the 9 elements to 6, which is by -3.
// CHECK-LABEL: @padded_longer_image
// CHECK: %[[CROPPED:.+]] = scf.if
// CHECK: tensor.pad %[[CROPPED]]
!d = tensor<?xf32>
func.func private @padded_longer_image(%image: !d, %filter: tensor<3xf32>, %init: !d) -> !d {
  %r = linalg.conv_1d ins(%image, %filter : !d, tensor<3xf32>) outs(%init : !d) -> !d
  return %r : !d
}
func.func @nine(%image: tensor<9xf32>, %filter: tensor<3xf32>, %init: tensor<3xf32>) -> !d {
  %a = tensor.cast %image : tensor<9xf32> to !d
  %b = tensor.cast %init : tensor<3xf32> to !d
  %r = call @padded_longer_image(%a, %filter, %b) : (!d, tensor<3xf32>, !d) -> !d
  return %r : !d
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.conv_1d"]} in %root : (!transform.any_op) -> !transform.any_op
    %padded, %pads = transform.structured.pad_tiling_interface %op to padding_sizes [4] pad_to_multiple_of
      {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// padded_below_tile: Upstream pads tiles of 5 to 4, which is by -1.
!v = tensor<8xf32>
func.func @padded_below_tile(%x: !v) -> !v {
  // expected-note @below {{target op}}
  %r = linalg.add ins(%x, %x : !v, !v) outs(%x : !v) -> !v
  return %r : !v
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [5]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // expected-error @below {{loop 0 does not fit in a size of 4}}
    %padded, %pads = transform.structured.pad_tiling_interface %tile to padding_sizes [4]
      {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// packed_complex: Upstream cannot build a complex zero to pad with, and crashes.
// CHECK-LABEL: @packed_complex
// CHECK: %[[ZERO:.*]] = complex.constant [0.000000e+00 : f32, 0.000000e+00 : f32]
// CHECK: linalg.pack %arg0 padding_value(%[[ZERO]]
!c = complex<f32>
func.func @packed_complex(%a: tensor<3x5x!c>, %b: tensor<5x2x!c>, %sum: tensor<3x2x!c>) -> tensor<3x2x!c> {
  %r = linalg.matmul ins(%a, %b : tensor<3x5x!c>, tensor<5x2x!c>) outs(%sum : tensor<3x2x!c>) -> tensor<3x2x!c>
  return %r : tensor<3x2x!c>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.pack %op packed_sizes = [2, 0, 2] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// flattened_fixed_rank: Upstream gives linalg.fill_rng_2d an operand with one axis.
// CHECK-LABEL: @flattened_fixed_rank
// CHECK: linalg.generic {{.*}} outs(%{{.*}} : tensor<6xf32>)
func.func @flattened_fixed_rank(%low: f64, %high: f64, %seed: i32, %t: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%t : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.fill_rng_2d"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.flatten_elementwise %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
