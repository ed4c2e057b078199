"""The folds and patterns of scalar ops. Each line of a .rules file is `term => what --canonicalize makes of it`.

`stays` on the right means that nothing may change. Terms are separated by `;`, and a term is one of:

    x                     a function argument, whose type is in VARIABLES
    3:i8                  a constant; `poison` is one too. With no type, it has that of the op's last typed operand
    addi<nsw>(x, 1)       an op, of arith unless it names a dialect, with its flags or predicate
    extsi(x):i32          an op whose result has another type than its last operand
    mulsi_extended(x, y)#1    one of several results
"""

import re
from collections import Counter
from pathlib import Path

import folds
import pytest

import pyopt
from pyopt import registry
from pyopt.checking import check_equivalence, overall
from pyopt.dialects import arith
from pyopt.ir.dialect import load
from pyopt.rewrite.observers import recording

TYPES = {
    "c32": "complex<f32>",
    "i8?": "tensor<?xi8>",
    **{f"{element}x2": f"vector<2x{element}>" for element in ("i1", "i8", "i32", "f32")},
}
VARIABLES = {
    name: TYPES.get(type, type)
    for type, names in {
        "i1": "p q",
        "i8": "x y z",
        "i16": "h",
        "i32": "w",
        "i64": "l",
        "index": "m n",
        "f16": "e",
        "bf16": "b",
        "f32": "f g",
        "f64": "d",
        "c32": "u v",
        "i1x2": "ps",
        "i8x2": "xs ys",
        "i8?": "ts",
    }.items()
    for name in names.split()
}
TERM = re.compile(r"(\[.*\]|[-\w.]+)(?:<([\w ]+)>)?(?:\((.*)\))?(?::([\w?]+))?(#\d)?")
PREDICATES = {"arith.cmpi": arith.INTEGER_PREDICATES, "arith.cmpf": arith.FLOAT_PREDICATES}


def split_operands(text):
    operands, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            operands.append("")
        else:
            operands[-1] += character
    return [operand.strip() for operand in operands]


def spell_flags(name, flags):
    if name in PREDICATES:
        return f"predicate = {PREDICATES[name].index(flags)}"
    if name == "index.cmp":
        return f"pred = #index<cmp_predicate {flags}>"
    if flags in arith.ROUNDING_MODES:
        return f"roundingmode = {arith.ROUNDING_MODES.index(flags)} : i32"
    if flags in ("", "exact"):
        return flags and "isExact"
    key, kind = ("overflowFlags", "overflow") if flags[:3] in ("nsw", "nuw") else ("fastmath", "fastmath")
    return f"{key} = #arith.{kind}<{', '.join(flags.split())}>"


def spell_constant(literal, type):
    if literal == "poison":
        return f"ub.poison : {type}"
    if type.startswith("complex"):
        return f"complex.constant {re.sub(r'(?=[],])', ' : ' + type[8:-1], literal)} : {type}"
    return f"arith.constant {f'dense<{literal}>' if '<' in type else literal} : {type}"


class Function:
    """The text of a function that returns some terms. Equal terms share an op."""

    def __init__(self, terms):
        self.names = {}
        values, types = zip(*[self.add(term.strip()) for term in terms.split(";")], strict=True)
        arguments = [f"%{name}: {type}" for name, type in VARIABLES.items()]
        lines = [f"{name}:{2 if '_extended' in op else 1} = {op}" for op, name in self.names.items()]
        self.text = "\n".join(
            [
                f"func.func @f({', '.join(arguments)}) -> ({', '.join(types)}) {{",
                *lines,
                f"return {', '.join(values)} : {', '.join(types)}\n}}\n",
            ]
        )

    def define(self, op):
        return self.names.setdefault(op, f"%{len(self.names)}")

    def add(self, term, default_type=None):
        """The term's value and type, or None for a constant whose type is not known yet."""
        name, flags, inside, type, pick = TERM.fullmatch(term).groups("")
        type = TYPES.get(type, type)
        if name in VARIABLES:
            return f"%{name}", VARIABLES[name]
        if not inside:
            type = type or default_type
            return type and (self.define(spell_constant(name, type)), type)
        name = name if "." in name else f"arith.{name}"
        terms = split_operands(inside)
        known = [self.add(operand) for operand in terms]
        last_type = [operand for operand in known if operand][-1][1]
        values, types = zip(*[a or self.add(b, last_type) for a, b in zip(known, terms, strict=True)], strict=True)
        results = [
            type or (re.sub(r"(?<![a-wyz])(index|[ibf]+\d+\w*)", "i1", last_type) if "cmp" in name else last_type)
        ]
        if "_extended" in name:
            results.append("i1" if "add" in name else last_type)
        signature = f"({', '.join(types)}) -> ({', '.join(results)})"
        value = self.define(f'"{name}"({", ".join(values)}) {{{spell_flags(name, flags)}}} : {signature}')
        return value + pick, results[pick == "#1"]


def describe(value):
    """What a value computes, whatever the order of the ops and whichever dialect holds its constants."""
    op = value.producer
    if op is None:
        return list(VARIABLES)[value.index]
    if value.constant:
        return f"{value.constant} as {value.type}"
    flags = {name: str(op.attributes.get(name, field.default)) for name, field in op.inherent.items()}
    return op.name, flags, [describe(operand) for operand in op.operands], value.index, str(value.type)


def returned(module):
    return [describe(value) for value in module.body.first.body.terminator.operands]


def read_rules():
    for path in sorted(Path(__file__).parent.rglob("*.rules")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if rule := line.partition("//")[0].strip():
                yield pytest.param(*rule.split(" => "), id=f"{path.name}:{number}")


@pytest.mark.parametrize(("term", "expected"), list(read_rules()))
def test_rule(term, expected):
    before, after = pyopt.parse(Function(term).text), pyopt.parse(Function(term).text)
    pyopt.run_passes(after, "canonicalize{test-convergence}")
    assert returned(after) == returned(before if expected == "stays" else pyopt.parse(Function(expected).text))
    if expected != "stays":
        assert overall(check_equivalence(before, after, trials=4)) != "differ"


def test_the_rules_hold_on_awkward_values_and_reach_every_pattern():
    """A new pattern fails here until a line of a .rules file makes it fire."""
    faults = []
    with recording() as heard:
        for terms, _ in (rule.values for rule in read_rules()):
            faults += folds.faults_in(pyopt.parse(Function(terms).text), terms.split(";"), Counter())
    assert faults == []
    patterns = [each for name in folds.DIALECTS for each in load(registry.find_dialect(name).canonicalizations) or ()]
    assert {pattern.name for pattern in patterns} - set(heard.rewrites) == set()
