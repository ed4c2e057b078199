// RUN: pyopt %s --linalg-morph-ops=named-to-category | FileCheck %s --check-prefix=CATEGORY
// RUN: pyopt %s --linalg-morph-ops=named-to-generic --linalg-morph-ops=generic-to-named | FileCheck %s --check-prefix=NAMED
// RUN: not pyopt %s --linalg-morph-ops="named-to-generic generic-to-named" 2>&1 | FileCheck %s --check-prefix=BOTH

// CATEGORY: linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(
// NAMED: linalg.exp ins(
// BOTH: error: generic-to-named would undo
func.func @exp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
