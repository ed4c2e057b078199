"""Runs each tensor and linalg pattern alone, on the cases in the `.cases` files.

A case is a line `fires NAME` or `stays NAME: why`, and then the indented body of a function. The function takes those
of ARGUMENTS that it uses, and returns the values whose names start with `%r`.
"""

import re
from pathlib import Path

import pytest

import pyopt
from pyopt.checking.equivalence import check_equivalence, overall
from pyopt.ir.attributes import TypeAttr
from pyopt.ir.types import FunctionType
from pyopt.patterns import linalg, tensor
from pyopt.rewrite.observers import recording
from pyopt.rewrite.pattern import loaded
from pyopt.transforms import empty_tensors
from pyopt.transforms.fusion import bubble_reshapes
from pyopt.transforms.layouts import simplify_packing
from pyopt.transforms.layouts.fold_packing import fold_packing_patterns
from pyopt.transforms.named_ops import elementwise_op
from pyopt.transforms.slices import subsets
from pyopt.transforms.unit_dims import cleanup, dropping, ranks

PRELUDE = """
!v = tensor<4xf32>  !long = tensor<8xf32>  !d = tensor<?xf32>  !dd = tensor<?x?xf32>  !row = tensor<1x4xf32>
!m = tensor<2x4xf32>  !t = tensor<4x2xf32>  !sq = tensor<4x4xf32>  !cube = tensor<2x2x2xf32>
#i = affine_map<(i) -> (i)>  #ij = affine_map<(i, j) -> (i, j)>
#j = affine_map<(i, j) -> (j)>
#copy = {indexing_maps = [#i, #i], iterator_types = ["parallel"]}
#copy2 = {indexing_maps = [#ij, #ij], iterator_types = ["parallel", "parallel"]}
"""
ARGUMENTS = {name: f"!{name}" for name in ("v", "long", "d", "dd", "row", "m", "t", "sq", "cube")}
ARGUMENTS |= {"w": "!v", "e": "!d", "x": "f32", "y": "f32", "n": "index", "ints": "tensor<4xi32>"}
ARGUMENTS |= {"buffer": "memref<4xf32>", "nothing": "memref<0xf32>"}
CONSTANTS = "".join(f"%c{number} = arith.constant {number} : index\n" for number in (0, 1, 2, 4, 9))

PATTERNS = [
    *loaded([*tensor.DIALECT_PATTERNS, *tensor.PATTERNS, *linalg.DIALECT_PATTERNS, *linalg.PATTERNS]),
    *subsets.PATTERNS,
    *subsets.CONSECUTIVE_PATTERNS,
    *subsets.CONSTANT_PATTERNS,
    *subsets.RESHAPE_PATTERNS,
    *bubble_reshapes.PATTERNS,
    *empty_tensors.PATTERNS,
    *simplify_packing.PATTERNS,
    *fold_packing_patterns(),
    *dropping.dropping_patterns(ranks.Reshapes()),
    *cleanup.SLICE_PATTERNS,
    cleanup.move_init_to_input,
    elementwise_op.named_to_elementwise,
    elementwise_op.transposes_into_elementwise,
]
CASES = [
    case
    for file in sorted(Path(__file__).parent.rglob("*.cases"))
    for case in re.findall(r"^(fires|stays) (\w+).*\n((?:  .*\n)+)", file.read_text(), re.MULTILINE)
]


def program(body):
    arguments = ", ".join(f"%{name}: {type}" for name, type in ARGUMENTS.items() if re.search(rf"%{name}\b", body))
    root = pyopt.parse(f"{PRELUDE} func.func @f({arguments}) {{\n{CONSTANTS}{body} return\n}}")
    function = root.body.first
    results = [op.result for op in function.body.ops if op.results and (op.result.name or "").startswith("r")]
    function.body.terminator.set_operands(results)
    signature = FunctionType(function.body.argument_types, [result.type for result in results])
    function.set_attribute("function_type", TypeAttr(signature))
    return root


@pytest.mark.parametrize(("outcome", "name", "body"), CASES, ids=[f"{name}-{outcome}" for outcome, name, _ in CASES])
def test_pattern(outcome, name, body):
    before, after = program(body), program(body)
    with recording() as heard:
        assert pyopt.apply_greedily(after, [pattern for pattern in PATTERNS if pattern.name == name])
    pyopt.verify(after)
    assert (name in heard.rewrites) == (outcome == "fires")
    if outcome == "fires":
        verdicts = check_equivalence(before, after, trials=3)
        assert overall(verdicts) == "agree", str(verdicts[0])


def test_each_pattern_has_a_case_of_each_kind():
    wanted = {(outcome, pattern.name) for outcome in ("fires", "stays") for pattern in PATTERNS}
    assert {(outcome, name) for outcome, name, _ in CASES} == wanted
