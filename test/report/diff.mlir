// RUN: pyopt %s --cse --cse --linalg-hoist-invariants --mlir-print-ir-diff -o /dev/null 2>&1 \
// RUN:   | grep -v '^[ @]' | FileCheck %s --match-full-lines
// RUN: pyopt %s --pass-pipeline='builtin.module(func.func(cse))' --mlir-print-ir-diff -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NESTED

// Removing the first op would renumber every later value, and the map that only it uses every later map.
// CHECK:      // -----// IR Diff CSE (cse) //----- //
// CHECK-NEXT: -    %0 = affine.apply #map(%i)
// CHECK-NEXT: // -----// IR Diff CSE (cse): no change //----- //

// A hoisted value gives up its name, so the other bodies that use that name do not change.
// CHECK-NEXT: // -----// IR Diff {{.*}} (linalg-hoist-invariants) //----- //
// CHECK-NEXT: +    %[[NEW:.+]] = math.exp %s : f32
// CHECK-NEXT: -      %3 = math.exp %s : f32
// CHECK-NEXT: -      %4 = arith.addf %a, %3 : f32
// CHECK-NEXT: +      %4 = arith.addf %a, %[[NEW]] : f32
// CHECK-NOT:  {{.}}

// NESTED: IR Diff CSE (cse) on @f //
#id = affine_map<(i) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
!v = tensor<4xf32>
func.func @f(%x: !v, %s: f32, %i: index) -> !v {
  %0 = affine.apply affine_map<(i) -> (i + 1)>(%i)
  %1 = linalg.generic #unary ins(%x : !v) outs(%x : !v) {
  ^bb0(%a: f32, %_: f32):
    %3 = math.exp %s : f32
    %4 = arith.addf %a, %3 : f32
    linalg.yield %4 : f32
  } -> !v
  %2 = linalg.generic #unary ins(%1 : !v) outs(%x : !v) {
  ^bb0(%a: f32, %_: f32):
    %3 = math.sin %a : f32
    linalg.yield %3 : f32
  } -> !v
  return %2 : !v
}
