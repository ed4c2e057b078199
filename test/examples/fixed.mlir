// RUN: pyopt %s --load-dialect-plugin=%S/../../examples/plugins/fixed.py --canonicalize --verify-semantics \
// RUN:   --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @round_trip
//  CHECK-NEXT:   %[[Q:.+]] = fixed.quantize #fixed.rounding<"down">, %arg0 : f64 to !fixed.number<4>
//  CHECK-NEXT:   %[[V:.+]] = fixed.value %[[Q]] : !fixed.number<4>
//  CHECK-NEXT:   return %[[V]]
func.func @round_trip(%x: f64) -> f64 {
  %q = fixed.quantize #fixed.rounding<"down">, %x : f64 to !fixed.number<4>
  %v = fixed.value %q : !fixed.number<4>
  %again = fixed.quantize #fixed.rounding<"nearest">, %v : f64 to !fixed.number<4>
  %w = fixed.value %again : !fixed.number<4>
  return %w : f64
}

// CHECK-LABEL: func.func @fewer_bits
//       CHECK:   fixed.quantize {{.*}} to !fixed.number<1>
func.func @fewer_bits(%q: !fixed.number<4>) -> !fixed.number<1> {
  %v = fixed.value %q : !fixed.number<4>
  %coarse = fixed.quantize #fixed.rounding<"nearest">, %v : f64 to !fixed.number<1>
  return %coarse : !fixed.number<1>
}

// -----

func.func @unknown_mode(%x: f64) {
  // expected-error @+1 {{expected one of: nearest, down}}
  %q = fixed.quantize #fixed.rounding<"up">, %x : f64 to !fixed.number<4>
  return
}
