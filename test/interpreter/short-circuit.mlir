// JAX's gradient of a max pooling compares with an uninitialised best, and then takes the first candidate anyway.
// RUN: pyopt-run %s --function connectives | FileCheck %s
// RUN: sed 's/arith.select %%flag, %%true, %%poison/arith.ori %%flag, %%poison/' %s > %t.mlir
// RUN: not pyopt-equiv %s %t.mlir --function guarded | FileCheck %s --check-prefix=STRICT

// CHECK: [True, ?]
// CHECK: [?, False]
func.func @connectives() -> (tensor<2xi1>, tensor<2xi1>) {
  %unset = tensor.empty() : tensor<2xi1>
  %known = arith.constant dense<[true, false]> : tensor<2xi1>
  %or = arith.ori %unset, %known : tensor<2xi1>
  %and = arith.andi %known, %unset : tensor<2xi1>
  return %or, %and : tensor<2xi1>, tensor<2xi1>
}

// The checker still refuses an `or` for a `select` that kept poison out.
// STRICT: @guarded: differ
func.func @guarded(%flag: i1) -> i1 {
  %true = arith.constant true
  %poison = ub.poison : i1
  %r = arith.select %flag, %true, %poison : i1
  return %r : i1
}
