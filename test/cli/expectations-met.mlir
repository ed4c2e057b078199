// RUN: pyopt %s --split-input-file --verify-diagnostics --output-split-marker='// next' | FileCheck %s

// expected-error @+1 {{symbol declaration cannot have public visibility}}
func.func @by_offset()

// -----

// expected-note @below {{prior use here}}
func.func @with_a_note(%x: i32) {
  arith.addf %x, %x : f32
  // expected-error-re @above {{value '%x' expects {{.*}} type than prior uses: 'f{{[[:digit:]]+}}'}}
}

// -----

func.func @missing_at_the_end_of_a_line(%x: i32) {
  %y = arith.addi %x, %x // expected-error {{expected ':'}}
  return
}

// -----

// expected-error @+1 {{custom op 'retrun' is unknown (tried 'func.retrun' as well); did you mean 'return'?}}
func.func @mistyped_op() { retrun }

// -----

// expected-error @+1 {{Dialect `arth' not found for custom op 'arth.addi'; did you mean 'arith'?}}
arth.addi

// -----

// expected-error-re @+1 {{Dialect `blocked_tensor' not found {{.*}} generic form{{.*}}--allow-unregistered-dialect}}
blocked_tensor.scan

// -----

// CHECK-COUNT-6: // next
// CHECK-NEXT: module {
// CHECK-NEXT: func.func private @valid()
func.func private @valid()
