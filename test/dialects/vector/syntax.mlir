// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @arithmetic
func.func @arithmetic(%a: vector<2x3xf32>, %r: vector<3xf32>, %c: vector<2xf32>, %s: f32, %n: vector<[2]xi8>) {
  // CHECK: contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 {note} : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  %0 = vector.contract {note, iterator_types = ["parallel", "reduction"], indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]} %a, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  // CHECK: reduction <minimumf>, %arg1, %arg3 fastmath<nnan,ninf> : vector<3xf32> into f32
  %1 = vector.reduction #vector.kind<minimumf>, %r, %s fastmath<ninf, nnan> : vector<3xf32> into f32
  // CHECK: reduction <xor>, %arg4 : vector<[2]xi8> into i8
  %2 = vector.reduction <xor>, %n : vector<[2]xi8> into i8
  // CHECK: multi_reduction <mul>, %arg0, %arg2 [1] : vector<2x3xf32> to vector<2xf32>
  %3 = vector.multi_reduction <mul>, %a, %c [1] : vector<2x3xf32> to vector<2xf32>
  // CHECK: outerproduct %arg2, %arg1, %arg0 {kind = #vector.kind<add>} : vector<2xf32>, vector<3xf32>
  %4 = vector.outerproduct %c, %r, %a : vector<2xf32>, vector<3xf32>
  // CHECK: outerproduct %arg2, %arg3 : vector<2xf32>, f32
  %5 = vector.outerproduct %c, %s : vector<2xf32>, f32
  // CHECK: %dest, %accumulated_value = vector.scan <add>, %arg0, %arg1 {inclusive = false, reduction_dim = 0 : i64}
  %6:2 = vector.scan <add>, %a, %r {reduction_dim = 0, inclusive = false} : vector<2x3xf32>, vector<3xf32>
  // CHECK: fma %arg1, %arg1, %arg1 : vector<3xf32>
  %7 = vector.fma %r, %r, %r : vector<3xf32>
  return
}

// CHECK-LABEL: @lanes
func.func @lanes(%a: vector<2x6xf32>, %r: vector<6xf32>, %s: f32, %i: index, %w: vector<[12]xf32>) {
  // CHECK: extract %arg0[%arg3, -1] : f32 from vector<2x6xf32>
  %0 = vector.extract %a[%i, -1] : f32 from vector<2x6xf32>
  // CHECK: insert %arg1, %arg0 [1] : vector<6xf32> into vector<2x6xf32>
  %1 = vector.insert %r, %a[1] : vector<6xf32> into vector<2x6xf32>
  // CHECK: extract_strided_slice %arg0 {offsets = [1, 2], sizes = [1, 3], strides = [1, 1]} : vector<2x6xf32> to vector<1x3xf32>
  %2 = vector.extract_strided_slice %a {offsets = [1, 2], sizes = [1, 3], strides = [1, 1]} : vector<2x6xf32> to vector<1x3xf32>
  // CHECK: insert_strided_slice %arg1, %arg0 {offsets = [1, 0], strides = [1]} : vector<6xf32> into vector<2x6xf32>
  %3 = vector.insert_strided_slice %r, %a {offsets = [1, 0], strides = [1]} : vector<6xf32> into vector<2x6xf32>
  // CHECK: scalable.extract %arg4[6] : vector<6xf32> from vector<[12]xf32>
  %4 = vector.scalable.extract %w[6] : vector<6xf32> from vector<[12]xf32>
  // CHECK: scalable.insert %arg1, %arg4[0] : vector<6xf32> into vector<[12]xf32>
  %5 = vector.scalable.insert %r, %w[0] : vector<6xf32> into vector<[12]xf32>
  // CHECK: :6 = vector.to_elements %arg1 : vector<6xf32>
  %6:6 = vector.to_elements %r : vector<6xf32>
  // CHECK: from_elements %arg2, %arg2 : vector<2x1xf32>
  %7 = vector.from_elements %s, %s : vector<2x1xf32>
  // CHECK: broadcast %arg1 : vector<6xf32> to vector<[3]x6xf32>
  %8 = vector.broadcast %r : vector<6xf32> to vector<[3]x6xf32>
  // CHECK: shape_cast %arg0 : vector<2x6xf32> to vector<4x3xf32>
  %9 = vector.shape_cast %a : vector<2x6xf32> to vector<4x3xf32>
  // CHECK: bitcast %arg0 : vector<2x6xf32> to vector<2x3xi64>
  %10 = vector.bitcast %a : vector<2x6xf32> to vector<2x3xi64>
  // CHECK: transpose %arg0, [1, 0] : vector<2x6xf32> to vector<6x2xf32>
  %11 = vector.transpose %a, [1, 0] : vector<2x6xf32> to vector<6x2xf32>
  // CHECK: shuffle %arg0, %arg0 [3, -1, 0] : vector<2x6xf32>, vector<2x6xf32>
  %12 = vector.shuffle %a, %a[3, -1, 0] : vector<2x6xf32>, vector<2x6xf32>
  // CHECK: interleave %arg1, %arg1 : vector<6xf32> -> vector<12xf32>
  %13 = vector.interleave %r, %r : vector<6xf32> -> vector<12xf32>
  // CHECK: %res1, %res2 = vector.deinterleave %arg4 : vector<[12]xf32> -> vector<[6]xf32>
  %14:2 = vector.deinterleave %w : vector<[12]xf32> -> vector<[6]xf32>
  // CHECK: step : vector<[3]xindex>
  %15 = vector.step : vector<[3]xindex>
  // CHECK: %vscale = vector.vscale
  // CHECK: %c3_vscale = arith.muli
  %16 = vector.vscale
  %c3 = arith.constant 3 : index
  %17 = arith.muli %16, %c3 : index
  return
}

// CHECK-LABEL: @memory
func.func @memory(%b: memref<5x7xf32>, %t: tensor<?x7xf32>, %i: index, %s: f32, %v: vector<3xf32>, %m: vector<3xi1>, %x: vector<3xi16>) {
  // CHECK: transfer_read %arg1[%arg2, %arg2], %arg3, %arg5 {in_bounds = [true, false], permutation_map = #map{{.*}}} : tensor<?x7xf32>, vector<2x3xf32>
  %0 = vector.transfer_read %t[%i, %i], %s, %m {permutation_map = affine_map<(i, j) -> (0, i)>, in_bounds = [true, false]} : tensor<?x7xf32>, vector<2x3xf32>
  // CHECK: = vector.transfer_write %arg4, %arg1[%arg2, %arg2] : vector<3xf32>, tensor<?x7xf32>
  %1 = vector.transfer_write %v, %t[%i, %i] {permutation_map = affine_map<(i, j) -> (j)>, in_bounds = [false]} : vector<3xf32>, tensor<?x7xf32>
  // CHECK: load %arg0[%arg2, %arg2] {alignment = 8 : i64} : memref<5x7xf32>, vector<2x3xf32>
  %2 = vector.load %b[%i, %i] {alignment = 8, nontemporal = false} : memref<5x7xf32>, vector<2x3xf32>
  // CHECK: store %arg4, %arg0[%arg2, %arg2] {nontemporal = true} : memref<5x7xf32>, vector<3xf32>
  vector.store %v, %b[%i, %i] {nontemporal = true} : memref<5x7xf32>, vector<3xf32>
  // CHECK: maskedload %arg0[%arg2, %arg2], %arg5, %arg4 : memref<5x7xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  %3 = vector.maskedload %b[%i, %i], %m, %v : memref<5x7xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  // CHECK: maskedstore %arg0[%arg2, %arg2], %arg5, %arg4 : memref<5x7xf32>, vector<3xi1>, vector<3xf32>
  vector.maskedstore %b[%i, %i], %m, %v : memref<5x7xf32>, vector<3xi1>, vector<3xf32>
  // CHECK: expandload %arg0[%arg2, %arg2], %arg5, %arg4 : memref<5x7xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  %4 = vector.expandload %b[%i, %i], %m, %v : memref<5x7xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  // CHECK: compressstore %arg0[%arg2, %arg2], %arg5, %arg4 : memref<5x7xf32>, vector<3xi1>, vector<3xf32>
  vector.compressstore %b[%i, %i], %m, %v : memref<5x7xf32>, vector<3xi1>, vector<3xf32>
  // CHECK: gather %arg1[%arg2, %arg2] [%arg6], %arg5, %arg4 : tensor<?x7xf32>, vector<3xi16>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  %5 = vector.gather %t[%i, %i][%x], %m, %v : tensor<?x7xf32>, vector<3xi16>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  // CHECK: scatter %arg1[%arg2, %arg2] [%arg6], %arg5, %arg4 : tensor<?x7xf32>, vector<3xi16>, vector<3xi1>, vector<3xf32> -> tensor<?x7xf32>
  %6 = vector.scatter %t[%i, %i][%x], %m, %v : tensor<?x7xf32>, vector<3xi16>, vector<3xi1>, vector<3xf32> -> tensor<?x7xf32>
  // CHECK: type_cast %arg0 : memref<5x7xf32> to memref<5xvector<7xf32>>
  %7 = vector.type_cast %b : memref<5x7xf32> to memref<5xvector<7xf32>>
  return
}

// CHECK-LABEL: @masks
func.func @masks(%b: memref<?xf32>, %i: index, %s: f32, %v: vector<3xf32>, %m: vector<3xi1>) {
  // CHECK: constant_mask [1, 2] : vector<3x[2]xi1>
  %0 = vector.constant_mask [1, 2] : vector<3x[2]xi1>
  // CHECK: create_mask %arg1 : vector<3xi1>
  %1 = vector.create_mask %i : vector<3xi1>
  // CHECK: mask %arg4, %arg3 { vector.transfer_read %arg0[%arg1], %arg2 : memref<?xf32>, vector<3xf32> } : vector<3xi1> -> vector<3xf32>
  %2 = vector.mask %m, %v { vector.transfer_read %b[%i], %s : memref<?xf32>, vector<3xf32> } : vector<3xi1> -> vector<3xf32>
  // CHECK: mask %arg4 { vector.transfer_write %arg3, %arg0[%arg1] : vector<3xf32>, memref<?xf32> } : vector<3xi1>
  vector.mask %m { vector.transfer_write %v, %b[%i] : vector<3xf32>, memref<?xf32> } : vector<3xi1>
  // CHECK: mask %arg4 { vector.yield } : vector<3xi1>
  vector.mask %m { } : vector<3xi1>
  // CHECK: print %arg3 : vector<3xf32> punctuation <comma>
  vector.print %v : vector<3xf32> punctuation <comma>
  // CHECK: print str "done"
  vector.print str "done"
  // CHECK: print{{$}}
  vector.print punctuation <newline>
  return
}
