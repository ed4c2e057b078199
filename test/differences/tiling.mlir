// RUN: pyopt %s --split-input-file --verify-diagnostics --transform-interpreter --canonicalize --verify-semantics=strict | FileCheck %s

// tiled_softmax: Upstream cuts each row in two, and takes the softmax of each half.
// CHECK-LABEL: @tiled_softmax
// CHECK: linalg.softmax dimension(1) ins(%{{.*}} : tensor<2x6xf32>)
func.func @tiled_softmax(%a: tensor<4x6xf32>, %b: tensor<4x6xf32>) -> tensor<4x6xf32> {
  // expected-warning @below {{loop #1 is left in one tile}}
  %r = linalg.softmax dimension(1) ins(%a : tensor<4x6xf32>) outs(%b : tensor<4x6xf32>) -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.softmax"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [2, 3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// tile_is_no_slice: The second tile starts inside a pair, and upstream reads it as if it started at one.
// CHECK-LABEL: @tile_is_no_slice
// CHECK: linalg.index
// CHECK: tensor.extract %
func.func @tile_is_no_slice(%a: tensor<4xi32>, %b: tensor<8xi32>) -> tensor<8xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<8xi32>
  return %r : tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// reversed_output: Upstream takes the tile of `7 - i` for a slice that runs forwards.
func.func @reversed_output(%a: tensor<8xi32>, %b: tensor<8xi32>) -> tensor<8xi32> {
  // expected-note @below {{cannot tile the output subscript '-d0 + 7'}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (7 - i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<8xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<8xi32>
  return %r : tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to apply}}
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// overlapping_threads: Upstream gives each thread a slice that overlaps the next one's.
func.func @overlapping_threads(%a: tensor<8xi32>, %b: tensor<9xi32>) -> tensor<9xi32> {
  // expected-note @below {{the tiles overlap}}
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 1)>], iterator_types = ["parallel"]}
      ins(%a : tensor<8xi32>) outs(%b : tensor<9xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<9xi32>
  return %r : tensor<9xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to apply}}
    %tile, %loop = transform.structured.tile_using_forall %op tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// tiled_ordered_reduction: Upstream tiles the inner loop, which reorders steps that do not commute.
func.func @tiled_ordered_reduction(%a: tensor<4x4xi32>, %b: tensor<i32>) -> tensor<i32> {
  // expected-note @below {{would reorder a reduction}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%a : tensor<4x4xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %three = arith.constant 3 : i32
    %p = arith.muli %o, %three : i32
    %t = arith.addi %p, %x : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to apply}}
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [0, 3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// spare_thread: Upstream's fourth thread starts past the end, and takes a slice of size -1.
// CHECK-LABEL: @spare_thread
// CHECK: scf.forall ({{.*}}) in (3)
func.func @spare_thread(%a: tensor<9xi32>, %b: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<9xi32>) outs(%b : tensor<5xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<5xi32>
  return %r : tensor<5xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op num_threads [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// split_under_stride: If a part is empty, upstream gives its input the size 2 * 0 - 1.
// CHECK-LABEL: @split_under_stride
// CHECK: affine.max
#i = affine_map<(i) -> (i)>
!v = tensor<4xf32>
func.func @split_under_stride(%x: tensor<7xf32>, %y: !v, %small: i2) -> !v {
  %point = arith.index_castui %small : i2 to index
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>, #i], iterator_types = ["parallel"]}
      ins(%x : tensor<7xf32>) outs(%y : !v) {
  ^bb0(%a: f32, %o: f32):
    linalg.yield %a : f32
  } -> !v
  return %r : !v
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match ops{["arith.index_castui"]} in %root : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after %point {dimension = 0} : !transform.any_op, !transform.any_op
    transform.yield
  }
}

// -----

// tiled_empty_operand: Upstream crashes on an axis of size 0.
func.func @tiled_empty_operand(%a: tensor<0x4xi32>, %b: tensor<0x4xi32>) -> tensor<0x4xi32> {
  // expected-note @below {{an operand has no elements}}
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<0x4xi32>) outs(%b : tensor<0x4xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<0x4xi32>
  return %r : tensor<0x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to apply}}
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [0, 3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// fill_before_sum: Upstream moves the fill into the loop over the reduction, where it resets the sum.
// CHECK-LABEL: @fill_before_sum
// CHECK: linalg.fill
// CHECK: scf.for
// CHECK-NOT: linalg.fill
// CHECK: return
func.func @fill_before_sum(%a: tensor<?x5xi32>, %b: tensor<5x6xi32>, %c: tensor<?x6xi32>) -> tensor<?x6xi32> {
  %one = arith.constant 1 : i32
  %f = linalg.fill ins(%one : i32) outs(%c : tensor<?x6xi32>) -> tensor<?x6xi32>
  %r = linalg.matmul ins(%a, %b : tensor<?x5xi32>, tensor<5x6xi32>) outs(%f : tensor<?x6xi32>) -> tensor<?x6xi32>
  return %r : tensor<?x6xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [0, 0, 2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// fused_effects: Upstream copies the producer into the loop, so that its stores run again.
// CHECK-LABEL: @fused_effects
// CHECK: scf.for
// CHECK-NOT: memref.store
// CHECK: return
func.func @fused_effects(%a: tensor<8xi32>, %b: tensor<8xi32>, %m: memref<i32>) -> tensor<8xi32> {
  %p = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<8xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    %last = memref.load %m[] : memref<i32>
    memref.store %x, %m[] : memref<i32>
    linalg.yield %last : i32
  } -> tensor<8xi32>
  %r = linalg.add ins(%p, %a : tensor<8xi32>, tensor<8xi32>) outs(%b : tensor<8xi32>) -> tensor<8xi32>
  return %r : tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [4]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// fused_in_part: The tiles hold only some of the producer's elements, and upstream gives just those to its later user.
// CHECK-LABEL: @fused_in_part
// CHECK: %[[WHOLE:.+]] = linalg.generic
// CHECK: scf.forall
// CHECK: return %{{.*}}, %[[WHOLE]]
func.func @fused_in_part(%a: tensor<8xi32>, %b: tensor<8xi32>, %c: tensor<4xi32>) -> (tensor<4xi32>, tensor<8xi32>) {
  %p = linalg.generic {doc = "first", indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<8xi32>) outs(%b : tensor<8xi32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %q = arith.muli %x, %w : i32
    %t = arith.addi %q, %o : i32
    linalg.yield %t : i32
  } -> tensor<8xi32>
  %r = linalg.generic {doc = "second", indexing_maps = [affine_map<(i) -> (i * 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%p : tensor<8xi32>) outs(%c : tensor<4xi32>) {
  ^bb0(%x: i32, %o: i32):
    %t = arith.addi %x, %o : i32
    linalg.yield %t : i32
  } -> tensor<4xi32>
  return %r, %p : tensor<4xi32>, tensor<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %first = transform.structured.match attributes {doc = "first"} in %root
      : (!transform.any_op) -> !transform.any_op
    %second = transform.structured.match attributes {doc = "second"} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %second tile_sizes [3]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fused:2 = transform.structured.fuse_into_containing_op %first into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// fused_shared_init: Upstream makes the producer read the loop's shared output, which other threads write, in place of
// the init.
// CHECK-LABEL: @fused_shared_init
// CHECK: scf.forall
// CHECK: tensor.extract_slice %arg0[
// CHECK: tensor.extract_slice %arg1[
// CHECK: linalg.generic
#i = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @fused_shared_init(%x: !v, %init: !v) -> !v {
  %sum = linalg.generic #unary ins(%x : !v) outs(%init : !v) {
  ^bb0(%a: f32, %o: f32):
    %s = arith.addf %a, %o : f32
    linalg.yield %s : f32
  } -> !v
  %r = scf.forall (%i) in (4) shared_outs(%out = %init) -> !v {
    %j = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %one = tensor.extract_slice %sum[%j] [1] [1] : !v to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xf32> into !v
    }
  }
  return %r : !v
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %fused:2 = transform.structured.fuse_into_containing_op %op into %loop : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// unaligned_unpack: The slice is as long as a tile but starts inside one. Upstream unpacks from the tile's start.
// CHECK-LABEL: @unaligned_unpack
// CHECK: %[[WIDE:.+]] = linalg.unpack
// CHECK-NEXT: tensor.extract_slice %[[WIDE]]
func.func @unaligned_unpack(%a: tensor<4x4xi32>, %b: tensor<16xi32>, %c: tensor<12xi32>) -> tensor<12xi32> {
  %p = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %b : tensor<4x4xi32> -> tensor<16xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%p : tensor<16xi32>) outs(%c : tensor<12xi32>) {
  ^bb0(%x: i32, %o: i32):
    %t = arith.addi %x, %o : i32
    linalg.yield %t : i32
  } -> tensor<12xi32>
  return %r : tensor<12xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %op tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// split_index: Upstream leaves `linalg.index 0`, which now counts the four runs.
// CHECK-LABEL: @split_index
// CHECK: linalg.index 1
func.func @split_index(%a: tensor<12xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<12xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %made:4 = transform.structured.split_reduction %op {split_factor = 4}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// split_by_scaling: Upstream builds maps that do not fit the op, which fails to verify.
// CHECK-LABEL: @split_by_scaling
// CHECK: tensor.empty() : tensor<3x4xi1>
func.func @split_by_scaling(%a: tensor<12xi32>, %b: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<12xi32>) outs(%b : tensor<i32>) {
  ^bb0(%x: i32, %o: i32):
    %k = linalg.index 0 : index
    %w = arith.index_cast %k : index to i32
    %p = arith.muli %x, %w : i32
    %t = arith.addi %p, %o : i32
    linalg.yield %t : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %made:4 = transform.structured.split_reduction %op {split_factor = 4, use_scaling_algorithm}
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// silenceable_refusal: The factor does not divide the size. Upstream ends the schedule, where pyopt lets the sequence
// suppress the failure.
// CHECK-LABEL: @silenceable_refusal
// CHECK: linalg.dot
!v = tensor<4xf32>
func.func @silenceable_refusal(%x: !v, %sum: tensor<f32>) -> tensor<f32> {
  %r = linalg.dot ins(%x, %x : !v, !v) outs(%sum : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.dot"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.sequence %op : !transform.any_op failures(suppress) {
    ^bb0(%dot: !transform.any_op):
      %made:4 = transform.structured.split_reduction %dot {split_factor = 3}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    }
    transform.yield
  }
}

// -----

// split_size_conflict: The copy cannot run, and upstream slices five elements from a tensor of four.
func.func @split_size_conflict(%a: tensor<5xf32>, %b: tensor<4xf32>, %runs: i1) -> tensor<4xf32> {
  %x = tensor.cast %a : tensor<5xf32> to tensor<?xf32>
  %r = scf.if %runs -> tensor<4xf32> {
    // expected-note @below {{the sizes of its operands contradict each other}}
    %copy = linalg.copy ins(%x : tensor<?xf32>) outs(%b : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %copy : tensor<4xf32>
  } else {
    scf.yield %b : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.copy"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to apply}}
    %parts = transform.structured.split %op after 2 {dimension = 0} : !transform.any_op
    transform.yield
  }
}

// -----

// split_at_zero: Upstream crashes. An empty first part would read `i + 1` from one element, and fail to verify.
// CHECK-LABEL: @split_at_zero
// CHECK-NEXT: linalg.generic {{.*}} ins(%{{.*}} : tensor<5xi32>) outs(%{{.*}} : tensor<4xi32>)
func.func @split_at_zero(%a: tensor<5xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<5xi32>) outs(%b : tensor<4xi32>) {
  ^bb0(%x: i32, %o: i32):
    linalg.yield %x : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after 0 {dimension = 0} : !transform.any_op
    transform.yield
  }
}

// -----

// two_sizes_of_nothing: Upstream divides by the number of tiles, which is 0 for an empty tensor.
// CHECK-LABEL: @two_sizes_of_nothing
// CHECK: arith.cmpi ne
// CHECK: scf.if
// CHECK: cf.assert
!d = tensor<?xi32>
func.func @two_sizes_of_nothing(%a: !d) -> !d {
  %r = linalg.add ins(%a, %a : !d, !d) outs(%a : !d) -> !d
  return %r : !d
}
func.func @nothing() -> index {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%c0) : !d
  %r = call @two_sizes_of_nothing(%empty) : (!d) -> !d
  %size = tensor.dim %r, %c0 : !d
  return %size : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    %low, %high, %point = transform.structured.multitile_sizes %op {dimension = 0, target_size = 3}
      : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after %point {dimension = 0} : !transform.any_op, !transform.any_op
    %first, %second = transform.split_handle %parts : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %a:2 = transform.structured.tile_using_for %first tile_sizes [%low]
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %b:2 = transform.structured.tile_using_for %second tile_sizes [%high]
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// hoisted_tile: Upstream takes the slice before the inner loop, which runs only if the slice is in bounds.
// CHECK-LABEL: @hoisted_tile
// CHECK: scf.for
// CHECK-NOT: tensor.extract_slice
// CHECK: scf.for
// CHECK: tensor.extract_slice
!v = tensor<2xi32>
func.func @hoisted_tile(%a: tensor<5xi32>, %b: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %rows = scf.for %i = %c0 to %c5 step %c1 iter_args(%outer = %b) -> !v {
    %left = affine.apply affine_map<(i) -> (4 - i)>(%i)
    %steps = scf.for %j = %c0 to %left step %c1 iter_args(%inner = %outer) -> !v {
      %pair = tensor.extract_slice %a[%i] [2] [1] : tensor<5xi32> to !v
      %sum = linalg.add ins(%pair, %inner : !v, !v) outs(%inner : !v) -> !v
      scf.yield %sum : !v
    }
    scf.yield %steps : !v
  }
  return %rows : !v
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %fused = transform.apply_registered_pass "test-linalg-greedy-fusion" to %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// extremum_of_small_floats: The type has no infinity, so upstream's partial maxima start from NaN.
// CHECK-LABEL: @extremum_of_small_floats
// CHECK: arith.constant -4.480000e+02 : f8E4M3FN
!f = f8E4M3FN
func.func @extremum_of_small_floats(%t: tensor<6x!f>, %top: tensor<!f>) -> tensor<!f> {
  %r = linalg.reduce { arith.maximumf } ins(%t : tensor<6x!f>) outs(%top : tensor<!f>) dimensions = [0]
  return %r : tensor<!f>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
    %r:4 = transform.structured.split_reduction %op {split_factor = 2}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
