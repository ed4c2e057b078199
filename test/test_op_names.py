"""Code asks an op what it is, by its class or an interface. A test of its name would be silently wrong for a new op."""

import ast
import re
from pathlib import Path

import pytest

from pyopt import registry

PACKAGE = Path(__file__).parents[1] / "pyopt"
OP_NAME = re.compile(rf"({'|'.join(registry.DIALECTS)})\.[\w.]*")


def spells_an_op_name(tree, tables=()):
    return any(
        (isinstance(node, ast.Constant) and isinstance(node.value, str) and OP_NAME.fullmatch(node.value))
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


def lines_that_test_a_name(source, may_look_up=False):
    tree = ast.parse(source)
    assignments = [node for node in tree.body if isinstance(node, (ast.Assign, ast.AnnAssign))]
    targets = [
        target
        for node in assignments
        if spells_an_op_name(node)
        for target in getattr(node, "targets", None) or [node.target]
    ]
    tables = {target.id for target in targets if isinstance(target, ast.Name)}
    return [
        node.lineno
        for node in ast.walk(tree)
        if not (may_look_up and isinstance(node, ast.Subscript))
        and any(isinstance(side, ast.Attribute) and side.attr == "name" for side in sides(node))
        and any(spells_an_op_name(side, tables) for side in sides(node))
    ]


@pytest.mark.parametrize(
    "source",
    [
        "op.name == 'arith.addf'",
        "op.name.startswith(('math.', 'arith.div'))",
        "SUMS = 'arith.addf', 'arith.addi'\nop.name in SUMS",
        "FIRST = {'memref.view': 2}\nFIRST.get(op.name, 0)",
        "{'affine.load': 1}[op.name]",
        "match op.name:\n case 'scf.for': pass",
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
