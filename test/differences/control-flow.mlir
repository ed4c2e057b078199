// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --canonicalize=region-simplify=aggressive | FileCheck %s --check-prefixes=CHECK,CANONICALIZE
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --cse | FileCheck %s --check-prefixes=CHECK,CSE
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --inline | FileCheck %s --check-prefixes=CHECK,INLINE
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --loop-invariant-code-motion | FileCheck %s --check-prefixes=CHECK,LICM
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --sccp --mlir-print-local-scope | FileCheck %s --check-prefixes=CHECK,SCCP
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --remove-dead-values | FileCheck %s --check-prefixes=CHECK,DEAD
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --scf-for-loop-canonicalization | FileCheck %s --check-prefixes=CHECK,LOOPS
// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --test-linalg-greedy-fusion | FileCheck %s --check-prefixes=CHECK,GREEDY

// trip_count: The distance between the bounds overflows `i8`, and upstream removes a loop that runs four times.
// CHECK-LABEL: @trip_count
// CANONICALIZE: scf.for
func.func @trip_count(%cell: memref<i8>) {
  %low = arith.constant -100 : i8
  %high = arith.constant 100 : i8
  %step = arith.constant 50 : i8
  scf.for %i = %low to %high step %step : i8 {
    memref.store %i, %cell[] : memref<i8>
  }
  return
}

// -----

// carried_cast: Upstream carries `tensor<4xf32>` around the loop, though each iteration doubles the size.
// CHECK-LABEL: @carried_cast
// CANONICALIZE: -> (tensor<?xf32>)
func.func @carried_cast(%t: tensor<4xf32>, %n: index) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %erased = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %0 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %erased) -> tensor<?xf32> {
    %longer = tensor.concat dim(0) %a, %a : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %longer : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

// -----

// while_ends_in_if: Upstream moves the `then` branch into the loop's body, and gives the second copy of its result the
// `else` value.
// CHECK-LABEL: @while_ends_in_if
// CANONICALIZE: %[[NEXT:.+]] = arith.addi
// CANONICALIZE-NEXT: memref.store %[[NEXT]]
func.func @while_ends_in_if(%start: i4, %m: memref<i4>) -> i4 {
  %one = arith.constant 1 : i4
  %0:2 = scf.while (%i = %start) : (i4) -> (i4, i4) {
    %more = arith.cmpi slt, %i, %one : i4
    %1 = scf.if %more -> i4 {
      %next = arith.addi %i, %one : i4
      scf.yield %next : i4
    } else {
      scf.yield %start : i4
    }
    scf.condition(%more) %1, %1 : i4, i4
  } do {
  ^bb0(%a: i4, %b: i4):
    memref.store %b, %m[] : memref<i4>
    scf.yield %a : i4
  }
  return %0#0 : i4
}

// -----

// forall_destinations: Upstream pairs the insertions with the outputs by position, so each goes into the other's.
// CHECK-LABEL: @forall_destinations
// CANONICALIZE-DAG: tensor.insert_slice %arg0 into %arg2[0]
// CANONICALIZE-DAG: tensor.insert_slice %arg0 into %arg1[1]
// CANONICALIZE: return %inserted_slice_0, %inserted_slice :
!v = tensor<4xf32>
func.func @forall_destinations(%s: tensor<1xf32>, %t: !v, %u: !v) -> (!v, !v) {
  %r:2 = scf.forall (%i) in (1) shared_outs(%a = %t, %b = %u) -> (!v, !v) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %b[0] [1] [1] : tensor<1xf32> into !v
      tensor.parallel_insert_slice %s into %a[1] [1] [1] : tensor<1xf32> into !v
    }
  }
  return %r#0, %r#1 : !v, !v
}

// -----

// unreachable_region: Upstream takes `ub.unreachable` for a yield, and builds invalid IR.
// CHECK-LABEL: @unreachable_region
// CANONICALIZE-NEXT: ub.unreachable
func.func @unreachable_region() -> i32 {
  %r = scf.execute_region -> i32 {
    ub.unreachable
  }
  return %r : i32
}

// -----

// unknown_branch: Upstream drops the block's unused argument, though the branch may pass it.
// CHECK-LABEL: @unknown_branch
// CANONICALIZE: ^bb1(%{{.*}}: i32):
func.func @unknown_branch(%x: i32) {
  "other.jump"(%x)[^next] : (i32) -> ()
^next(%unused: i32):
  return
}

// -----

// nested_index: Upstream merges the inner op's `linalg.index` with the outer op's, though they count different loops.
// CHECK-LABEL: @nested_index
// CSE: %[[OUTER:.*]] = linalg.index 0
// CSE: %[[INNER:.*]] = linalg.index 0
// CSE-NEXT: arith.subi %[[INNER]], %[[OUTER]]
#i = affine_map<(i) -> (i)>
#all = {indexing_maps = [#i], iterator_types = ["parallel"]}
func.func @nested_index(%t: tensor<5xindex>) -> tensor<5xindex> {
  %r = linalg.generic #all outs(%t : tensor<5xindex>) {
  ^bb0(%a: index):
    %i = linalg.index 0 : index
    %s = linalg.generic #all outs(%t : tensor<5xindex>) {
    ^bb0(%b: index):
      %j = linalg.index 0 : index
      %d = arith.subi %j, %i : index
      linalg.yield %d : index
    } -> tensor<5xindex>
    %again = linalg.index 0 : index
    %x = tensor.extract %s[%again] : tensor<5xindex>
    linalg.yield %x : index
  } -> tensor<5xindex>
  return %r : tensor<5xindex>
}

// -----

// inline_unreachable: Upstream crashes.
// CHECK-LABEL: @inline_unreachable
// INLINE-NEXT: ub.unreachable
func.func private @stop() -> i32 {
  ub.unreachable
}
func.func @inline_unreachable() -> i32 {
  %0 = call @stop() : () -> i32
  return %0 : i32
}

// -----

// inline_alloca: Upstream inlines the `alloca` into the loop, where the stack grows with each turn.
// CHECK-LABEL: @inline_alloca
// INLINE: call @on_stack
func.func private @use(memref<i8>)
func.func private @on_stack() {
  %cell = memref.alloca() : memref<i8>
  call @use(%cell) : (memref<i8>) -> ()
  return
}
func.func @inline_alloca(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    func.call @on_stack() : () -> ()
  }
  return
}

// -----

// inline_symbol: Upstream inlines the callee, so that an induction variable stands for a symbol. Only a later
// canonicalisation makes that valid.
// CHECK-LABEL: @inline_symbol
// INLINE: call @load_at_symbol
func.func private @load_at_symbol(%m: memref<?xf32>, %i: index) -> f32 {
  %x = affine.load %m[symbol(%i)] : memref<?xf32>
  return %x : f32
}
func.func @inline_symbol(%from: memref<?xf32>, %to: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %x = func.call @load_at_symbol(%from, %i) : (memref<?xf32>, index) -> f32
    affine.store %x, %to[%i] : memref<?xf32>
  }
  return
}

// -----

// hoisted_trap: Upstream hoists the remainder, which divides by 0 just when the loop does not run.
// CHECK-LABEL: @hoisted_trap
// LICM: scf.for
// LICM-NEXT: arith.remui
func.func @hoisted_trap(%x: index, %n: index, %cell: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %rest = arith.remui %x, %n : index
    memref.store %rest, %cell[] : memref<index>
  }
  return
}

// -----

// guessed_fold: The position is 0 only at first. Upstream folds the op in place on that guess, and keeps the change.
// CHECK-LABEL: @guessed_fold
// SCCP: vector.extract %{{.*}}[%arg1]
func.func @guessed_fold() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %table = arith.constant dense<[5, 7]> : vector<2xi32>
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%at = %c0, %sum = %zero) -> (index, i32) {
    %x = vector.extract %table[%at] : i32 from vector<2xi32>
    %next = arith.addi %at, %c1 : index
    %total = arith.addi %sum, %x : i32
    scf.yield %next, %total : index, i32
  }
  return %r#1 : i32
}

// -----

// dead_public_argument: Upstream erases the value for an argument that the callee ignores, though a public function
// keeps its signature.
// CHECK-LABEL: @dead_public_argument
// DEAD-NEXT: %[[N:.*]] = arith.negf
// DEAD-NEXT: call @public(%arg0, %[[N]])
func.func @public(%x: f32, %unused: f32) -> f32 {
  return %x : f32
}
func.func @dead_public_argument(%x: f32) -> f32 {
  %n = arith.negf %x : f32
  %r = call @public(%x, %n) : (f32, f32) -> f32
  return %r : f32
}

// -----

// leftover_poison: Upstream leaves two unused `ub.poison` ops in each branch, and pyopt one. The programs are otherwise
// the same.
// CHECK-LABEL: @leftover_poison
// DEAD: memref.store
// DEAD-NEXT: ub.poison
// DEAD-NEXT: } else {
func.func @leftover_poison(%p: i1, %x: i32, %y: i32, %cell: memref<i32>) {
  %r:2 = scf.if %p -> (i32, i32) {
    memref.store %x, %cell[] : memref<i32>
    scf.yield %y, %x : i32, i32
  } else {
    scf.yield %x, %x : i32, i32
  }
  %same = arith.cmpi eq, %r#0, %r#0 : i32
  %unused = scf.if %same -> i32 {
    %old = memref.load %cell[] : memref<i32>
    scf.yield %r#0 : i32
  } else {
    scf.yield %x : i32
  }
  return
}

// -----

// dead_block_argument: Nothing needs %a or %b, and upstream keeps an argument for one of them.
// CHECK-LABEL: @dead_block_argument
// DEAD: ^bb1(%{{[0-9]+}}: i32):
func.func @dead_block_argument(%x: i32, %y: i32, %n: i32) {
  cf.br ^loop(%x, %y, %n : i32, i32, i32)
^loop(%i: i32, %a: i32, %b: i32):
  %next = arith.addi %i, %x : i32
  %more = arith.cmpi slt, %next, %n : i32
  cf.cond_br %more, ^loop(%next, %x, %b : i32, i32, i32), ^done
^done:
  return
}

// -----

// bounds_of_idle_loop: The loop never runs, so any bound holds in it, and upstream simplifies the minimum. No value
// depends on it.
// CHECK-LABEL: @bounds_of_idle_loop
// LOOPS: affine.min
func.func @bounds_of_idle_loop(%cell: memref<index>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c4 to %c0 step %c4 {
    %size = affine.min affine_map<(i) -> (2, 8 - i)>(%i)
    memref.store %size, %cell[] : memref<index>
  }
  return
}

// -----

// bounds_of_unsigned_loop: Upstream takes the counter to be at least 0, though read as signed it may be negative.
// CHECK-LABEL: @bounds_of_unsigned_loop
// LOOPS: affine.max
func.func private @use(index)
func.func @bounds_of_unsigned_loop(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for unsigned %i = %c0 to %n step %c1 {
    %clamped = affine.max affine_map<(i) -> (0, i)>(%i)
    func.call @use(%clamped) : (index) -> ()
  }
  return
}

// -----

// greedy_fusion_hoists: Upstream hoists the read out of a loop that does not run if the tensor is empty.
// CHECK-LABEL: @greedy_fusion_hoists
// GREEDY: scf.for
// GREEDY-NEXT: tensor.extract
!d = tensor<?xf32>
func.func @greedy_fusion_hoists(%t: !d, %cell: memref<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : !d
  scf.for %i = %c0 to %n step %c1 {
    %first = tensor.extract %t[%c0] : !d
    memref.store %first, %cell[] : memref<f32>
  }
  return
}

// -----

// hoisted_pack: Upstream takes a pack with a padding value to be safe, though its destination may be too small.
// CHECK-LABEL: @hoisted_pack
// LICM: scf.for
// LICM-NEXT: linalg.pack
func.func @hoisted_pack(%a: tensor<8xf32>, %tiles: tensor<?x2xf32>, %x: f32, %turns: index) -> tensor<?x2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%last = %tiles) -> tensor<?x2xf32> {
    %packed = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %tiles
      : tensor<8xf32> -> tensor<?x2xf32>
    scf.yield %packed : tensor<?x2xf32>
  }
  return %r : tensor<?x2xf32>
}

// -----

// greedy_fusion_slice: Upstream hoists the slice out of a loop that may not run, though the tensor may be too short.
// CHECK-LABEL: @greedy_fusion_slice
// GREEDY: scf.for
// GREEDY-NEXT: tensor.extract_slice
func.func @greedy_fusion_slice(%t: tensor<?xf32>, %start: tensor<2xf32>, %turns: index) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %turns step %c1 iter_args(%sum = %start) -> tensor<2xf32> {
    %pair = tensor.extract_slice %t[0] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %more = linalg.add ins(%sum, %pair : tensor<2xf32>, tensor<2xf32>) outs(%sum : tensor<2xf32>) -> tensor<2xf32>
    scf.yield %more : tensor<2xf32>
  }
  return %r : tensor<2xf32>
}

// -----

// analysed_metadata: Upstream's analysis runs a fold that edits the function, and so returns a constant.
// CHECK-LABEL: @analysed_metadata
// SCCP: return %sizes
func.func @analysed_metadata(%m: memref<5xf32>) -> index {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m
      : memref<5xf32> -> memref<f32>, index, index, index
  return %size : index
}

// -----

// tidied_further: Upstream goes on to turn the select into an xori.
// CHECK-LABEL: @tidied_further
// DEAD: arith.select
func.func @tidied_further(%c: i1) -> i1 {
  %true = arith.constant true
  %false = arith.constant false
  %r = scf.if %c -> i1 {
    "some.effect"() : () -> ()
    scf.yield %false : i1
  } else {
    scf.yield %true : i1
  }
  return %r : i1
}
