// RUN: pyopt %s --test-linalg-pad-fusion --verify-semantics | FileCheck %s --check-prefix=FUSE
// RUN: pyopt %s --test-linalg-transform-patterns=test-decompose-pad-tensor --verify-semantics | FileCheck %s --check-prefix=SPLIT
// RUN: pyopt %s --reify-result-shapes | FileCheck %s --check-prefix=REIFY

#id = affine_map<(i) -> (i)>
#pointwise = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// FUSE-LABEL: @overwrites(
// FUSE: %[[FILL:.*]] = linalg.fill
// FUSE-NEXT: %[[INSIDE:.*]] = tensor.extract_slice %[[FILL]][1] [4] [1]
// FUSE-NEXT: linalg.generic {{.*}} outs(%[[INSIDE]] :
// SPLIT-LABEL: @overwrites(
// SPLIT: %[[FILL:.*]] = linalg.fill
// SPLIT-NEXT: tensor.insert_slice %{{.*}} into %[[FILL]][1] [4] [1]
func.func @overwrites(%x: tensor<4xf32>, %v: f32) -> tensor<7xf32> {
  %g = linalg.generic #pointwise ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %n = arith.negf %in : f32
    linalg.yield %n : f32
  } -> tensor<4xf32>
  %r = tensor.pad %g low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}

// FUSE-LABEL: @accumulates(
// FUSE: tensor.pad
func.func @accumulates(%x: tensor<4xf32>, %y: tensor<4xf32>, %v: f32) -> tensor<7xf32> {
  %g = linalg.generic #pointwise ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %sum = arith.addf %in, %out : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  %r = tensor.pad %g low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %r : tensor<7xf32>
}

// SPLIT-LABEL: @computed_padding(
// SPLIT: tensor.generate
// REIFY-LABEL: @computed_padding(
// REIFY: : tensor<4xindex> to tensor<6xindex>
// REIFY-NEXT: tensor.cast
func.func @computed_padding(%x: tensor<4xindex>) -> tensor<?xindex> {
  %c2 = arith.constant 2 : index
  %r = tensor.pad %x low[0] high[%c2] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<4xindex> to tensor<?xindex>
  return %r : tensor<?xindex>
}
