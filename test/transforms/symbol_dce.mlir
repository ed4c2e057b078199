// What a public symbol leads to stays, and the rest goes.
//
// RUN: pyopt %s --symbol-dce --allow-unregistered-dialect --split-input-file --verify-diagnostics | FileCheck %s
// CHECK-NOT: @dead
// CHECK:     memref.global "private" @live_global
// CHECK:     func.func private @live_helper
// CHECK:     module @live_table
// CHECK:       func.func nested @live_inner
// CHECK-NOT:   @dead
// CHECK:     func.func @live_public

func.func private @dead_declaration()
func.func nested @dead_nested()
func.func private @dead_ping() {
  call @dead_pong() : () -> ()
  return
}
func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}
memref.global "private" @dead_global : memref<i32>
memref.global "private" @live_global : memref<i32>
func.func private @live_helper() {
  %0 = memref.get_global @live_global : memref<i32>
  return
}
module @live_table attributes {sym_visibility = "private"} {
  func.func nested @live_inner()
  func.func nested @dead_inner()
}
func.func @live_public() attributes {uses = [{deep = @live_table::@live_inner}]} {
  call @live_helper() : () -> ()
  return
}

// -----

// expected-error @+1 {{potentially unknown symbol table}}
"other.region"() ({}) : () -> ()
