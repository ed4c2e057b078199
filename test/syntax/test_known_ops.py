"""Holds ops that are built again from their text to ops that are parsed."""

from pathlib import Path

import pytest

from pyopt import Error
from pyopt.support.diagnostics import Source
from pyopt.syntax.printer import PrintOptions, print_op
from pyopt.syntax.reader import Reader
from pyopt.syntax.sources import SPLIT_MARKER, read_source, split_source

ROOT = Path(__file__).parents[2]
ARGUMENTS = "%outer: f32, %t: tensor<2xf32>, %longer_name: tensor<2xf32>, %i: index, %j: index, %m: memref<9x9xf32>"


def outcome(text, remember):
    reader = Reader(Source(text), allow_unregistered=True)
    if not remember:
        reader.readers["OPERATION"] = reader._operation
    try:
        return print_op(reader.read_file(implicit_module=True), PrintOptions(generic=True, locations=True))
    except Error as error:
        return str(error)


def generic(operand="%t", body="%y = arith.addf %x, %outer : f32\nlinalg.yield %y : f32"):
    traits = '{indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}'
    return f"linalg.generic {traits} outs({operand} : tensor<2xf32>) {{\n^bb0(%x: f32):\n{body}\n}} -> tensor<2xf32>"


def function(*ops, arguments=ARGUMENTS):
    """Each op is followed by a result's name, as the one before it was."""
    lines = [op if op.startswith("%") else f"%r{number} = {op}" for number, op in enumerate(ops)]
    return "\n".join([f"func.func @f({arguments}) {{", *lines, '%end = "test.end"() : () -> i1', "}\n"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (function(generic(), generic("%longer_name")), "linalg.generic"),
        (function(generic()) + function(generic()), "arith.addf"),
        (function(generic()) + function(generic(), arguments=ARGUMENTS.replace("f32", "f16", 1)), "different type"),
        (function(generic()) + function(generic(), arguments="%t: tensor<2xf32>"), "undeclared SSA value"),
        (function(generic(), generic("%outer")), "expects different type"),
        (function(generic(), "%y = arith.negf %outer : f32", generic()), "redefinition of SSA value '%y'"),
        (function(*2 * [generic(body='linalg.yield %x : f32 loc("there")')]), '"there"'),
        (function(*2 * [generic(body="%a = arith.negf %b : f32\n%b = arith.negf %x : f32")]), "arith.negf"),
        (function("affine.load %m[%i, %j] : memref<9x9xf32>", "affine.load %m[%i, %i] : memref<9x9xf32>"), "(d0, d0)"),
        (function('"test.op"(%i) {a = "%i"} : (index) -> i1', '"test.op"(%j) {a = "%j"} : (index) -> i1'), '"%j"'),
        (function("arith.constant 1", "arith.constant 1\n : i8"), "i8"),
        (
            function(
                *[
                    f"linalg.exp ins({x} : tensor<2xf32>) outs(%t : tensor<2xf32>) -> tensor<2xf32>"
                    for x in ("%r0", "%r0", "%r1")
                ]
            ),
            "math.exp",
        ),
        (
            function(
                *[
                    f"linalg.map {{ math.exp }} ins({x} : tensor<2xf32>) outs(%t : tensor<2xf32>)"
                    for x in ("%t", "%r0", "%r1")
                ]
            ),
            "math.exp",
        ),
    ],
)
def test_a_repeated_op_means_what_it_would_alone(text, expected):
    assert outcome(text, remember=True) == outcome(text, remember=False)
    assert expected in outcome(text, remember=True)


def test_a_repeated_op_is_parsed_once():
    reader = Reader(Source(function(generic(), generic("%longer_name"), generic("%r0"))), allow_unregistered=True)
    known, parsed = reader.readers["OPERATION"], []
    known.read = lambda token: parsed.append(op := reader._operation(token)) or op
    reader.read_file(implicit_module=True)
    assert [op.name for op in parsed].count("linalg.generic") == 1


def test_the_projects_files_read_the_same_either_way():
    for file in sorted([*ROOT.glob("test/**/*.mlir"), *ROOT.glob("examples/**/*.mlir")]):
        for section in split_source(read_source(str(file)), SPLIT_MARKER):
            twice = 2 * f"module {{\n{section.text}\n}}\n" if "\n#" not in section.text else section.text
            assert outcome(twice, remember=True) == outcome(twice, remember=False), file
