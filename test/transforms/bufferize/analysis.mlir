// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only" | FileCheck %s
// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only analysis-heuristic=top-down" | FileCheck %s --check-prefix=DOWN
// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only print-conflicts dump-alias-sets" | FileCheck %s --check-prefix=WHY
// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries" --explain -o /dev/null 2>&1 | FileCheck %s --check-prefix=EXPLAIN
// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries analysis-heuristic=bottom-up-from-terminators" --verify-semantics=strict -o /dev/null
// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries analysis-heuristic=fuzzer analysis-fuzzer-seed=7" --verify-semantics=strict -o /dev/null
// RUN: pyopt %s --one-shot-bufferize="copy-before-write" --verify-semantics=strict -o /dev/null

!row = tensor<4xf32>

// CHECK-LABEL: @read_before_write
// CHECK-SAME: bufferization.access = "read-write"
// CHECK: tensor.insert {{.*}} ["none", "true", "none"]
// CHECK: return {__equivalent_func_args__ = [0, -1]
// WHY-LABEL: @read_before_write
// WHY: tensor.insert {{.*}}__opresult_alias_set_attr__ = {{\[\[}}"%inserted", "%arg0"]]
func.func @read_before_write(%t: !row, %x: f32) -> (!row, f32) {
  %i = arith.constant 1 : index
  %old = tensor.extract %t[%i] : !row
  %new = tensor.insert %x into %t[%i] : !row
  return %new, %old : !row, f32
}

// CHECK-LABEL: @read_after_write
// CHECK: tensor.insert {{.*}} ["none", "false", "none"]
// WHY-LABEL: @read_after_write
// WHY-SAME: "[[C:C_[0-9]+]][DEF: bbArg 0]"
// WHY: tensor.insert {{.*}}"[[C]][CONFL-WRITE: 1]"
// WHY: tensor.extract {{.*}}"[[C]][READ: 0]"
// EXPLAIN: %t is copied: the write by tensor.insert at line 33 would overwrite %t, which tensor.extract at line 34 still reads
func.func @read_after_write(%t: !row, %x: f32) -> (!row, f32) {
  %i = arith.constant 1 : index
  %new = tensor.insert %x into %t[%i] : !row
  %old = tensor.extract %t[%i] : !row
  return %new, %old : !row, f32
}

// CHECK-LABEL: @not_writable
// CHECK: linalg.fill {{.*}} ["none", "false"]
// WHY-LABEL: @not_writable
// WHY-SAME: [NOT-WRITABLE: bbArg 0]
// EXPLAIN: %t gets a new buffer, with nothing to copy: the write by linalg.fill at line 44 would change %t {{.*}} not writable
func.func @not_writable(%t: !row {bufferization.writable = false}, %x: f32) -> !row {
  %r = linalg.fill ins(%x : f32) outs(%t : !row) -> !row
  return %r : !row
}

// CHECK-LABEL: @first_come
// CHECK: linalg.fill {{.*}} ["none", "false"]
// CHECK: linalg.fill {{.*}} ["none", "true"]
// DOWN-LABEL: @first_come
// DOWN: linalg.fill {{.*}} ["none", "true"]
// DOWN: linalg.fill {{.*}} ["none", "false"]
func.func @first_come(%x: f32, %y: f32) -> (!row, !row) {
  %e = tensor.empty() : !row
  %a = linalg.fill ins(%x : f32) outs(%e : !row) -> !row
  %b = linalg.fill ins(%y : f32) outs(%e : !row) -> !row
  return %a, %b : !row, !row
}

// CHECK-LABEL: @same_elements
// CHECK: linalg.add {{.*}} ["true", "true", "true"]
// CHECK: linalg.transpose {{.*}} ["true", "false"]
func.func @same_elements(%t: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %a = linalg.add ins(%t, %t : tensor<2x2xf32>, tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  %b = linalg.transpose ins(%a : tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) permutation = [1, 0]
  return %b : tensor<2x2xf32>
}

// CHECK-LABEL: @same_part
// CHECK-NOT: "false"
// CHECK-LABEL: @other_part
// CHECK: tensor.extract_slice {{.*}} ["false"]
func.func @same_part(%t: !row, %x: f32) -> !row {
  %s = tensor.extract_slice %t[1] [2] [1] : !row to tensor<2xf32>
  %f = linalg.fill ins(%x : f32) outs(%s : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %f into %t[1] [2] [1] : tensor<2xf32> into !row
  return %r : !row
}
func.func @other_part(%t: !row, %x: f32) -> !row {
  %s = tensor.extract_slice %t[1] [2] [1] : !row to tensor<2xf32>
  %f = linalg.fill ins(%x : f32) outs(%s : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %f into %t[2] [2] [1] : tensor<2xf32> into !row
  return %r : !row
}

// CHECK-LABEL: @other_branch
// CHECK-NOT: "false"
func.func @other_branch(%t: !row, %x: f32, %c: i1) -> !row {
  %r = scf.if %c -> !row {
    %f = linalg.fill ins(%x : f32) outs(%t : !row) -> !row
    scf.yield %f : !row
  } else {
    scf.yield %t : !row
  }
  return %r : !row
}

// CHECK-LABEL: @next_iteration
// CHECK: linalg.fill {{.*}} ["none", "false"]
func.func @next_iteration(%t: !row, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %x) -> f32 {
    %e = tensor.extract %t[%i] : !row
    %f = linalg.fill ins(%sum : f32) outs(%t : !row) -> !row
    %g = tensor.extract %f[%i] : !row
    %next = arith.addf %e, %g : f32
    scf.yield %next : f32
  }
  return %r : f32
}

// CHECK-LABEL: @scratch_of_each_thread
// CHECK: linalg.fill {{.*}} ["none", "false"]
// EXPLAIN: parallel iterations would share the write by linalg.fill at line 121
func.func @scratch_of_each_thread(%t: !row, %x: f32) -> !row {
  %e = tensor.empty() : tensor<1xf32>
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> !row {
    %f = linalg.fill ins(%x : f32) outs(%e : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %o[%i] [1] [1] : tensor<1xf32> into !row
    }
  }
  return %r : !row
}

// CHECK-LABEL: @blocks_in_order
// CHECK-COUNT-2: tensor.insert {{.*}} ["none", "true", "none"]
func.func @blocks_in_order(%t: !row, %x: f32, %i: index) -> (!row, f32) {
  %first = tensor.insert %x into %t[%i] : !row
  cf.br ^read
^read:
  %e = tensor.extract %first[%i] : !row
  cf.br ^write
^write:
  %second = tensor.insert %e into %first[%i] : !row
  return %second, %e : !row, f32
}

// The write stands after the read, and runs before it.
// CHECK-LABEL: @blocks_out_of_order
// CHECK: tensor.insert {{.*}} ["none", "true", "none"]
// CHECK: tensor.insert {{.*}} ["none", "false", "none"]
func.func @blocks_out_of_order(%t: !row, %x: f32, %y: f32, %i: index) -> (!row, f32) {
  %first = tensor.insert %x into %t[%i] : !row
  cf.br ^write
^read:
  %e = tensor.extract %first[%i] : !row
  return %second, %e : !row, f32
^write:
  %second = tensor.insert %y into %first[%i] : !row
  cf.br ^read
}
