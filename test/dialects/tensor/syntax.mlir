// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @creation
func.func @creation(%n: index, %x: f32) {
  // CHECK: %0 = tensor.empty(%arg0) {tag} : tensor<?x2xf32>
  %0 = tensor.empty(%n) {tag} : tensor<?x2xf32>
  // CHECK: %splat = tensor.splat %arg1[%arg0] : tensor<?xf32>
  %1 = tensor.splat %x[%n] : tensor<?xf32>
  // CHECK: %from_elements = tensor.from_elements %arg1, %arg1 : tensor<2x1xf32>
  %2 = tensor.from_elements %x, %x : tensor<2x1xf32>
  // CHECK: %generated = tensor.generate %arg0 {
  // CHECK-NEXT: ^bb0(%arg2: index):
  // CHECK-NEXT: tensor.yield %arg2 : index
  %3 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  return
}

// CHECK-LABEL: @access
func.func @access(%t: tensor<6x?xf32>, %i: index, %at: tensor<3x1xi32>) {
  // CHECK: %dim = tensor.dim %arg0, %arg1 : tensor<6x?xf32>
  %0 = tensor.dim %t, %i : tensor<6x?xf32>
  // CHECK: %rank = tensor.rank %arg0 : tensor<6x?xf32>
  %1 = tensor.rank %t : tensor<6x?xf32>
  // CHECK: %extracted = tensor.extract %arg0[%arg1, %dim] : tensor<6x?xf32>
  %2 = tensor.extract %t[%i, %0] : tensor<6x?xf32>
  // CHECK: %inserted = tensor.insert %extracted into %arg0[%rank, %arg1] : tensor<6x?xf32>
  %3 = tensor.insert %2 into %t[%1, %i] : tensor<6x?xf32>
  // CHECK: %extracted_slice = tensor.extract_slice %arg0[2, %arg1] [1, %dim] [1, 3] : tensor<6x?xf32> to tensor<?xf32>
  %4 = tensor.extract_slice %t[2, %i] [1, %0] [1, 3] : tensor<6x?xf32> to tensor<?xf32>
  // CHECK: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, 0] [1, %dim] [1, %arg1] : tensor<?xf32> into tensor<6x?xf32>
  %5 = tensor.insert_slice %4 into %t[0, 0] [1, %0] [1, %i] : tensor<?xf32> into tensor<6x?xf32>
  // CHECK: %gather = tensor.gather %arg0[%arg2] gather_dims([1]) : (tensor<6x?xf32>, tensor<3x1xi32>) -> tensor<3x6xf32>
  %6 = tensor.gather %t[%at] gather_dims([1]) : (tensor<6x?xf32>, tensor<3x1xi32>) -> tensor<3x6xf32>
  // CHECK: %scatter = tensor.scatter %gather into %arg0[%arg2] scatter_dims([1]) unique :
  %7 = tensor.scatter %6 into %t[%at] scatter_dims([1]) unique : (tensor<3x6xf32>, tensor<6x?xf32>, tensor<3x1xi32>) -> tensor<6x?xf32>
  return
}

// CHECK-LABEL: @shapes
func.func @shapes(%t: tensor<?xf32>, %n: index, %x: f32, %shape: tensor<2xi64>) {
  // CHECK: %expanded = tensor.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [%arg1, 2] : tensor<?xf32> into tensor<?x2xf32>
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
  // CHECK: %collapsed = tensor.collapse_shape %expanded {{\[\[}}0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  // CHECK: %reshape = tensor.reshape %arg0(%arg3) : (tensor<?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  %2 = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  // CHECK: %concat = tensor.concat dim(0) %arg0, %collapsed : (tensor<?xf32>, tensor<?xf32>) -> tensor<8xf32>
  %3 = tensor.concat dim(0) %t, %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<8xf32>
  // CHECK: %padded = tensor.pad %arg0 nofold low[1] high[%arg1] {
  // CHECK: } : tensor<?xf32> to tensor<9xf32>
  %4 = tensor.pad %t nofold low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<9xf32>
  // CHECK: %0 = tensor.bitcast %arg0 : tensor<?xf32> to tensor<?xui32>
  %5 = tensor.bitcast %t : tensor<?xf32> to tensor<?xui32>
  return
}
