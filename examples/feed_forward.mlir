// A feed-forward block as a front end prints it: x + gelu(rms_norm(x) @ w1^T + b1) @ w2^T.
//
//   pyopt --optimize examples/feed_forward.mlir --explain --print-cost --report=report.html -o /dev/null

#all = affine_map<(d0, d1) -> (d0, d1)>
#row = affine_map<(d0, d1) -> (d0)>
#column = affine_map<(d0, d1) -> (d1)>
#each = affine_map<(d0) -> (d0)>

func.func @feed_forward(%x: tensor<64x256xf32>, %w1: tensor<1024x256xf32>, %b1: tensor<1024xf32>,
                        %w2: tensor<256x1024xf32>) -> tensor<64x256xf32> {
  %zero = arith.constant 0.0 : f32
  %half = arith.constant 0.5 : f32
  %one = arith.constant 1.0 : f32
  %width = arith.constant 256.0 : f32
  %epsilon = arith.constant 1.0e-06 : f32
  %root_half = arith.constant 0.707106769 : f32
  %rows = tensor.empty() : tensor<64xf32>
  %narrow = tensor.empty() : tensor<64x256xf32>
  %wide = tensor.empty() : tensor<64x1024xf32>

  %square = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<64x256xf32>) outs(%narrow : tensor<64x256xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = arith.mulf %in, %in : f32
    linalg.yield %0 : f32
  } -> tensor<64x256xf32>
  %zero_rows = linalg.fill ins(%zero : f32) outs(%rows : tensor<64xf32>) -> tensor<64xf32>
  %sum = linalg.generic {indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
      ins(%square : tensor<64x256xf32>) outs(%zero_rows : tensor<64xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = arith.addf %in, %out : f32
    linalg.yield %0 : f32
  } -> tensor<64xf32>
  %mean = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%sum : tensor<64xf32>) outs(%rows : tensor<64xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = arith.divf %in, %width : f32
    linalg.yield %0 : f32
  } -> tensor<64xf32>
  %scale = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%mean : tensor<64xf32>) outs(%rows : tensor<64xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = arith.addf %in, %epsilon : f32
    %1 = math.rsqrt %0 : f32
    linalg.yield %1 : f32
  } -> tensor<64xf32>
  %normed = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%x, %scale : tensor<64x256xf32>, tensor<64xf32>) outs(%narrow : tensor<64x256xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %0 = arith.mulf %in, %in_0 : f32
    linalg.yield %0 : f32
  } -> tensor<64x256xf32>

  %w1_shape = tensor.empty() : tensor<256x1024xf32>
  %w1_t = linalg.transpose ins(%w1 : tensor<1024x256xf32>) outs(%w1_shape : tensor<256x1024xf32>) permutation = [1, 0]
  %zero_wide = linalg.fill ins(%zero : f32) outs(%wide : tensor<64x1024xf32>) -> tensor<64x1024xf32>
  %up = linalg.matmul ins(%normed, %w1_t : tensor<64x256xf32>, tensor<256x1024xf32>)
      outs(%zero_wide : tensor<64x1024xf32>) -> tensor<64x1024xf32>
  %biased = linalg.generic {indexing_maps = [#all, #column, #all], iterator_types = ["parallel", "parallel"]}
      ins(%up, %b1 : tensor<64x1024xf32>, tensor<1024xf32>) outs(%wide : tensor<64x1024xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %0 = arith.addf %in, %in_0 : f32
    linalg.yield %0 : f32
  } -> tensor<64x1024xf32>
  %gelu = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%biased : tensor<64x1024xf32>) outs(%wide : tensor<64x1024xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = arith.mulf %in, %root_half : f32
    %1 = math.erf %0 : f32
    %2 = arith.addf %1, %one : f32
    %3 = arith.mulf %2, %half : f32
    %4 = arith.mulf %in, %3 : f32
    linalg.yield %4 : f32
  } -> tensor<64x1024xf32>

  %w2_shape = tensor.empty() : tensor<1024x256xf32>
  %w2_t = linalg.transpose ins(%w2 : tensor<256x1024xf32>) outs(%w2_shape : tensor<1024x256xf32>) permutation = [1, 0]
  %zero_narrow = linalg.fill ins(%zero : f32) outs(%narrow : tensor<64x256xf32>) -> tensor<64x256xf32>
  %down = linalg.matmul ins(%gelu, %w2_t : tensor<64x1024xf32>, tensor<1024x256xf32>)
      outs(%zero_narrow : tensor<64x256xf32>) -> tensor<64x256xf32>
  %y = linalg.generic {indexing_maps = [#all, #all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%x, %down : tensor<64x256xf32>, tensor<64x256xf32>) outs(%narrow : tensor<64x256xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %0 = arith.addf %in, %in_0 : f32
    linalg.yield %0 : f32
  } -> tensor<64x256xf32>
  return %y : tensor<64x256xf32>
}
