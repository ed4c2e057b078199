// RUN: pyopt %s --iree-global-opt-raise-special-ops --linalg-collapse-dimensions --explain -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

#both = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
!m = tensor<2x3xf32>
func.func @f(%s: f32, %x: !m, %t: tensor<3x2xf32>) -> (!m, !m, !m) {
  // CHECK: :9:11: remark: raised: %fill (linalg.generic): replaced a generic that yields one scalar
  %fill = linalg.generic {indexing_maps = [#both], iterator_types = ["parallel", "parallel"]} outs(%x : !m) {
  ^bb0(%_: f32):
    linalg.yield %s : f32
  } -> !m
  // CHECK-NEXT: :14:12: remark: collapsed: %plain (linalg.generic, from model.py:7:3): d0, d1
  %plain = linalg.generic {indexing_maps = [#both, #both], iterator_types = ["parallel", "parallel"]}
      ins(%x : !m) outs(%x : !m) {
  ^bb0(%a: f32, %_: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m loc("model.py":7:3)
  // CHECK-NEXT: :21:13: remark: not collapsed: %turned (linalg.generic): d0, d1: {{.+}}
  %turned = linalg.generic {indexing_maps = [#swap, #both], iterator_types = ["parallel", "parallel"]}
      ins(%t : tensor<3x2xf32>) outs(%x : !m) {
  ^bb0(%a: f32, %_: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  return %fill, %plain, %turned : !m, !m, !m
}
// CHECK-NEXT: 3 remarks, by reason:
