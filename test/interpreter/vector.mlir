// The CHECK lines are what mlir-runner prints; fuzz/vectorized.py holds the two to each other.
// RUN: pyopt-run %s | FileCheck %s --match-full-lines

func.func @lanes() {
  %a = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : vector<2x4xi32>
  %r = arith.constant dense<[-1, -2, -3, -4]> : vector<4xi32>
  %c1 = arith.constant 1 : index
  %0 = vector.extract %a[1, %c1] : i32 from vector<2x4xi32>
  // CHECK: 6
  vector.print %0 : i32
  %1 = vector.insert %r, %a[0] : vector<4xi32> into vector<2x4xi32>
  // CHECK: ( ( -1, -2, -3, -4 ), ( 5, 6, 7, 8 ) )
  vector.print %1 : vector<2x4xi32>
  %2 = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x4xi32> to vector<2x2xi32>
  // CHECK: ( ( 2, 3 ), ( 6, 7 ) )
  vector.print %2 : vector<2x2xi32>
  %3:4 = vector.to_elements %2 : vector<2x2xi32>
  %4 = vector.from_elements %3#3, %3#1 : vector<2xi32>
  %5 = vector.insert_strided_slice %4, %1 {offsets = [0, 1], strides = [1]} : vector<2xi32> into vector<2x4xi32>
  // CHECK: ( ( -1, 7, 3, -4 ), ( 5, 6, 7, 8 ) )
  vector.print %5 : vector<2x4xi32>
  %6 = vector.shape_cast %4 : vector<2xi32> to vector<2x1xi32>
  %7 = vector.broadcast %6 : vector<2x1xi32> to vector<1x2x3xi32>
  %8 = vector.transpose %7, [2, 0, 1] : vector<1x2x3xi32> to vector<3x1x2xi32>
  // CHECK: ( ( ( 7, 3 ) ), ( ( 7, 3 ) ), ( ( 7, 3 ) ) )
  vector.print %8 : vector<3x1x2xi32>
  %9 = vector.shuffle %r, %4 [5, 0, 3] : vector<4xi32>, vector<2xi32>
  // CHECK: ( 3, -1, -4 )
  vector.print %9 : vector<3xi32>
  %10:2 = vector.deinterleave %a : vector<2x4xi32> -> vector<2x2xi32>
  %11 = vector.interleave %10#1, %10#0 : vector<2x2xi32> -> vector<2x4xi32>
  // CHECK: ( ( 2, 1, 4, 3 ), ( 6, 5, 8, 7 ) )
  vector.print %11 : vector<2x4xi32>
  %12 = vector.bitcast %r : vector<4xi32> to vector<2xi64>
  // CHECK: ( -4294967297, -12884901891 )
  vector.print %12 : vector<2xi64>
  %13 = vector.bitcast %4 : vector<2xi32> to vector<16xi4>
  // CHECK: ( 7, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0 )
  vector.print %13 : vector<16xi4>
  %14 = vector.step : vector<3xindex>
  vector.print %14 : vector<3xindex> punctuation <comma>
  // CHECK: ( 0, 1, 2 ), end
  vector.print str "end\n"
  %15 = vector.constant_mask [1, 2] : vector<2x3xi1>
  // CHECK: ( ( 1, 1, 0 ), ( 0, 0, 0 ) )
  vector.print %15 : vector<2x3xi1>
  return
}

func.func @arithmetic() {
  %a = arith.constant dense<[[1.0, -2.0, 3.0], [4.0, 5.0, -6.0]]> : vector<2x3xf32>
  %r = arith.constant dense<[0.5, 2.0, -1.0]> : vector<3xf32>
  %c = arith.constant dense<[10.0, 20.0]> : vector<2xf32>
  %n = arith.constant dense<[-100, 7, 100]> : vector<3xi8>
  %nan = arith.constant dense<[1.0, 0x7FC00000, 3.0]> : vector<3xf32>
  %m = arith.constant dense<[false, true, true]> : vector<3xi1>
  %mm = arith.constant dense<[[true, false, true], [false, false, false]]> : vector<2x3xi1>
  %0 = vector.reduction <maxui>, %n : vector<3xi8> into i8
  // CHECK: -100
  vector.print %0 : i8
  %1 = vector.mask %m { vector.reduction <minsi>, %n : vector<3xi8> into i8 } : vector<3xi1> -> i8
  // CHECK: 7
  vector.print %1 : i8
  %2 = vector.reduction <maxnumf>, %nan : vector<3xf32> into f32
  // CHECK: 3
  vector.print %2 : f32
  %3 = vector.reduction <maximumf>, %nan : vector<3xf32> into f32
  // CHECK: nan
  vector.print %3 : f32
  %4 = vector.mask %mm { vector.multi_reduction <mul>, %a, %c [1] : vector<2x3xf32> to vector<2xf32> } : vector<2x3xi1> -> vector<2xf32>
  // CHECK: ( 30, 20 )
  vector.print %4 : vector<2xf32>
  %5 = vector.mask %mm {
    vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
      %a, %r, %c : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  } : vector<2x3xi1> -> vector<2xf32>
  // CHECK: ( 7.5, 20 )
  vector.print %5 : vector<2xf32>
  %one = arith.constant 1 : i8
  %6 = vector.contract {iterator_types = ["reduction"], indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
    %n, %n, %one : vector<3xi8>, vector<3xi8> into i8
  // CHECK: 82
  vector.print %6 : i8
  %7 = vector.outerproduct %c, %r, %a {kind = #vector.kind<minnumf>} : vector<2xf32>, vector<3xf32>
  // CHECK: ( ( 1, -2, -10 ), ( 4, 5, -20 ) )
  vector.print %7 : vector<2x3xf32>
  %8 = vector.mask %mm { vector.outerproduct %c, %r, %a : vector<2xf32>, vector<3xf32> } : vector<2x3xi1> -> vector<2x3xf32>
  // CHECK: ( ( 6, -2, -7 ), ( 4, 5, -6 ) )
  vector.print %8 : vector<2x3xf32>
  %9 = vector.fma %r, %r, %r : vector<3xf32>
  // CHECK: ( 0.75, 6, 0 )
  vector.print %9 : vector<3xf32>
  %10:2 = vector.scan <add>, %a, %c {reduction_dim = 1, inclusive = false} : vector<2x3xf32>, vector<2xf32>
  // CHECK: ( ( 10, 11, 9 ), ( 20, 24, 29 ) )
  vector.print %10#0 : vector<2x3xf32>
  // CHECK: ( 9, 29 )
  vector.print %10#1 : vector<2xf32>
  %11:2 = vector.scan <add>, %a, %r {reduction_dim = 0, inclusive = true} : vector<2x3xf32>, vector<3xf32>
  // CHECK: ( ( 1, -2, 3 ), ( 5, 3, -3 ) )
  vector.print %11#0 : vector<2x3xf32>
  return
}

func.func @memory() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %all = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : vector<3x4xi32>
  %v = arith.constant dense<[70, 80, 90]> : vector<3xi32>
  %m = arith.constant dense<[true, false, true]> : vector<3xi1>
  %b = memref.alloc() : memref<3x4xi32>
  %whole = vector.type_cast %b : memref<3x4xi32> to memref<vector<3x4xi32>>
  memref.store %all, %whole[] : memref<vector<3x4xi32>>
  %before = memref.load %whole[] : memref<vector<3x4xi32>>
  %corner = vector.create_mask %c1, %c2 : vector<2x3xi1>
  %0 = vector.transfer_read %b[%c1, %c2], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x4xi32>, vector<3x2xi32>
  // CHECK: ( ( 6, 10 ), ( 7, 11 ), ( -1, -1 ) )
  vector.print %0 : vector<3x2xi32>
  %1 = vector.transfer_read %b[%c1, %c0], %pad, %corner {permutation_map = affine_map<(i, j) -> (j, 0, i)>} : memref<3x4xi32>, vector<3x2x2xi32>
  // CHECK: ( ( ( 4, -1 ), ( 4, -1 ) ), ( ( 5, -1 ), ( 5, -1 ) ), ( ( -1, -1 ), ( -1, -1 ) ) )
  vector.print %1 : vector<3x2x2xi32>
  %2 = vector.load %b[%c1, %c1] : memref<3x4xi32>, vector<3xi32>
  // CHECK: ( 5, 6, 7 )
  vector.print %2 : vector<3xi32>
  %3 = vector.maskedload %b[%c0, %c1], %m, %v : memref<3x4xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  // CHECK: ( 1, 80, 3 )
  vector.print %3 : vector<3xi32>
  %4 = vector.expandload %b[%c0, %c2], %m, %v : memref<3x4xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  // CHECK: ( 2, 80, 3 )
  vector.print %4 : vector<3xi32>
  %at = arith.constant dense<[5, 1000, -1]> : vector<3xi32>
  %5 = vector.gather %b[%c1, %c1][%at], %m, %v : memref<3x4xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  // CHECK: ( 10, 80, 4 )
  vector.print %5 : vector<3xi32>
  vector.scatter %b[%c1, %c1][%at], %m, %v : memref<3x4xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32>
  vector.compressstore %b[%c0, %c2], %m, %v : memref<3x4xi32>, vector<3xi1>, vector<3xi32>
  vector.maskedstore %b[%c2, %c1], %m, %2 : memref<3x4xi32>, vector<3xi1>, vector<3xi32>
  %6 = memref.load %whole[] : memref<vector<3x4xi32>>
  // CHECK: ( ( 0, 1, 70, 90 ), ( 90, 5, 6, 7 ), ( 8, 5, 70, 7 ) )
  vector.print %6 : vector<3x4xi32>
  vector.store %v, %b[%c0, %c0] : memref<3x4xi32>, vector<3xi32>
  vector.transfer_write %0, %b[%c0, %c2], %corner {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x2xi32>, memref<3x4xi32>
  vector.transfer_write %v, %b[%c1, %c1] {permutation_map = affine_map<(i, j) -> (i)>} : vector<3xi32>, memref<3x4xi32>
  %7 = memref.load %whole[] : memref<vector<3x4xi32>>
  // CHECK: ( ( 70, 80, 6, 7 ), ( 90, 70, 6, 7 ), ( 8, 80, 70, 7 ) )
  vector.print %7 : vector<3x4xi32>
  // CHECK: ( ( 0, 1, 2, 3 ), ( 4, 5, 6, 7 ), ( 8, 9, 10, 11 ) )
  vector.print %before : vector<3x4xi32>
  memref.dealloc %b : memref<3x4xi32>
  return
}

func.func @main() {
  call @lanes() : () -> ()
  call @arithmetic() : () -> ()
  call @memory() : () -> ()
  return
}
