// A pass with no pattern for these ops still folds them, as far as upstream's folds go.
// RUN: pyopt %s --fold-tensor-subset-ops --verify-semantics=strict | FileCheck %s

// CHECK-LABEL: @stated_metadata
// CHECK: %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0
// CHECK: return %c0, %sizes#0, %c6, %c6, %c1
func.func @stated_metadata(%a: memref<?x6xf32>) -> (index, index, index, index, index) {
  %loose = memref.cast %a : memref<?x6xf32> to memref<?x?xf32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %loose
      : memref<?x?xf32> -> memref<f32>, index, index, index, index, index
  return %offset, %sizes#0, %sizes#1, %strides#0, %strides#1 : index, index, index, index, index
}

// CHECK-LABEL: @lone_operands
// CHECK: %[[SYMBOL:.*]] = affine.min
// CHECK: %[[SECOND:.*]] = affine.max
// CHECK: return %arg0, %[[SYMBOL]], %[[SECOND]]
func.func @lone_operands(%x: index, %y: index) -> (index, index, index) {
  %first = affine.min affine_map<(i)[n] -> (i)>(%x)[%y]
  %symbol = affine.min affine_map<(i)[n] -> (n)>(%x)[%y]
  %second = affine.max affine_map<(i, j)[n] -> (j)>(%x, %y)[%x]
  return %first, %symbol, %second : index, index, index
}
