// RUN: pyopt %s --linalg-fuse-elementwise --split-input-file --explain --verify-diagnostics -o /dev/null

// An edge keeps its place when its consumer is fused on, and a retry's answer replaces the first one.
#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @diamond(%x: !v, %e: !v) -> (!v, !v) {
  %kept = linalg.generic #unary ins(%x : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %0 = math.exp %a : f32
    linalg.yield %0 : f32
  } -> !v
  // expected-remark @+1 {{not fused: %kept (linalg.generic, line 8) -> %twice (linalg.generic): 2 uses}}
  %twice = linalg.generic #unary ins(%kept : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %0 = math.sin %a : f32
    linalg.yield %0 : f32
  } -> !v
  // expected-remark-re @+1 {{{{^}}fused: %twice {{.*}} -> %left (linalg.generic): elementwise producer}}
  %left = linalg.generic #unary ins(%twice : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %0 = math.cos %a : f32
    linalg.yield %0 : f32
  } -> !v
  // expected-remark-re @+2 {{{{^}}fused: %twice {{.*}} -> %join}}
  // expected-remark-re @+1 {{{{^}}fused: %left {{.*}} -> %join}}
  %join = linalg.generic {indexing_maps = [#id, #id, #id], iterator_types = ["parallel"]}
      ins(%twice, %left : !v, !v) outs(%e : !v) {
  ^bb0(%a: f32, %b: f32, %_: f32):
    %0 = arith.addf %a, %b : f32
    linalg.yield %0 : f32
  } -> !v
  return %join, %kept : !v, !v
}

// -----

// No pattern matches these edges.
#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @unmatched(%x: !v, %e: !v, %i: index) -> (!v, !v) {
  %named = linalg.exp ins(%x : !v) outs(%e : !v) -> !v
  // expected-remark @+1 {{producer is a named op; --linalg-generalize-named-ops}}
  %0 = linalg.generic #unary ins(%named : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %r = math.sin %a : f32
    linalg.yield %r : f32
  } -> !v
  // expected-remark @+1 {{consumer is a tensor.concat}}
  %joined = tensor.concat dim(0) %0, %x : (!v, !v) -> tensor<8xf32>
  %middle = tensor.extract_slice %joined[2] [4] [1] : tensor<8xf32> to !v
  // expected-remark @+1 {{producer is a tensor.concat}}
  %1 = linalg.generic #unary ins(%middle : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %r = math.cos %a : f32
    linalg.yield %r : f32
  } -> !v
  // expected-remark @+2 {{it is the consumer's outs, not an input}}
  // expected-remark @+1 {{the consumer reads it by a tensor.extract in its body}}
  %2 = linalg.generic #unary ins(%x : !v) outs(%1 : !v) {
  ^bb0(%a: f32, %sum: f32):
    %picked = tensor.extract %0[%i] : !v
    %r = math.fma %a, %picked, %sum : f32
    linalg.yield %r : f32
  } -> !v
  return %2, %0 : !v, !v
}

// -----

// An edge runs from kernel to kernel, through views.
#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
#both = affine_map<(i, j) -> (i, j)>
#square = {indexing_maps = [#both, #both], iterator_types = ["parallel", "parallel"]}
!v = tensor<4xf32>
!m = tensor<2x2xf32>
func.func @views(%x: !v, %e: !v, %f: !m, %g: tensor<2xf32>) -> (!m, tensor<2xf32>) {
  %flat = linalg.generic #unary ins(%x : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %r = math.sin %a : f32
    linalg.yield %r : f32
  } -> !v
  %split = tensor.expand_shape %flat [[0, 1]] output_shape [2, 2] : !v into !m
  // expected-remark-re @+1 {{{{^}}fused: %flat {{.*}} -> %square (linalg.generic): elementwise producer}}
  %square = linalg.generic #square ins(%split : !m) outs(%f : !m) {
  ^bb0(%a: f32, %_: f32):
    %r = math.cos %a : f32
    linalg.yield %r : f32
  } -> !m
  %row = tensor.extract_slice %square[0, 0] [1, 2] [1, 1] : !m to tensor<2xf32>
  // expected-remark @+1 {{stops at a tensor.extract_slice}}
  %half = linalg.generic #unary ins(%row : tensor<2xf32>) outs(%g : tensor<2xf32>) {
  ^bb0(%a: f32, %_: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> tensor<2xf32>
  return %square, %half : !m, tensor<2xf32>
}

// -----

#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
#both = affine_map<(i, j) -> (i, j)>
#square = {indexing_maps = [#both, #both], iterator_types = ["parallel", "parallel"]}
!v = tensor<4xf32>
!m = tensor<2x2xf32>
func.func @reshapes(%x: !v, %y: !m, %e: !v, %f: !m) -> (!m, !v, !v) {
  %flat = linalg.generic #unary ins(%x : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %r = math.sin %a : f32
    linalg.yield %r : f32
  } -> !v
  %split = tensor.expand_shape %flat [[0, 1]] output_shape [2, 2] : !v into !m
  // expected-remark @+1 {{stops at a reshape: 2 uses}}
  %square = linalg.generic #square ins(%split : !m) outs(%f : !m) {
  ^bb0(%a: f32, %_: f32):
    %r = math.cos %a : f32
    linalg.yield %r : f32
  } -> !m
  // With no kernel beyond it, a reshape is itself an end of the edge.
  %merged = tensor.collapse_shape %y [[0, 1]] : !m into !v
  // expected-remark-re @+1 {{{{^}}fused: %merged (tensor.collapse_shape, {{.*}}: reshape, by expansion}}
  %other = linalg.generic #unary ins(%merged : !v) outs(%e : !v) {
  ^bb0(%a: f32, %_: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  return %square, %flat, %other : !m, !v, !v
}
