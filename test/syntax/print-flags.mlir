// RUN: pyopt %s --no-implicit-module --verify-roundtrip --mlir-print-debuginfo | FileCheck %s
// RUN: pyopt %s --mlir-print-debuginfo --mlir-print-local-scope --mlir-print-elementsattrs-with-hex-if-larger=2 \
// RUN:   | FileCheck %s --check-prefix=LOCAL
// RUN: pyopt %s --mlir-elide-elementsattrs-if-larger=2 --mlir-elide-resource-strings-if-larger=16 \
// RUN:   | FileCheck %s --check-prefix=ELIDED

// An argument's location is defined before the function; those that only trail ops come after it.
// CHECK:      #loc1 = loc("model.py":3:1)
// CHECK-NEXT: #loc3 = loc("x"(#loc1))
// CHECK-NEXT: func.func @f(%arg0: i8 loc("x"(#loc1))) {
// CHECK-NEXT:   "test.weights"() {{.*}} loc(#loc4)
// CHECK-NEXT:   return loc(#loc2)
// CHECK-NEXT: } loc(#loc)
// CHECK-NEXT: #loc = loc("{{.*}}print-flags.mlir":31:1)
// CHECK-NEXT: #loc2 = loc(unknown)
// CHECK-NEXT: #loc4 = loc(callsite(#loc3 at #loc1))
// CHECK:      long: "0x0100000001020304"
// CHECK:      external_resources: {
// CHECK-NEXT:   tool: {
// CHECK-NEXT:     seen: true

// LOCAL: b = dense<"0x010203"> : tensor<3xi8>
// LOCAL-SAME: loc(callsite("x"("model.py":3:1) at "model.py":3:1))

// ELIDED:      a = dense<1> : tensor<3xi8>, b = dense_resource<__elided__> : tensor<3xi8>
// ELIDED:      builtin: {
// ELIDED-NEXT:   short: "0x0100000007"
// ELIDED-NEXT: }

#x = loc("x"("model.py":3:1))
func.func @f(%x: i8 loc(#x)) {
  "test.weights"() {
    a = dense<1> : tensor<3xi8>, b = dense<[1, 2, 3]> : tensor<3xi8>,
    c = dense_resource<long> : tensor<4xi8>, d = dense_resource<short> : tensor<1xi8>
  } : () -> () loc(#call)
  return loc(unknown)
}
#call = loc(callsite(#x at "model.py":3:1))

{-#
  dialect_resources: {builtin: {long: "0x0100000001020304", short: "0x0100000007"}},
  external_resources: {tool: {seen: true}}
#-}
