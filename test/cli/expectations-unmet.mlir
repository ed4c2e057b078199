// RUN: not pyopt %s --split-input-file --verify-diagnostics 2>&1 | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: not pyopt %s --split-input-file --verify-diagnostics=only-expected 2>&1 | FileCheck %s --check-prefixes=CHECK,ONLY

// CHECK: mlir:5:4: error: expected error "anything" was not produced
// expected-error @+1 {{anything}}
func.func private @valid()

// -----

// ONLY-NOT: unexpected
// ALL: mlir:14:1: error: unexpected error: 'func.func' op symbol declaration
// CHECK: mlir:13:4: error: expected error "visibility" was not produced
// expected-error @+2 {{visibility}}
func.func @on_another_line()

// -----

// ALL: error: 'error' diagnostic emitted when expecting a 'warning'
// CHECK: error: expected warning "visibility" was not produced
// expected-warning @+1 {{visibility}}
func.func @of_another_kind()
