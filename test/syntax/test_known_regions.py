"""Holds regions that are built again from their text to regions that are parsed."""

from pathlib import Path

import pytest

from pyopt import Error
from pyopt.support.diagnostics import Source
from pyopt.syntax.printer import PrintOptions, print_op
from pyopt.syntax.reader import Reader
from pyopt.syntax.sources import SPLIT_MARKER, read_source, split_source

ROOT = Path(__file__).parents[2]
BODY = "{ ^bb0(%x: f32): %y = arith.addf %x, %outer : f32 }"


def outcome(text, remember):
    reader = Reader(Source(text), allow_unregistered=True)
    if not remember:
        reader.readers["REGION"] = reader._region
    try:
        return print_op(reader.read_file(implicit_module=True), PrintOptions(generic=True, locations=True))
    except Error as error:
        return str(error)


def holder(body=BODY):
    return f'"test.holder"() ({body}) : () -> ()\n'


def function(name, *statements, arguments="%outer: f32"):
    return f"func.func @{name}({arguments}) {{\n{''.join(statements)}return }}\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (function("f", holder(), holder()), 'loc("<string>":3:'),
        (function("f", holder()) + function("g", holder(), arguments="%other: f32, %outer: f32"), "arith.addf"),
        (function("f", holder()) + function("g", holder(), arguments="%outer: f16"), "expects different type"),
        (function("f", holder()) + function("g", holder(), arguments=""), "undeclared SSA value"),
        (function("f", holder(), "%y = arith.negf %outer : f32\n", holder()), "redefinition of SSA value '%y'"),
        (2 * holder('{ "test.use"(%v) : (f32) -> () %v = "test.make"() : () -> f32 }'), "test.use"),
        (2 * holder('{ "test.op"() : () -> () loc("there") }'), '"there"'),
    ],
)
def test_a_repeated_body_means_what_it_would_alone(text, expected):
    assert outcome(text, remember=True) == outcome(text, remember=False)
    assert expected in outcome(text, remember=True)


def test_the_projects_files_read_the_same_either_way():
    for file in sorted([*ROOT.glob("test/fusion/*.mlir"), *ROOT.glob("examples/**/*.mlir")]):
        for section in split_source(read_source(str(file)), SPLIT_MARKER):
            assert outcome(section.text, remember=True) == outcome(section.text, remember=False), file
