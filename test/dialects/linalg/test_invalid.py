"""The rules of generic, map, reduce, pack and the tensor ops, each by one op that breaks it."""

import pytest

import pyopt

FUNCTION = """
!v = tensor<4xf32>  !m = tensor<2x4xf32>  !buffer = memref<4xf32>  #i = affine_map<(i) -> (i)>
func.func @f(%n: index, %x: f32, %v: !v, %m: !m, %long: tensor<8xf32>, %buffer: !buffer, %shape: tensor<2xi32>) {{
  {}
  return
}}
"""


def generic(maps="#i, #i", iterators='"parallel"', ins="%v : !v", body="%a: f32, %b: f32): linalg.yield %a : f32"):
    traits = f"indexing_maps = [{maps}], iterator_types = [{iterators}]"
    return f"linalg.generic {{{traits}}} ins({ins}) outs(%v : !v) {{ ^bb0({body} }} -> !v"


def reduce(dimensions, body="(%a: f32, %b: f32) { linalg.yield %a : f32 }"):
    return f"linalg.reduce ins(%m : !m) outs(%v : !v) dimensions = [{dimensions}] {body}"


def pack(layout):
    return f"linalg.pack %long {layout} into %m : tensor<8xf32> -> !m"


def pad(body):
    return f"tensor.pad %v low[2] high[2] {{ ^bb0({body} }} : !v to tensor<8xf32>"


OPS = {
    generic(maps="#i"): "number of indexing_map (1) to be equal to the number of input/output operands (2)",
    generic(maps="affine_map<(i)[s] -> (i)>, #i"): "unexpected symbols in indexing_map #0",
    generic(maps="affine_map<(i, j) -> (i)>, #i"): "indexing_map #0 to have 1 dim(s)",
    generic(maps="affine_map<(i) -> (0)>, affine_map<(i) -> (0)>"): "non-invertible",
    generic(maps="affine_map<(i) -> (i - 1)>, #i"): "result less than 0",
    generic(maps="affine_map<(i) -> (i + 1)>, #i"): "greater than or equal to 5, but found 4",
    generic(ins="%long : tensor<8xf32>"): "dimension #0 to be 8, but found 4",
    generic(ins="%buffer : !buffer"): "pure tensor or buffer semantics",
    generic(iterators='"sideways"'): "unexpected iterator_type (sideways)",
    generic(body="%a: f32): linalg.yield %a : f32"): "as many non-induction variable region arguments",
    generic(body="%a: i32, %b: f32): linalg.yield %b : f32"): "type of bb argument #0 ('i32')",
    generic(body="%a: f32, %b: f32): linalg.yield"): "number of yield values (0)",
    generic(body="%a: f32, %b: f32): linalg.yield %n : index"): "type of yield operand 1 ('index')",
    generic(body="%a: f32, %b: f32): linalg.index 1 : index  linalg.yield %a : f32"): "number of loops (1)",
    "linalg.generic {indexing_maps = []} outs(%v : !v) {}": 'expected "iterator_types" array attribute',
    "linalg.index 0 : index": "expected parent op with LinalgOp interface",
    "linalg.exp ins(%v : !v) outs(%v : !v)": "number of tensor results (0)",
    "linalg.exp ins(%v : !v) outs(%v : !v) -> !m": "to match type of corresponding result",
    "linalg.map ins(%v : !v) outs(%v : !v) (%a: i8, %b: f32) { linalg.yield %b : f32 }": "match bbArg type 'i8'",
    "linalg.map { math.exp }": "expected 1 or more operands, but found 0",
    "linalg.transpose permutation = [1, 0]": "expected 2 operands, but found 0",
    "linalg.transpose ins(%m : !m) outs(%m : !m) permutation = [1, 0]": "dim(result, 0) = 2 doesn't match",
    "linalg.broadcast ins(%v : !v) outs(%m : !m) dimensions = [1]": "input dim 0 should match init dim 0",
    reduce("1"): "init dimensions [4] doesn't match input dimensions after reduction [2]",
    reduce("2"): "should be in the range [0, 1]",
    reduce("1, 0"): "should be in increasing order",
    reduce("0", "(%a: f32) { linalg.yield %a : f32 }"): "mismatching number of operands and block arguments",
    pack("inner_dims_pos = [0] inner_tiles = [0]"): "invalid zero tile factor",
    pack("inner_dims_pos = [0] inner_tiles = [-4]"): "mismatch in inner tile sizes",
    pack("outer_dims_perm = [1] inner_dims_pos = [0] inner_tiles = [4]"): "invalid outer_dims_perm vector",
    pack("padding_value(%n : index) inner_dims_pos = [0] inner_tiles = [4]"): "expected padding_value has 'f32'",
    pad("%i: i32): tensor.yield %x : f32"): "block argument 1 to be an index",
    pad("%i: index): tensor.yield %i : index"): "yield type to match shape element type",
    "tensor.extract %m[%n] : !m": "incorrect number of indices",
    "tensor.from_elements %x : !v": "got 1 operands and 4 types",
    "tensor.concat dim(1) %v : (!v) -> !v": "must be less than the tensor rank",
    "tensor.reshape %v(%shape) : (!v, tensor<2xi32>) -> !m": "same number of elements",
    "tensor.reshape %v(%shape) : (!v, tensor<2xi32>) -> !v": "length of shape operand differs",
    "tensor.extract_slice %v[-1] [4] [1] : !v to !v": "offsets to be non-negative",
    "tensor.insert_slice %v into %m[2, 0] [1, 4] [1, 1] : !v into !m": "offset 0 is out-of-bounds: 2 >= 2",
}


@pytest.mark.parametrize(("op", "message"), OPS.items(), ids=OPS.values())
def test_error(op, message):
    with pytest.raises(pyopt.Error) as caught:
        pyopt.parse(FUNCTION.format(op))
    assert message in str(caught.value)
