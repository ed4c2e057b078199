"""Floats, strings and names as `mlir-opt` 22 spells them."""

import pytest

from pyopt.support.floats import FORMATS
from pyopt.support.spelling import name_or_string, quote, spell_float, unquote

FLOATS = [
    (0.0, "f32", "0.000000e+00"),
    (-0.0, "f32", "-0.000000e+00"),
    (0.1, "f32", "1.000000e-01"),
    (0.7, "f32", "0.699999988"),
    (3.14159265, "f32", "3.14159274"),
    (1.23456789e-7, "f32", "1.23456786E-7"),
    (1234567.0, "f32", "0x4996B438"),
    (3.4028234e38, "f32", "3.40282347E+38"),
    (float("-inf"), "f32", "0xFF800000"),
    (float("nan"), "f16", "0x7E00"),
    (0.1, "f16", "9.997550e-02"),
    (0.1, "bf16", "1.000980e-01"),
    (1 / 3, "f64", "0.33333333333333331"),
    (5e-324, "f64", "4.940660e-324"),
]


@pytest.mark.parametrize(("value", "format", "text"), FLOATS)
def test_floats(value, format, text):
    assert spell_float(FORMATS[format].encode(value), FORMATS[format]) == text


@pytest.mark.parametrize(
    ("value", "literal"),
    [("a b", '"a b"'), ('"\\', r'"\22\\"'), ("\n\t\x7f", r'"\0A\09\7F"'), ("é", r'"\C3\A9"'), ("\udcff", r'"\FF"')],
)
def test_strings(value, literal):
    assert (quote(value), unquote(literal)) == (literal, value)


def test_named_escapes_are_read():
    assert unquote(r'"\n\t\"\\n\c3\a9"') == '\n\t"\\né'


def test_only_identifiers_go_unquoted():
    names = ["a.b$1", "_x", "1a", "$a", "a-b", "é", ""]
    assert list(map(name_or_string, names)) == ["a.b$1", "_x", '"1a"', '"$a"', '"a-b"', r'"\C3\A9"', '""']
