"""Strides, and what they allow."""

import pytest

from pyopt.dialects.memref import is_collapsible
from pyopt.dialects.memref.layout import is_strided, strided
from pyopt.support.diagnostics import Source
from pyopt.syntax.reader import parse_part


def memref(text):
    return parse_part(Source(f"memref<{text}>", "type"), "type")


@pytest.mark.parametrize(
    ("type", "layout"),
    [
        ("2x3x4xf32", "strided<[12, 4, 1]>"),
        ("2x?x4xf32", "strided<[?, 4, 1]>"),
        ("2x0x4xf32", "strided<[?, 4, 1]>"),
        ("2x3xf32, affine_map<(i, j)[s] -> (i * s + j * 2 + 5)>", "strided<[?, 2], offset: 5>"),
        ("2x3xf32, affine_map<(i, j)[s] -> ((j + s) * 3)>", "strided<[0, 3], offset: ?>"),
    ],
)
def test_strides_follow_from_the_layout(type, layout):
    assert str(strided(memref(type))) == layout


@pytest.mark.parametrize(
    "type", ["*xf32", "4xf32, affine_map<(i) -> (i mod 2)>", "2x2xf32, affine_map<(i, j) -> (j, i)>"]
)
def test_some_types_have_no_strides(type):
    assert not is_strided(memref(type))


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ("?x?xf32", True),
        ("3x4xf32, strided<[8, 2], offset: ?>", True),
        ("1x4xf32, strided<[9, 1]>", True),
        ("3x4xf32, strided<[5, 1]>", False),
        ("3x4xf32, strided<[?, 1]>", False),
        ("3x?xf32, strided<[4, 1]>", False),
    ],
)
def test_axes_collapse_only_where_they_are_provably_contiguous(type, expected):
    assert is_collapsible(memref(type), [[0, 1]]) == expected
