// RUN: pyopt %s -o %t
// RUN: pyopt %s --canonicalize | diff %t -

// No pattern may change any of these.

func.func private @effect(index)
func.func private @test() -> i1

func.func @ifs_apart_or_on_other_conditions(%a: i1, %b: i1, %x: index) {
  scf.if %a {
    func.call @effect(%x) : (index) -> ()
  }
  func.call @effect(%x) : (index) -> ()
  scf.if %a {
    func.call @effect(%x) : (index) -> ()
  }
  scf.if %b {
    func.call @effect(%x) : (index) -> ()
  }
  return
}

func.func @nested_if_with_else_work(%a: i1, %b: i1, %x: index) -> i1 {
  scf.if %a {
    scf.if %b {
      func.call @effect(%x) : (index) -> ()
    }
  } else {
    func.call @effect(%x) : (index) -> ()
  }
  return %a : i1
}

func.func @nested_ifs_that_disagree(%a: i1, %b: i1, %x: i1, %y: i1) -> i1 {
  %0 = scf.if %a -> i1 {
    %1 = scf.if %b -> i1 {
      %2 = func.call @test() : () -> i1
      scf.yield %2 : i1
    } else {
      scf.yield %x : i1
    }
    scf.yield %1 : i1
  } else {
    scf.yield %y : i1
  }
  return %0 : i1
}

func.func @unknown_case(%n: index, %x: i32, %y: i32) -> i32 {
  %0 = scf.index_switch %n -> i32
  case 0 { scf.yield %x : i32 }
  default { scf.yield %y : i32 }
  return %0 : i32
}

func.func @regions_that_must_stay(%a: i1, %b: i1, %x: index) {
  scf.execute_region no_inline {
    func.call @effect(%x) : (index) -> ()
    scf.yield
  }
  scf.if %a {
    scf.execute_region {
      cf.cond_br %b, ^work, ^end
    ^work:
      func.call @effect(%x) : (index) -> ()
      scf.yield
    ^end:
      scf.yield
    }
  }
  return
}

func.func @loops_that_may_run_any_number_of_times(%n: index, %x: i32, %y: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : index
  %0 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x) -> i32 {
    scf.yield %y : i32
  }
  %may_wrap = arith.addi %n, %c1 : index
  scf.for %i = %n to %may_wrap step %c1 {
    func.call @effect(%i) : (index) -> ()
  }
  %1:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) {
    scf.yield %b, %a : i32, i32
  }
  return %0, %1#0 : i32, i32
}

func.func @while_with_other_tests(%start: index, %n: index) -> index {
  %0:2 = scf.while (%i = %start) : (index) -> (index, i1) {
    %more = arith.cmpi slt, %i, %n : index
    %other = func.call @test() : () -> i1
    scf.if %more {
      func.call @effect(%i) : (index) -> ()
    } else {
      func.call @effect(%n) : (index) -> ()
    }
    scf.condition(%more) %i, %other : index, i1
  } do {
  ^bb0(%i: index, %other: i1):
    %unsigned = arith.cmpi ult, %i, %n : index
    %both = arith.andi %unsigned, %other : i1
    %next = arith.select %both, %n, %start : index
    scf.yield %next : index
  }
  return %0#0 : index
}

func.func @triangular_nest(%n: index) {
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c1) to (%n) step (%c1) {
    scf.parallel (%j) = (%c1) to (%i) step (%c1) {
      func.call @effect(%j) : (index) -> ()
    }
  }
  return
}

func.func @forall_with_cast_that_adds_sizes(%s: tensor<1xf32>, %t: tensor<?xf32>, %n: index) -> tensor<4xf32> {
  %sized = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  %0 = scf.forall (%i) in (%n) shared_outs(%o = %sized) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %0 : tensor<4xf32>
}
