// RUN: pyopt %s --optimize --verify-semantics | FileCheck %s --check-prefixes=ALL,ANY
// RUN: pyopt %s --optimize="target=cpu reassociate" --verify-semantics | FileCheck %s --check-prefixes=ALL,CPU

#mn = affine_map<(m, n) -> (m, n)>
#m = affine_map<(m, n) -> (m)>

// A reduction writes only its totals. IREE would keep a whole row of the other result on the stack, or fail to.
// ALL-LABEL: func @centred_squares
//   ALL-NOT:   :2 = linalg.generic
//       ALL:   return
func.func @centred_squares(%x: tensor<2x4xf32>, %mean: tensor<2xf32>) -> (tensor<2x4xf32>, tensor<2xf32>) {
  %centred = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#mn, #m, #mn]
      ins(%x, %mean : tensor<2x4xf32>, tensor<2xf32>) outs(%x : tensor<2x4xf32>) -> tensor<2x4xf32>
  %total = linalg.reduce ins(%centred : tensor<2x4xf32>) outs(%mean : tensor<2xf32>) dimensions = [1] (%a: f32, %sum: f32) {
    %square = arith.mulf %a, %a : f32
    %next = arith.addf %sum, %square : f32
    linalg.yield %next : f32
  }
  return %centred, %total : tensor<2x4xf32>, tensor<2xf32>
}

// Only with reassociate does the weight skip its rounding to f16, and the scale leave the sum.
// ALL-LABEL: func @half_precision_scales
//       ANY:   arith.sitofp {{.*}} : i8 to f16
//       CPU:   linalg.matmul {{.*}} : tensor<1x4xf32>, tensor<3x4xi8>)
func.func @half_precision_scales(%x: tensor<4xf32>, %q: tensor<3x4xi8>, %start: tensor<3xf32>) -> tensor<3xf32> {
  %s = arith.constant dense<[0.5, 0.25, 2.0]> : tensor<3xf16>
  %y = linalg.generic {indexing_maps = [affine_map<(m, n) -> (n)>, #mn, #m, #m], iterator_types = ["parallel", "reduction"]}
      ins(%x, %q, %s : tensor<4xf32>, tensor<3x4xi8>, tensor<3xf16>) outs(%start : tensor<3xf32>) {
  ^bb0(%a: f32, %byte: i8, %scale: f16, %sum: f32):
    %half = arith.sitofp %byte : i8 to f16
    %scaled = arith.mulf %half, %scale : f16
    %weight = arith.extf %scaled : f16 to f32
    %product = arith.mulf %a, %weight : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// ALL-LABEL: func @packed_weights_stay_packed
//       ALL:   arith.andi
func.func @packed_weights_stay_packed() -> (tensor<40xi8>, tensor<40xi8>, tensor<100xi64>) {
  %q = arith.constant dense<"0x101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F3031323334353637"> : tensor<40xi8>
  %others = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99]> : tensor<100xi64>
  %mask = arith.constant dense<15> : tensor<40xi8>
  %e = tensor.empty() : tensor<40xi8>
  %low = linalg.map { arith.andi } ins(%q, %mask : tensor<40xi8>, tensor<40xi8>) outs(%e : tensor<40xi8>)
  return %q, %low, %others : tensor<40xi8>, tensor<40xi8>, tensor<100xi64>
}

// 257 columns take 17 panels, and the last 15 results are dropped.
// ALL-LABEL: func @ragged_vocabulary
//       CPU:   tensor<17x2x16xi8>
//       CPU:   tensor.extract_slice {{.*}} : tensor<272xf32> to tensor<257xf32>
func.func @ragged_vocabulary(%x: tensor<1x2xf32>, %start: tensor<1x257xf32>) -> tensor<1x257xf32> {
  %q = arith.constant dense<"0x00070E151C232A31383F464D545B626970777E858C939AA1A8AFB6BDC4CBD2D9E0E7EEF501080F161D242B323940474E555C636A71787F868D949BA2A9B0B7BEC5CCD3DAE1E8EFF6020910171E252C333A41484F565D646B727980878E959CA3AAB1B8BFC6CDD4DBE2E9F0F7030A11181F262D343B424950575E656C737A81888F969DA4ABB2B9C0C7CED5DCE3EAF1F8040B121920272E353C434A51585F666D747B828990979EA5ACB3BAC1C8CFD6DDE4EBF2F9050C131A21282F363D444B525960676E757C838A91989FA6ADB4BBC2C9D0D7DEE5ECF3FA060D141B222930373E454C535A61686F767D848B9299A0A7AEB5BCC3CAD1D8DFE6EDF400070E151C232A31383F464D545B626970777E858C939AA1A8AFB6BDC4CBD2D9E0E7EEF501080F161D242B323940474E555C636A71787F868D949BA2A9B0B7BEC5CCD3DAE1E8EFF6020910171E252C333A41484F565D646B727980878E959CA3AAB1B8BFC6CDD4DBE2E9F0F7030A11181F262D343B424950575E656C737A81888F969DA4ABB2B9C0C7CED5DCE3EAF1F8040B121920272E353C434A51585F666D747B828990979EA5ACB3BAC1C8CFD6DDE4EBF2F9050C131A21282F363D444B525960676E757C838A91989FA6ADB4BBC2C9D0D7DEE5ECF3FA060D141B222930373E454C535A61686F767D848B9299A0A7AEB5BCC3CAD1D8DFE6EDF400070E151C232A31383F464D"> : tensor<2x257xi8>
  %y = linalg.matmul ins(%x, %q : tensor<1x2xf32>, tensor<2x257xi8>) outs(%start : tensor<1x257xf32>) -> tensor<1x257xf32>
  return %y : tensor<1x257xf32>
}
