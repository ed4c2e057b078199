"""The rules of arith, math, complex, index, ub, scf and cf. invalid.txt has each error above the ops that cause it."""

from pathlib import Path

import pytest

import pyopt

FUNCTION = """
func.func @f(%i: i32, %f: f32, %c: i1, %n: index, %v: vector<4xi32>, %t: tensor<4xf32>) {{
  %z = arith.constant 0 : index
  {}
  return
}}
"""
CASES = [case.split("\n", 1) for case in Path(__file__).with_name("invalid.txt").read_text().split("\n\n")]


@pytest.mark.parametrize(("comment", "ops"), CASES, ids=[comment[3:60] for comment, _ in CASES])
def test_error(comment, ops):
    with pytest.raises(pyopt.Error) as caught:
        pyopt.parse(FUNCTION.format(ops), allow_unregistered=True)
    assert f"error: {comment.removeprefix('// ')}" in str(caught.value)
