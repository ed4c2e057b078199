// pyopt --linalg-generalize-for-fusion --linalg-fuse-into-readers --linalg-raise-softmax
func.func @weights(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %lowest = arith.constant 0xFF800000 : f32
  %zero = arith.constant 0.0 : f32
  %rows = tensor.empty() : tensor<2xf32>
  %all = tensor.empty() : tensor<2x4xf32>
  %lows = linalg.fill ins(%lowest : f32) outs(%rows : tensor<2xf32>) -> tensor<2xf32>
  %max = linalg.reduce { arith.maximumf } ins(%x : tensor<2x4xf32>) outs(%lows : tensor<2xf32>) dimensions = [1]
  %maxima = linalg.broadcast ins(%max : tensor<2xf32>) outs(%all : tensor<2x4xf32>) dimensions = [1]
  %shifted = linalg.sub ins(%x, %maxima : tensor<2x4xf32>, tensor<2x4xf32>) outs(%all : tensor<2x4xf32>) -> tensor<2x4xf32>
  %powers = linalg.exp ins(%shifted : tensor<2x4xf32>) outs(%all : tensor<2x4xf32>) -> tensor<2x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%rows : tensor<2xf32>) -> tensor<2xf32>
  %sum = linalg.reduce { arith.addf } ins(%powers : tensor<2x4xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  %sums = linalg.broadcast ins(%sum : tensor<2xf32>) outs(%all : tensor<2x4xf32>) dimensions = [1]
  %y = linalg.div ins(%powers, %sums : tensor<2x4xf32>, tensor<2x4xf32>) outs(%all : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}
