// RUN: pyopt %s -o %t
// RUN: pyopt %s --canonicalize | diff %t -

// No pattern may change any of these.

func.func private @effect()

func.func @assertions_that_may_fail(%c: i1) {
  %false = arith.constant false
  cf.assert %c, "sometimes"
  cf.assert %false, "always"
  return
}

func.func @endless_forwarding(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^a
}

func.func @condition_unknown_where_paths_meet(%c: i1, %d: i1) -> i1 {
  cf.cond_br %c, ^work, ^meet
^work:
  call @effect() : () -> ()
  cf.br ^meet
^meet:
  cf.cond_br %c, ^end(%c : i1), ^other
^other:
  cf.cond_br %d, ^end(%d : i1), ^fail
^fail:
  call @effect() : () -> ()
  ub.unreachable
^end(%a: i1):
  return %a : i1
}

func.func @equal_successors_among_others(%c: i1, %d: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %c, ^choose, ^end(%x : i32)
^choose:
  cf.cond_br %d, ^end(%x : i32), ^end(%y : i32)
^end(%a: i32):
  return %a : i32
}

func.func @switches_on_other_flags(%flag: i8, %other: i8, %x: i32, %y: i32) -> i32 {
  cf.switch %flag : i8, [default: ^end(%x : i32), 0: ^end(%y : i32), 1: ^again]
^again:
  cf.switch %other : i8, [default: ^end(%x : i32), 1: ^end(%y : i32)]
^end(%a: i32):
  return %a : i32
}
