// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s
// RUN: pyopt %s --split-input-file --verify-diagnostics --linalg-generalize-named-ops | FileCheck %s --check-prefix=BODY
// RUN: sed '/^.. -----/,$d' %s | pyopt --optimize="target=cpu reassociate" --verify-semantics | pyopt-run - | FileCheck %s --check-prefix=VALUE

// Three products, of which the first two share a scale: (1 * 2 * 1 + 2 * 2 * 200 + 3 * 0.5 * 3) * 10.
// CHECK: linalg.scaled_contract indexing_maps = [#map, #map1, #map2, #map3, #map4] {cast = #linalg.type_fn<cast_unsigned>} ins(
//       BODY: arith.scaling_extf %in, %in_{{[0-9]+}} : f8E5M2, f8E8M0FNU to f32
//  BODY-NEXT: arith.uitofp
// BODY-COUNT-2: arith.mulf
//  BODY-NEXT: arith.addf %out
// VALUE: [8065.
func.func @blocks() -> tensor<1xf32> {
  %a = arith.constant dense<[[1.0, 2.0, 3.0]]> : tensor<1x3xf8E5M2>
  %a_scale = arith.constant dense<[2.0, 0.5]> : tensor<2xf8E8M0FNU>
  %b = arith.constant dense<[1, 200, 3]> : tensor<3xi8>
  %b_scale = arith.constant 10.0 : f32
  %start = arith.constant dense<0.0> : tensor<1xf32>
  %r = linalg.scaled_contract indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k floordiv 2)>,
      affine_map<(m, k) -> (k)>, affine_map<(m, k) -> ()>, affine_map<(m, k) -> (m)>] {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %a_scale, %b, %b_scale : tensor<1x3xf8E5M2>, tensor<2xf8E8M0FNU>, tensor<3xi8>, f32) outs(%start : tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// -----

#k = affine_map<(k) -> (k)>
func.func @too_many_scales(%a: tensor<4xf32>, %s: tensor<3xf32>, %c: tensor<f32>) {
  // expected-error @+1 {{Invalid scale shape at dim 0, expected 2 but got 3}}
  %r = linalg.scaled_contract indexing_maps = [#k, affine_map<(k) -> (k floordiv 2)>, #k, #k, affine_map<(k) -> ()>]
      ins(%a, %s, %a, %a : tensor<4xf32>, tensor<3xf32>, tensor<4xf32>, tensor<4xf32>) outs(%c : tensor<f32>) -> tensor<f32>
  return
}

// -----

#k = affine_map<(k) -> (k)>
func.func @no_blocks(%a: tensor<4xf32>, %s: tensor<2xf32>, %c: tensor<f32>) {
  // expected-error @+1 {{only block scale with floordiv is supported for now}}
  %r = linalg.scaled_contract indexing_maps = [#k, affine_map<(k) -> (k mod 2)>, #k, #k, affine_map<(k) -> ()>]
      ins(%a, %s, %a, %a : tensor<4xf32>, tensor<2xf32>, tensor<4xf32>, tensor<4xf32>) outs(%c : tensor<f32>) -> tensor<f32>
  return
}

// -----

#k = affine_map<(k) -> (k)>
func.func @narrow_sum(%a: tensor<4xf32>, %c: tensor<f16>) {
  // expected-error @+1 {{expected input element type bitwidth to be no greater than output element type bitwidth}}
  %r = linalg.scaled_contract indexing_maps = [#k, #k, #k, #k, affine_map<(k) -> ()>]
      ins(%a, %a, %a, %a : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) outs(%c : tensor<f16>) -> tensor<f16>
  return
}
