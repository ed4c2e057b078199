// RUN: pyopt %s --optimize --verify-semantics | FileCheck %s --check-prefixes=ALL,ANY
// RUN: pyopt %s --optimize="target=cpu reassociate" --verify-semantics | FileCheck %s --check-prefixes=ALL,CPU

#nk = affine_map<(n, k) -> (n, k)>
#n = affine_map<(n, k) -> (n)>
#dequantise = {indexing_maps = [#nk, #n, #nk], iterator_types = ["parallel", "parallel"]}

// One row reads each weight once, so the dequantisation fuses. The weights stay bytes.
// ALL-LABEL: func @one_row
//       ANY:   "reduction"]} ins({{.*}} : tensor<2xf32>, tensor<32x2xi8>, tensor<32xf32>)
//       CPU:   "reduction"]} ins({{.*}} : tensor<2xf32>, tensor<2x2x16xi8>)
//       ALL:     arith.sitofp
//  ALL-NEXT:     arith.mulf
//  ANY-NEXT:     arith.mulf
//  ALL-NEXT:     arith.addf
//       CPU:   ins({{.*}} : tensor<2x16xf32>, tensor<2x16xf32>)
func.func @one_row(%x: tensor<1x2xf32>) -> tensor<1x32xf32> {
  %q = arith.constant dense<"0x000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F303132333435363738393A3B3C3D3E3F"> : tensor<32x2xi8>
  %s = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0]> : tensor<32xf32>
  %e = tensor.empty() : tensor<32x2xf32>
  %w = linalg.generic #dequantise ins(%q, %s : tensor<32x2xi8>, tensor<32xf32>) outs(%e : tensor<32x2xf32>) {
  ^bb0(%byte: i8, %scale: f32, %out: f32):
    %wide = arith.sitofp %byte : i8 to f32
    %scaled = arith.mulf %wide, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<32x2xf32>
  %turned = tensor.empty() : tensor<2x32xf32>
  %t = linalg.transpose ins(%w : tensor<32x2xf32>) outs(%turned : tensor<2x32xf32>) permutation = [1, 0]
  %zeros = arith.constant dense<0.0> : tensor<1x32xf32>
  %y = linalg.matmul ins(%x, %t : tensor<1x2xf32>, tensor<2x32xf32>) outs(%zeros : tensor<1x32xf32>) -> tensor<1x32xf32>
  return %y : tensor<1x32xf32>
}

// For a CPU, a few rows are worth the repetition.
// ALL-LABEL: func @three_rows
//       ANY:   linalg.matmul indexing_maps
//       CPU:   "reduction"]} ins({{.*}} : tensor<3x2xf32>, tensor<2x2x16xi8>)
func.func @three_rows(%x: tensor<3x2xf32>) -> tensor<3x32xf32> {
  %q = arith.constant dense<"0x000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F303132333435363738393A3B3C3D3E3F"> : tensor<32x2xi8>
  %s = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0]> : tensor<32xf32>
  %e = tensor.empty() : tensor<32x2xf32>
  %w = linalg.generic #dequantise ins(%q, %s : tensor<32x2xi8>, tensor<32xf32>) outs(%e : tensor<32x2xf32>) {
  ^bb0(%byte: i8, %scale: f32, %out: f32):
    %wide = arith.sitofp %byte : i8 to f32
    %scaled = arith.mulf %wide, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<32x2xf32>
  %turned = tensor.empty() : tensor<2x32xf32>
  %t = linalg.transpose ins(%w : tensor<32x2xf32>) outs(%turned : tensor<2x32xf32>) permutation = [1, 0]
  %zeros = arith.constant dense<0.0> : tensor<3x32xf32>
  %y = linalg.matmul ins(%x, %t : tensor<3x2xf32>, tensor<2x32xf32>) outs(%zeros : tensor<3x32xf32>) -> tensor<3x32xf32>
  return %y : tensor<3x32xf32>
}

// Nine rows would dequantise nine times. The transpose goes into the matmul's maps.
// ALL-LABEL: func @nine_rows
//       ANY:   ins({{.*}} : tensor<32x2xi8>, tensor<32xf32>) outs({{.*}} : tensor<32x2xf32>)
//       ANY:   linalg.matmul indexing_maps
//       CPU:   ins({{.*}} : tensor<2x2x16xi8>, tensor<2x16xf32>) outs({{.*}} : tensor<2x2x16xf32>)
//       CPU:   linalg.unpack {{.*}} : tensor<2x9x16xf32> -> tensor<9x32xf32>
func.func @nine_rows(%x: tensor<9x2xf32>) -> tensor<9x32xf32> {
  %q = arith.constant dense<"0x000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F202122232425262728292A2B2C2D2E2F303132333435363738393A3B3C3D3E3F"> : tensor<32x2xi8>
  %s = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 1.0, 2.0, 3.0, 4.0]> : tensor<32xf32>
  %e = tensor.empty() : tensor<32x2xf32>
  %w = linalg.generic #dequantise ins(%q, %s : tensor<32x2xi8>, tensor<32xf32>) outs(%e : tensor<32x2xf32>) {
  ^bb0(%byte: i8, %scale: f32, %out: f32):
    %wide = arith.sitofp %byte : i8 to f32
    %scaled = arith.mulf %wide, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<32x2xf32>
  %turned = tensor.empty() : tensor<2x32xf32>
  %t = linalg.transpose ins(%w : tensor<32x2xf32>) outs(%turned : tensor<2x32xf32>) permutation = [1, 0]
  %zeros = arith.constant dense<0.0> : tensor<9x32xf32>
  %y = linalg.matmul ins(%x, %t : tensor<9x2xf32>, tensor<2x32xf32>) outs(%zeros : tensor<9x32xf32>) -> tensor<9x32xf32>
  return %y : tensor<9x32xf32>
}

// ALL-LABEL: func @odd_columns
//       ALL:   linalg.matmul indexing_maps
func.func @odd_columns(%x: tensor<9x2xf32>) -> tensor<9x5xf32> {
  %q = arith.constant dense<"0x00010203040506070809"> : tensor<5x2xi8>
  %s = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0]> : tensor<5xf32>
  %e = tensor.empty() : tensor<5x2xf32>
  %w = linalg.generic #dequantise ins(%q, %s : tensor<5x2xi8>, tensor<5xf32>) outs(%e : tensor<5x2xf32>) {
  ^bb0(%byte: i8, %scale: f32, %out: f32):
    %wide = arith.sitofp %byte : i8 to f32
    %scaled = arith.mulf %wide, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<5x2xf32>
  %turned = tensor.empty() : tensor<2x5xf32>
  %t = linalg.transpose ins(%w : tensor<5x2xf32>) outs(%turned : tensor<2x5xf32>) permutation = [1, 0]
  %zeros = arith.constant dense<0.0> : tensor<9x5xf32>
  %y = linalg.matmul ins(%x, %t : tensor<9x2xf32>, tensor<2x5xf32>) outs(%zeros : tensor<9x5xf32>) -> tensor<9x5xf32>
  return %y : tensor<9x5xf32>
}

// ALL-LABEL: func @weights_as_arguments
//       ALL:   linalg.matmul indexing_maps
func.func @weights_as_arguments(%x: tensor<9x2xf32>, %q: tensor<32x2xi8>, %s: tensor<32xf32>) -> tensor<9x32xf32> {
  %e = tensor.empty() : tensor<32x2xf32>
  %w = linalg.generic #dequantise ins(%q, %s : tensor<32x2xi8>, tensor<32xf32>) outs(%e : tensor<32x2xf32>) {
  ^bb0(%byte: i8, %scale: f32, %out: f32):
    %wide = arith.sitofp %byte : i8 to f32
    %scaled = arith.mulf %wide, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<32x2xf32>
  %turned = tensor.empty() : tensor<2x32xf32>
  %t = linalg.transpose ins(%w : tensor<32x2xf32>) outs(%turned : tensor<2x32xf32>) permutation = [1, 0]
  %zeros = arith.constant dense<0.0> : tensor<9x32xf32>
  %y = linalg.matmul ins(%x, %t : tensor<9x2xf32>, tensor<2x32xf32>) outs(%zeros : tensor<9x32xf32>) -> tensor<9x32xf32>
  return %y : tensor<9x32xf32>
}

// ALL-LABEL: func @one_row_keeps_its_name
//       ALL:   linalg.matmul {{.*}} : tensor<1x4xf32>, tensor<4x3xf32>)
func.func @one_row_keeps_its_name(%x: tensor<1x4xf32>, %w: tensor<4x3xf32>, %start: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %y = linalg.matmul ins(%x, %w : tensor<1x4xf32>, tensor<4x3xf32>) outs(%start : tensor<1x3xf32>) -> tensor<1x3xf32>
  return %y : tensor<1x3xf32>
}

// ALL-LABEL: func @heads_stay_together
//       ALL:   linalg.transpose
//       ALL:   linalg.batch_matmul ins
//       ALL:   linalg.transpose
func.func @heads_stay_together(%p: tensor<2x3x4xf32>, %v: tensor<4x2x5xf32>) -> tensor<3x2x5xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x4x5xf32>
  %heads = linalg.transpose ins(%v : tensor<4x2x5xf32>) outs(%e : tensor<2x4x5xf32>) permutation = [1, 0, 2]
  %f = tensor.empty() : tensor<2x3x5xf32>
  %start = linalg.fill ins(%zero : f32) outs(%f : tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  %y = linalg.batch_matmul ins(%p, %heads : tensor<2x3x4xf32>, tensor<2x4x5xf32>) outs(%start : tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
  %g = tensor.empty() : tensor<3x2x5xf32>
  %r = linalg.transpose ins(%y : tensor<2x3x5xf32>) outs(%g : tensor<3x2x5xf32>) permutation = [1, 0, 2]
  return %r : tensor<3x2x5xf32>
}

// ALL-LABEL: func @half_precision_stays_in_the_kernel
//       ALL:   linalg.generic
//       ALL:     math.sqrt
func.func @half_precision_stays_in_the_kernel(%x: tensor<4xf16>, %d: f16) -> tensor<4xf16> {
  %y = linalg.map ins(%x : tensor<4xf16>) outs(%x : tensor<4xf16>) (%a: f16, %out: f16) {
    %root = math.sqrt %d : f16
    %scaled = arith.mulf %a, %root : f16
    linalg.yield %scaled : f16
  }
  return %y : tensor<4xf16>
}
