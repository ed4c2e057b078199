// RUN: pyopt %s --split-input-file --view-op-graph 2>&1 | FileCheck %s --check-prefix=GRAPH
// RUN: not pyopt %s --split-input-file --pass-pipeline='builtin.module(func.fun(cse))' 2>&1 | FileCheck %s --check-prefix=ANCHOR
// RUN: pyopt %s --split-input-file --inline --mlir-print-ir-after-all 2>&1 | FileCheck %s --check-prefix=DUMPS
// RUN: pyopt %s --split-input-file --canonicalize --mlir-pass-statistics 2>&1 | FileCheck %s --check-prefix=COUNTS
// RUN: pyopt %s --split-input-file --canonicalize=disable-patterns=AddIAddConstant | FileCheck %s --check-prefix=FILTER
// RUN: not pyopt %s --split-input-file --linalg-morph-ops='named-to-generic generic-to-named' 2>&1 | FileCheck %s --check-prefix=MORPH

// graph_of_kernels: Upstream draws every op, which makes a model unreadable. pyopt draws no node for the scalar ops in
// a kernel.
// GRAPH: digraph
// GRAPH-NOT: label = {{.*}}arith.negf
// GRAPH: {{^}}}
#i = affine_map<(i) -> (i)>
#make = {indexing_maps = [#i], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @graph_of_kernels(%x: !v) -> !v {
  %r = linalg.generic #make outs(%x : !v) {
  ^bb0(%a: f32):
    %n = arith.negf %a : f32
    linalg.yield %n : f32
  } -> !v
  return %r : !v
}

// -----

// misspelt_anchor: Upstream runs nothing under `func.fun`, and says nothing.
// ANCHOR: error: {{.*}}func.fun
func.func @misspelt_anchor() {
  return
}

// -----

// dumps_inside_inline: Upstream also dumps after the canonicaliser that `--inline` runs inside itself.
// DUMPS-NOT: IR Dump After Canonicalizer
// DUMPS: IR Dump After Inliner
func.func @dumps_inside_inline() {
  return
}

// -----

// pattern_statistics: Upstream shows the counters that a pass declares, and `--canonicalize` has none.
// COUNTS: merge_constant_terms
func.func @pattern_statistics(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %a = arith.muli %x, %x : i32
  %b = arith.addi %a, %one : i32
  %r = arith.addi %b, %one : i32
  return %r : i32
}

// -----

// short_pattern_name: Upstream knows the pattern only as `(anonymous namespace)::AddIAddConstant`, and so still merges
// the sums.
// FILTER: @short_pattern_name
// FILTER-COUNT-2: arith.addi
func.func @short_pattern_name(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %a = arith.addi %x, %one : i32
  %r = arith.addi %a, %one : i32
  return %r : i32
}

// -----

// morph_both_ways: Upstream converts the op back and forth without end.
// MORPH: error: generic-to-named would undo
func.func @morph_both_ways(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
