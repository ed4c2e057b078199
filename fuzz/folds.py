"""Executes what --canonicalize makes of scalar terms, on signed zeros, NaN, infinities and each type's limits.

python fuzz/folds.py [PAIRS] [SEED]    every op alone, then so many random terms of two or three ops

The ops and their types are found by asking the verifier, so a new op or fold is tried without being listed here.
"""

import itertools
import math
import random
import sys
from functools import cache
from typing import NamedTuple

import numpy as np

import pyopt
from pyopt import registry
from pyopt.dialects.math import Elementary
from pyopt.interpreter import Array, Machine, Unsupported
from pyopt.interpreter.machine import Frame, find_rule
from pyopt.interpreter.numbers import format_of
from pyopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from pyopt.ir.core import OP_CLASSES, Op
from pyopt.ir.traits import Trait
from pyopt.ir.types import ComplexType, FloatType, IndexType, ShapedType, bit_width

DIALECTS = "arith", "math", "index", "complex"
_TYPES = "i1, i8, i32, i64, index, f16, f32, f64, complex<f32>"
_SCALE = "f8E8M0FNU"
_CHOICES = {
    "predicate": [str(number) for number in range(16)],
    "pred": [f"#index<cmp_predicate {sign}{test}>" for sign in "su" for test in ("lt", "le", "gt", "ge")]
    + ["#index<cmp_predicate eq>", "#index<cmp_predicate ne>"],
    "fastmath": [f"#arith.fastmath<{flags}>" for flags in ("none", "nnan", "nsz", "nnan,nsz", "nnan,ninf,nsz")],
    "overflowFlags": [f"#arith.overflow<{flags}>" for flags in ("none", "nsw", "nuw")],
    "isExact": [None, "unit"],
}
"""The values to try for an attribute. Flags that allow other roundings promise nothing that could be compared."""
_A_BATCH = 200


def _parse_attributes(text):
    (op,) = pyopt.parse(f"func.func private @f() attributes {{a.b = [{text}]}}").body.ops
    return op.attributes["a.b"].items


@cache
def _types(text):
    return [attribute.value for attribute in _parse_attributes(text)]


@cache
def _attribute(text):
    return _parse_attributes(text)[0]


def _empty_function(argument_types, result_types):
    arguments = ", ".join(f"%a{at}: {type}" for at, type in enumerate(argument_types))
    results = ", ".join(map(str, result_types))
    return pyopt.parse(f"func.func @f({arguments}) -> ({results}) {{ ub.unreachable }}")


@cache
def _scratch_function(argument_types):
    return _empty_function(argument_types, ()).body.first


class Form(NamedTuple):
    """One valid way to write an op."""

    kind: type[Op]
    operand_types: tuple
    result_types: tuple
    attributes: tuple

    def build(self, operands):
        return self.kind(operands, self.result_types, dict(self.attributes))

    def is_valid(self):
        body = _scratch_function(self.operand_types).body
        op = self.build(body.arguments)
        body.insert(op, body.first)
        try:
            pyopt.verify(op)
        except pyopt.Error:
            return False
        finally:
            op.erase()
        return True


def scalar_ops():
    for name in DIALECTS:
        registry.op_names(name)  # That loads the rarer ops too.
    return [
        kind
        for name, kind in OP_CLASSES.items()
        if name == kind.name and name.partition(".")[0] in DIALECTS and not kind.traits & Trait.CONSTANT
    ]


def _signatures():
    """Lists of signatures, the commonest first. An op takes its own from the first list that has any."""
    types, (bit, scale) = _types(_TYPES), _types(f"i1, {_SCALE}")
    pairs = list(itertools.product(types, repeat=2))
    yield [((a,), (b,)) for a, b in pairs]
    yield [((a,), (b,)) for a, b in itertools.permutations(_types("f16, bf16"))]
    yield [((a, a), (b,)) for a, b in pairs]
    yield [(operands, (a,)) for a in types for operands in ((a, a, a), (bit, a, a))]
    yield [(operands, (a, b)) for a in types for operands in ((a,), (a, a)) for b in dict.fromkeys((a, bit))]
    yield [((a, b), (a,)) for a, b in pairs] + [((), (a,)) for a in types]
    yield [((a, scale), (b,)) for a, b in pairs]


@cache
def forms_of(kind):
    choices = [[(name, text) for text in _CHOICES[name]] for name in kind.inherent if name in _CHOICES]
    variants = [
        tuple((name, _attribute(text)) for name, text in choice if text) for choice in itertools.product(*choices)
    ]
    for signatures in _signatures():
        if valid := [signature for signature in signatures if Form(kind, *signature, variants[0]).is_valid()]:
            return [form for each in valid for variant in variants if (form := Form(kind, *each, variant)).is_valid()]
    return []


@cache
def awkward_constants(type):
    if isinstance(type, ComplexType):
        parts = [FloatAttr(number, type.part) for number in (0.0, -0.0, 1.0, math.inf, math.nan)]
        return [ArrayAttr(pair) for pair in itertools.product(parts, repeat=2)]
    if isinstance(type, FloatType):
        ordinary = [FloatAttr(number, type) for number in (0.0, -0.0, 1.0, -1.0, 2.0, -0.5, 2.5)]
        format = type.format
        limits = 1, format.largest(), format.largest(True), format.infinity(), format.infinity(True), format.nan()
        return list(dict.fromkeys([*ordinary, *(FloatAttr.from_bits(bits, type) for bits in limits)]))
    width = 64 if isinstance(type, IndexType) else bit_width(type)
    top = 1 << width - 1
    numbers = 0, 1, -1, 2, -2, 3, width - 1, width, top - 1, -top, 1 - top
    return list(dict.fromkeys(IntegerAttr((number + top) % (2 * top) - top, type) for number in numbers))


class Variable(NamedTuple):
    type: object
    number: int

    def __str__(self):
        return f"{'xyz'[self.number]}:{self.type}"


class Constant(NamedTuple):
    type: object
    value: object

    def __str__(self):
        return str(self.value)


class Term(NamedTuple):
    form: Form
    operands: tuple
    result: int = 0

    @property
    def type(self):
        return self.form.result_types[self.result]

    def __str__(self):
        flags = "".join(f"<{value}>" for _, value in self.form.attributes)
        return f"{self.form.kind.name}{flags}({', '.join(map(str, self.operands))})#{self.result}:{self.type}"


def single_ops(kind, rng, most):
    """The op on variables and constants. Of the terms with several constants, `most` for each form."""
    for form in forms_of(kind):
        leaves = [
            [Variable(type, 0), *[Variable(type, at)][:at], *(Constant(type, c) for c in awkward_constants(type))]
            for at, type in enumerate(form.operand_types)
        ]
        few, several = [], []
        for operands in itertools.product(*leaves):
            (several if sum(isinstance(leaf, Constant) for leaf in operands) > 1 else few).append(operands)
        for operands in few + rng.sample(several, min(most, len(several))):
            yield from (Term(form, operands, result) for result in range(len(form.result_types)))


@cache
def _makers():
    """For each type, the ways to compute it, by op."""
    makers = {}
    for kind in scalar_ops():
        for form in forms_of(kind):
            for result, type in enumerate(form.result_types):
                makers.setdefault(type, {}).setdefault(kind, []).append((form, result))
    return makers


def random_term(rng, type=None, depth=2, kin=None):
    """Patterns often join an op with its like, so that is drawn more often."""
    makers = _makers().get(type or rng.choice(list(_makers())))
    if not depth or not makers:
        is_constant = rng.random() < 0.4
        return Constant(type, rng.choice(awkward_constants(type))) if is_constant else Variable(type, rng.randrange(2))
    kind = rng.choice(list(makers))
    if kin in makers and rng.random() < 0.2:
        kind = kin
    form, result = rng.choice(makers[kind])
    deep = rng.randrange(len(form.operand_types) or 1)
    operands = [
        random_term(rng, type, depth - 1 if at == deep or rng.random() < 0.2 else 0, kind)
        for at, type in enumerate(form.operand_types)
    ]
    return Term(form, tuple(operands), result)


def _variables(term):
    if isinstance(term, Term):
        return list(dict.fromkeys(variable for operand in term.operands for variable in _variables(operand)))
    return [term] if isinstance(term, Variable) else []


def _function_returning(terms):
    variables = list(dict.fromkeys(variable for term in terms for variable in _variables(term)))
    module = _empty_function([variable.type for variable in variables], [term.type for term in terms])
    body = module.body.first.body
    body.terminator.erase()
    values = dict(zip(variables, body.arguments, strict=True))

    def value_of(term):
        if term not in values:
            if isinstance(term, Constant):
                op = registry.find_dialect("complex").materialize(term.value, term.type)
            else:
                op = term.form.build([value_of(operand) for operand in term.operands])
            body.insert(op)
            values[term] = op.results[getattr(term, "result", 0)]
        return values[term]

    body.insert(registry.op_class("func.return")([value_of(term) for term in terms]))
    return module


class _Lanes(Frame):
    """Runs scalar ops on arrays of inputs. Undefined behaviour marks its lanes, and the rest go on."""

    def __init__(self):
        super().__init__(Machine())
        self.trapped = np.False_

    def forbid(self, op, where, message, conflicts=()):
        if where is not None:
            self.trapped = self.trapped | where

    def evaluate(self, value):
        if value not in self.values:
            op = value.producer
            outcome = find_rule(op.name)(op, self, *map(self.evaluate, op.operands))
            self.values.update(zip(op.results, outcome if isinstance(outcome, list) else [outcome], strict=True))
        return self.values[value]


@cache
def _column(type):
    def number(constant):
        return complex(*map(number, constant.items)) if isinstance(constant, ArrayAttr) else constant.value

    numbers = [number(constant) for constant in awkward_constants(type)]
    return format_of(type).fit(np.array(numbers, None if isinstance(type, (FloatType, ComplexType)) else object))


def _expression(value, seen):
    """Equal for values that are computed alike. Adds the ops and the arguments behind the value to `seen`."""
    op = value.producer
    seen[op or value] = None
    if op is None or value.constant is not None:
        return value.constant or value.index
    return op.name, op.attributes, value.index, value.type, [_expression(operand, seen) for operand in op.operands]


def _execute(value, arguments, inputs):
    lanes = _Lanes()
    lanes.values.update({arguments[index]: column for index, column in inputs.items()})
    with np.errstate(all="ignore"):
        array = lanes.evaluate(value)
    return array.data, array.mask | lanes.trapped


def _agree(old, new, ignores_sign):
    if old.dtype.kind == "c":
        return _agree(old.real, new.real, ignores_sign) & _agree(old.imag, new.imag, ignores_sign)
    if old.dtype.kind != "f":
        return old == new
    # The C library, which folds, may round a function's last bit otherwise than NumPy.
    is_close = np.isclose(old, new, rtol=4 * np.finfo(old.dtype).eps, atol=0, equal_nan=True)
    return is_close & (ignores_sign | np.isnan(old) | (np.signbit(old) == np.signbit(new)))


def _flags(op):
    return str(op.attributes.get("fastmath", ""))


def _promises_nothing(ops):
    """Whether flags let it round otherwise, or an inner op may choose a zero's sign or a last bit that then grows."""
    if any(word in _flags(op).partition("<")[2] for op in ops for word in ("fast", "reassoc", "contract", "arcp")):
        return True
    return any("nsz" in _flags(op) or (isinstance(op, Elementary) and _is_constant(op)) for op in ops[1:])


@cache
def _can_execute(type):
    try:
        format_of(type)
    except Unsupported:
        return False
    return not isinstance(type, ShapedType)


def _is_constant(op):
    return all(value.producer and _is_constant(value.producer) for value in op.operands)


def faults_in(module, names, counts):
    """Canonicalises a function, and describes each result that then differs on some awkward input."""
    after = module.clone()
    pyopt.run_passes(after, "canonicalize")
    old_body, new_body = module.body.first.body, after.body.first.body
    for name, old, new in zip(names, old_body.terminator.operands, new_body.terminator.operands, strict=True):
        behind = {}
        counts["terms"] += 1
        if _expression(old, behind) == _expression(new, {}):
            continue
        ops = [item for item in behind if isinstance(item, Op)]
        used = [argument for argument in old_body.arguments if argument in behind]
        if _promises_nothing(ops) or not all(_can_execute(type) for op in ops for type in op.result_types):
            continue
        counts["rewritten"] += 1
        columns = np.meshgrid(*(_column(argument.type) for argument in used), indexing="ij", sparse=True)
        inputs = {argument.index: Array(column) for argument, column in zip(used, columns, strict=True)}
        want, was_undefined = _execute(old, old_body.arguments, inputs)
        got, is_undefined = _execute(new, new_body.arguments, inputs)
        wrong = ~was_undefined & (is_undefined | ~_agree(want, got, "nsz" in _flags(ops[0])))
        if wrong.any():
            wrong, *arrays = np.broadcast_arrays(wrong, want, got, is_undefined, *columns)
            want, got, is_undefined, *point = [array.flat[wrong.argmax()] for array in arrays]
            yield f"{name} at {[*map(str, point)]} was {want} and is {'undefined' if is_undefined else got}"


def faults(terms, counts):
    terms = iter(terms)
    while batch := list(itertools.islice(terms, _A_BATCH)):
        yield from faults_in(_function_returning(batch), batch, counts)


def main(count=50_000, seed=0):
    rng, counts = random.Random(seed), {"terms": 0, "rewritten": 0}
    alone = (term for kind in scalar_ops() for term in single_ops(kind, rng, 200))
    nested = (random_term(rng, depth=rng.choice((2, 2, 3))) for _ in range(count))
    found = 0
    for fault in faults(itertools.chain(alone, nested), counts):
        print(fault, flush=True)
        found += 1
    print(f"{counts['terms']} terms, {counts['rewritten']} rewritten, {found} wrong")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
