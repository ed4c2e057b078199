"""Code asks an op what it is, by its class or an interface.

A test of its name, or of its dialect's, would be silently wrong for a new op.
"""

import ast
import re
from pathlib import Path

import pytest

from pyopt import registry

PACKAGE = Path(__file__).parents[1] / "pyopt"
DIALECT_NAME = re.compile("|".join(registry.DIALECTS))
OP_NAME = re.compile(rf"({DIALECT_NAME.pattern})\.[\w.]*")
DISPATCH = {"RULES", "OP_CLASSES"}
"""The tables that find an op's class and its rules. An op that they lack is an error, and gets no default."""


def spells(name, tree, tables=()):
    return any(
        (isinstance(node, ast.Constant) and isinstance(node.value, str) and name.fullmatch(node.value))
        or (isinstance(node, ast.Name) and node.id in tables)
        for node in ast.walk(tree)
    )


def sides(node):
    """What an expression compares with each other, or looks up in each other."""
    match node:
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get" | "startswith"), [key, *_]):
            return [table, key]
        case ast.Match(subject, cases):
            return [subject, *[case.pattern for case in cases]]
    return []


def is_attribute(node, name):
    return isinstance(node, ast.Attribute) and node.attr == name


def reads_a_dialect(node):
    """`op.dialect`, or the same cut from the op's name."""
    match node:
        case ast.Subscript(ast.Call(ast.Attribute(text, "partition" | "split"))):
            return is_attribute(text, "name")
    return is_attribute(node, "dialect")


def keys_a_table_by_op_name(node):
    """Such a table may be filled anywhere, so its keys cannot be seen."""
    is_key = any(ast.unparse(side) == "op.name" for side in sides(node))
    return is_key and any(isinstance(s, ast.Name) and s.id.isupper() and s.id not in DISPATCH for s in sides(node))


def comparisons(tree, reads_it, name):
    """Where what `reads_it` accepts meets a literal that fits `name`, or a table that holds one."""
    assignments = [node for node in tree.body if isinstance(node, (ast.Assign, ast.AnnAssign))]
    targets = [
        target
        for node in assignments
        if spells(name, node)
        for target in getattr(node, "targets", None) or [node.target]
    ]
    tables = {target.id for target in targets if isinstance(target, ast.Name)}
    return [
        node
        for node in ast.walk(tree)
        if any(map(reads_it, sides(node))) and any(spells(name, side, tables) for side in sides(node))
    ]


def lines_that_test_a_name(source, may_look_up=False):
    tree = ast.parse(source)
    found = comparisons(tree, lambda side: is_attribute(side, "name"), OP_NAME)
    found += [*comparisons(tree, reads_a_dialect, DIALECT_NAME), *filter(keys_a_table_by_op_name, ast.walk(tree))]
    return sorted({node.lineno for node in found if not (may_look_up and isinstance(node, ast.Subscript))})


@pytest.mark.parametrize(
    "source",
    [
        "op.name == 'arith.addf'",
        "op.name.startswith(('math.', 'arith.div'))",
        "SUMS = 'arith.addf', 'arith.addi'\nop.name in SUMS",
        "FIRST = {'memref.view': 2}\nFIRST.get(op.name, 0)",
        "{'affine.load': 1}[op.name]",
        "match op.name:\n case 'scf.for': pass",
        "op.dialect != 'math'",
        "op.dialect in ('arith', 'math')",
        "SCALAR = {'arith', 'math'}\nop.dialect in SCALAR",
        "match op.dialect:\n case 'affine': pass",
        "op.name.partition('.')[0] == 'linalg'",
        "from elsewhere import ROUNDING\nop.name in ROUNDING",
        "MEANINGS.get(op.name, unknown)",
    ],
)
def test_the_search_finds_each_way_to_do_it(source):
    assert lines_that_test_a_name(source)


def test_no_code_tests_an_op_by_its_name():
    """An execution rule may serve a table's rows and look its own row up, since an op with no rule is an error."""
    found = [
        f"{file.relative_to(PACKAGE)}:{line}"
        for file in sorted(PACKAGE.rglob("*.py"))
        for line in lines_that_test_a_name(file.read_text("utf-8"), may_look_up="rules" in file.parts)
    ]
    assert not found, "\n".join(found)
