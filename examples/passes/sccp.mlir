// pyopt --sccp
func.func @f(%p: i1) -> i32 {
  %c2 = arith.constant 2 : i32
  %c4 = arith.constant 4 : i32
  %r = scf.if %p -> i32 {
    %sum = arith.addi %c2, %c2 : i32
    scf.yield %sum : i32
  } else {
    scf.yield %c4 : i32
  }
  return %r : i32
}
