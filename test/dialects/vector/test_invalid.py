"""The rules of the vector ops."""

import pytest

import pyopt

FUNCTION = """
func.func @f(%a: vector<2x3xf32>, %r: vector<3xf32>, %w: vector<[3]xf32>, %s: f32, %m: vector<3xi1>, %i: index,
             %b: memref<4x6xf32>, %strided: memref<4xf32, strided<[2]>>) {{
  vector.{}
  return
}}
"""
MAPS = "indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]"
DOT = "%r, %r, %s : vector<3xf32>, vector<3xf32> into f32"
SUM = "vector.reduction <add>, %r : vector<3xf32> into f32"
CASES = {
    "at least one contracting dimension": f'contract {{{MAPS}, iterator_types = ["parallel"]}} {DOT}',
    "unexpected iterator_type (window)": f'contract {{{MAPS}, iterator_types = ["window"]}} {DOT}',
    "for kind 'xor'": "reduction <xor>, %r : vector<3xf32> into f32",
    "unsupported reduction rank: 2": "reduction <add>, %a : vector<2x3xf32> into f32",
    "is incompatible with source type": "multi_reduction <add>, %a, %r [1] : vector<2x3xf32> to vector<3xf32>",
    "only #2 operand dim to be scalable": "outerproduct %w, %r : vector<[3]xf32>, vector<3xf32>",
    "position attribute #2": "extract %a[0, 3] : f32 from vector<2x3xf32>",
    "rank to match the dest vector rank": "insert %s, %a[0] : f32 into vector<2x3xf32>",
    "dimension 0 to be confined to [1, 4)": "extract_strided_slice %r {offsets = [2], sizes = [2], strides = [1]}"
    " : vector<3xf32> to vector<2xf32>",
    "dimension mismatch (3 vs. [3])": "broadcast %r : vector<3xf32> to vector<[3]xf32>",
    "number of elements at source (6)": "shape_cast %a : vector<2x3xf32> to vector<5xf32>",
    "minor 1-D vectors must be equal": "bitcast %r : vector<3xf32> to vector<1xi64>",
    "mask index #1 out of range": "shuffle %r, %r [6] : vector<3xf32>, vector<3xf32>",
    "even number of elements": "deinterleave %r : vector<3xf32> -> vector<1xf32>",
    "requires 2 indices": "transfer_read %b[%i], %s : memref<4x6xf32>, vector<3xf32>",
    "should not have broadcast": "transfer_write %r, %b[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>}"
    " : vector<3xf32>, memref<4x6xf32>",
    "must have unit stride": "load %strided[%i] : memref<4xf32, strided<[2]>>, vector<2xf32>",
    "shape to match mask shape": "maskedstore %b[%i, %i], %m, %w : memref<4x6xf32>, vector<3xi1>, vector<[3]xf32>",
    "all mask dim sizes to be zeros": "constant_mask [0, 1] : vector<2x3xi1>",
    "only one operation to mask": f"mask %m {{ {SUM} {SUM} }} : vector<3xi1> -> f32",
    "MaskableOpInterface": "mask %m { arith.negf %s : f32 } : vector<3xi1> -> f32",
    "doesn't expect a passthru": f"mask %m, %s {{ {SUM} }} : vector<3xi1> -> f32",
    "not set when printing strings": 'print %s : f32 str "s"',
}


@pytest.mark.parametrize("message", CASES)
def test_error(message):
    with pytest.raises(pyopt.Error) as caught:
        pyopt.parse(FUNCTION.format(CASES[message]))
    assert message in caught.value.message
