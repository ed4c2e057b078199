// One op of each form, as it is printed. It must come back the same, also by way of generic form.
// RUN: grep -v '^//' %s > %t
// RUN: pyopt %s | diff %t -
// RUN: pyopt %s --mlir-print-op-generic | pyopt | diff %t -
module {
  func.func @arith(%arg0: i32, %arg1: f32, %arg2: vector<[2]xi8>, %arg3: tensor<?xf16>, %arg4: memref<2xi32>, %arg5: i1) {
    %c-7_i32 = arith.constant -7 : i32
    %true = arith.constant true
    %c3 = arith.constant 3 : index
    %cst = arith.constant {note} dense<1.500000e+00> : tensor<2xbf16>
    %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> {note} : i32
    %1 = arith.shli %arg2, %arg2 overflow<nuw> : vector<[2]xi8>
    %2 = arith.divsi %arg0, %arg0 exact : i32
    %3 = arith.floordivsi %arg0, %arg0 : i32
    %sum, %overflow = arith.addui_extended %arg2, %arg2 : vector<[2]xi8>, vector<[2]xi1>
    %low, %high = arith.mulsi_extended %arg0, %arg0 : i32
    %4 = arith.negf %arg3 fastmath<fast> : tensor<?xf16>
    %5 = arith.maxnumf %arg1, %arg1 fastmath<nnan,ninf> : f32
    %6 = arith.trunci %arg0 overflow<nsw> : i32 to i8
    %7 = arith.extf %arg3 fastmath<contract> : tensor<?xf16> to tensor<?xf32>
    %8 = arith.truncf %arg1 toward_zero fastmath<afn> : f32 to f16
    %9 = arith.scaling_truncf %arg1, %arg1 upward : f32, f32 to f4E2M1FN
    %10 = arith.scaling_extf %9, %arg1 : f4E2M1FN, f32 to f32
    %11 = arith.index_cast %arg4 : memref<2xi32> to memref<2xindex>
    %12 = arith.bitcast %arg1 : f32 to i32
    %13 = arith.cmpi ule, %arg2, %arg2 : vector<[2]xi8>
    %14 = arith.cmpf une, %arg1, %arg1 fastmath<nsz> {note} : f32
    %15 = arith.select %13, %arg2, %arg2 : vector<[2]xi1>, vector<[2]xi8>
    %16 = arith.select %arg5, %arg4, %arg4 : memref<2xi32>
    return
  }
  func.func @math(%arg0: i32, %arg1: f32, %arg2: tensor<?xf16>) {
    %0 = math.erf %arg2 fastmath<afn> : tensor<?xf16>
    %1 = math.atan2 %arg1, %arg1 : f32
    %2 = math.fma %arg1, %arg1, %arg1 fastmath<contract> : f32
    %3 = math.clampf %arg1 to [%1, %2] : f32
    %4 = math.fpowi %arg1, %arg0 : f32, i32
    %5 = math.isnan %arg2 : tensor<?xf16>
    %6 = math.ctlz %arg0 : i32
    %sin, %cos = math.sincos %arg1 : f32
    return
  }
  func.func @complex(%arg0: i32, %arg1: f32) {
    %cst = complex.constant [1.000000e+00 : f32, -2.000000e+00 : f32] : complex<f32>
    %0 = complex.create %arg1, %arg1 : complex<f32>
    %1 = complex.mul %0, %cst fastmath<nnan> : complex<f32>
    %2 = complex.abs %0 : complex<f32>
    %3 = complex.powi %0, %arg0 : complex<f32>, i32
    %4 = complex.neq %0, %1 : complex<f32>
    %5 = complex.bitcast %0 : complex<f32> to i64
    return
  }
  func.func @index_and_ub(%arg0: index) {
    %idx-3 = index.constant -3
    %true = index.bool.constant true
    %0 = index.sizeof
    %1 = index.ceildivs %arg0, %idx-3 {note}
    %2 = index.cmp uge(%arg0, %0)
    %3 = index.castu %arg0 : index to i8
    %4 = ub.poison : tensor<2xf32>
    ub.unreachable
  }
  func.func @cf(%arg0: i1, %arg1: i8) {
    cf.assert %arg0, "a \22quoted\22 message"
    cf.cond_br %arg0 weights([3, 1]), ^bb1(%arg1 : i8), ^bb2
  ^bb1(%0: i8):  // 3 preds: ^bb0, ^bb1, ^bb3
    cf.switch %0 : i8, [
      default: ^bb2,
      255: ^bb1(%arg1 : i8),
      2: ^bb3
    ]
  ^bb2:  // 2 preds: ^bb0, ^bb1
    cf.switch %arg1 : i8, [
      default: ^bb3]
  ^bb3:  // 2 preds: ^bb1, ^bb2
    cf.br ^bb1(%arg1 : i8) {note}
  }
  func.func @scf(%arg0: i1, %arg1: index, %arg2: i8, %arg3: f32, %arg4: tensor<4xf32>) {
    scf.for unsigned %arg5 = %arg2 to %arg2 step %arg2  : i8 {
    } {note}
    %0 = scf.for %arg5 = %arg1 to %arg1 step %arg1 iter_args(%arg6 = %arg3) -> (f32) {
      scf.yield %arg6 : f32
    }
    scf.if %arg0 {
    }
    %1 = scf.if %arg0 -> (f32) {
      scf.yield %arg3 : f32
    } else {
      scf.yield %0 : f32
    }
    %2 = scf.while (%arg5 = %arg3) : (f32) -> i8 {
      scf.condition(%arg0) %arg2 : i8
    } do {
    ^bb0(%arg5: i8):
      scf.yield %arg3 : f32
    } attributes {note}
    %3 = scf.index_switch %arg1 -> f32 
    case -1 {
      scf.yield %arg3 : f32
    }
    default {
      scf.yield %0 : f32
    }
    %4 = scf.execute_region -> f32 no_inline {
      cf.br ^bb1
    ^bb1:  // pred: ^bb0
      scf.yield %arg3 : f32
    }
    %5 = scf.parallel (%arg5) = (%arg1) to (%arg1) step (%arg1) init (%arg3) -> f32 {
      scf.reduce(%arg3 : f32) {
      ^bb0(%arg6: f32, %arg7: f32):
        scf.reduce.return %arg6 : f32
      }
    }
    scf.forall (%arg5, %arg6) = (1, %arg1) to (%arg1, 8) step (2, 1) {
    }
    %6 = scf.forall (%arg5) in (%arg1) shared_outs(%arg6 = %arg4) -> (tensor<4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg4 into %arg6[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
      }
    }
    return
  }
}

