"""What each scalar op means, as a formula. It shares nothing with the folds or with the interpreter's arithmetic."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import NamedTuple

import z3

from pyopt.checking.proving.terms import FALSE, Formula, any_of, as_bit, from_bits, sort_of, to_bits, width_of
from pyopt.dialects import arith, math
from pyopt.dialects.arith.later import with_rounding_mode
from pyopt.dialects.index import Cmp
from pyopt.dialects.index import arithmetic as index
from pyopt.interfaces import interface
from pyopt.interpreter.errors import Unsupported
from pyopt.interpreter.machine import may_round
from pyopt.interpreter.pointwise import flags
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Op


class Meaning(NamedTuple):
    values: list[Formula]
    poison: Formula = FALSE
    """When the op makes poison of defined operands."""
    undefined_behaviour: Formula = FALSE


Rule = Callable[..., Meaning]
"""Takes the op and its operands' formulas."""
_NEAREST = z3.RNE()


@interface
def meaning_of(op: Op, *operands: Formula) -> Meaning:
    """Of an op such as `math.exp`, all that is known is that equal operands and attributes give equal results."""
    if not may_round(op):
        raise Unsupported(f"nothing can be proved about '{op.name}'")
    attributes = sorted([f"{name} = {value}" for name, value in op.attributes.items() if name != "fastmath"])
    sorts = [operand.sort() for operand in operands]
    functions = [z3.Function(f"{op.name}{attributes}#{r.index}", *sorts, sort_of(r.type)) for r in op.results]
    return Meaning([function(*operands) for function in functions])


def _define(kernels: Mapping[type[Op], Callable[..., Formula]]) -> None:
    """Ops that are plain functions of their operands."""
    for kind, kernel in kernels.items():
        meaning_of.of(kind)(partial(_plain, kernel))


def _plain(kernel: Callable[..., Formula], op: Op, *operands: Formula) -> Meaning:
    return Meaning([kernel(*operands)])


def _number(op: Op, name: str) -> int:
    attribute = op.attributes.get(name)
    return attribute.value if isinstance(attribute, IntegerAttr) else 0


def _resize(extend: Callable[..., Formula], value: Formula, width: int) -> Formula:
    return extend(width - value.size(), value) if width > value.size() else z3.Extract(width - 1, 0, value)


def _broken_promises(op: Op, is_kept: Callable[[Callable[..., Formula]], Formula]) -> Formula:
    """`is_kept` says whether the result is exact when numbers are extended in the given way."""
    promises = ("nsw", z3.SignExt), ("nuw", z3.ZeroExt)
    return any_of([z3.Not(is_kept(extend)) for flag, extend in promises if flag in flags(op, "overflowFlags")])


def _wrapping(kernel: Callable[..., Formula], op: Op, a: Formula, b: Formula) -> Meaning:
    result, width = kernel(a, b), a.size()
    poison = _broken_promises(op, lambda extend: kernel(extend(width, a), extend(width, b)) == extend(width, result))
    return Meaning([result], poison)


def _integer_cast(extend: Callable[..., Formula], op: Op, a: Formula) -> Meaning:
    result = _resize(extend, a, width_of(sort_of(op.result.type)))
    return Meaning([result], _broken_promises(op, lambda back: _resize(back, result, a.size()) == a))


def _shift(kernel: Callable[..., Formula], op: Op, a: Formula, amount: Formula) -> Meaning:
    result = kernel(a, amount)
    overflow = _broken_promises(
        op, lambda extend: (z3.LShR(result, amount) if extend is z3.ZeroExt else result >> amount) == a
    )
    inexact = result << amount != a if "isExact" in op.attributes else FALSE
    return Meaning([result], any_of([z3.UGE(amount, a.size()), overflow, inexact]))


def _division(kernel: Callable[..., Formula], can_overflow: bool, op: Op, a: Formula, b: Formula) -> Meaning:
    overflow = z3.And(a == 1 << a.size() - 1, b == -1) if can_overflow else FALSE
    result = kernel(a, b)
    return Meaning([result], result * b != a if "isExact" in op.attributes else FALSE, any_of([b == 0, overflow]))


def _divide_and_step(step: int, a: Formula, b: Formula) -> Formula:
    """Signed, and then one step away from zero if the quotient was cut and has the sign of the step."""
    has_that_sign = ((a < 0) == (b < 0)) == (step > 0)
    return z3.If(z3.And(z3.SRem(a, b) != 0, has_that_sign), a / b + step, a / b)


def _divide_upward(a: Formula, b: Formula) -> Formula:
    return z3.If(z3.URem(a, b) == 0, z3.UDiv(a, b), z3.UDiv(a, b) + 1)


def _pick(prefers_first: Callable[..., Formula], a: Formula, b: Formula) -> Formula:
    return z3.If(prefers_first(a, b), a, b)


_INTEGER_RULES: dict[tuple[type[Op], ...], Rule] = {
    (arith.AddI, index.Add): partial(_wrapping, operator.add),
    (arith.SubI, index.Sub): partial(_wrapping, operator.sub),
    (arith.MulI, index.Mul): partial(_wrapping, operator.mul),
    (arith.AndI, index.And): partial(_plain, operator.and_),
    (arith.OrI, index.Or): partial(_plain, operator.or_),
    (arith.XOrI, index.XOr): partial(_plain, operator.xor),
    (arith.MaxSI, index.MaxS): partial(_plain, partial(_pick, operator.gt)),
    (arith.MinSI, index.MinS): partial(_plain, partial(_pick, operator.lt)),
    (arith.MaxUI, index.MaxU): partial(_plain, partial(_pick, z3.UGT)),
    (arith.MinUI, index.MinU): partial(_plain, partial(_pick, z3.ULT)),
    (arith.ShLI, index.Shl): partial(_shift, operator.lshift),
    (arith.ShRSI, index.ShrS): partial(_shift, operator.rshift),
    (arith.ShRUI, index.ShrU): partial(_shift, z3.LShR),
    (arith.DivSI, index.DivS): partial(_division, operator.truediv, True),
    (arith.FloorDivSI, index.FloorDivS): partial(_division, partial(_divide_and_step, -1), True),
    (arith.CeilDivSI, index.CeilDivS): partial(_division, partial(_divide_and_step, 1), True),
    (arith.DivUI, index.DivU): partial(_division, z3.UDiv, False),
    (arith.CeilDivUI, index.CeilDivU): partial(_division, _divide_upward, False),
    (arith.RemSI, index.RemS): partial(_division, z3.SRem, False),
    (arith.RemUI, index.RemU): partial(_division, z3.URem, False),
    (arith.ExtSI, arith.TruncI, arith.IndexCast, index.CastS): partial(_integer_cast, z3.SignExt),
    (arith.ExtUI, arith.IndexCastUI, index.CastU): partial(_integer_cast, z3.ZeroExt),
}
for _kinds, _rule in _INTEGER_RULES.items():
    meaning_of.of(*_kinds)(_rule)


def _full_product(extend: Callable[..., Formula], op: Op, a: Formula, b: Formula) -> Meaning:
    width = a.size()
    return Meaning([a * b, z3.Extract(2 * width - 1, width, extend(width, a) * extend(width, b))])


meaning_of.of(arith.MulSIExtended)(partial(_full_product, z3.SignExt))
meaning_of.of(arith.MulUIExtended)(partial(_full_product, z3.ZeroExt))


@meaning_of.of(arith.AddUIExtended)
def _sum_and_carry(op: Op, *operands: Formula) -> Meaning:
    a, b = operands
    return Meaning([a + b, as_bit(z3.ULT(a + b, a))])


_ORDERINGS = {"eq": operator.eq, "ne": operator.ne, "ult": z3.ULT, "ule": z3.ULE, "ugt": z3.UGT, "uge": z3.UGE}
_ORDERINGS |= {"slt": operator.lt, "sle": operator.le, "sgt": operator.gt, "sge": operator.ge}


@meaning_of.of(arith.CmpI)
def _compare_integers(op: Op, *operands: Formula) -> Meaning:
    return Meaning([as_bit(_ORDERINGS[arith.INTEGER_PREDICATES[_number(op, "predicate")]](*operands))])


@meaning_of.of(Cmp)
def _compare_indices(op: Cmp, *operands: Formula) -> Meaning:
    return Meaning([as_bit(_ORDERINGS[op.predicate](*operands))])


def _first_set_bit(a: Formula, positions: list[int]) -> Formula:
    """How many of the positions come before the first whose bit is set."""
    count = z3.BitVecVal(a.size(), a.size())
    for before, position in reversed(list(enumerate(positions))):
        count = z3.If(z3.Extract(position, position, a) == 1, z3.BitVecVal(before, a.size()), count)
    return count


_define(
    {
        math.AbsI: lambda a: z3.If(a < 0, -a, a),
        math.CtPop: lambda a: reduce(operator.add, [z3.LShR(a, position) & 1 for position in range(a.size())]),
        math.CountLeadingZeros: lambda a: _first_set_bit(a, list(reversed(range(a.size())))),
        math.CountTrailingZeros: lambda a: _first_set_bit(a, list(range(a.size()))),
    },
)


def _extreme(is_maximum: bool, keeps_nan: bool, a: Formula, b: Formula) -> Formula:
    """0.0 is above -0.0."""
    is_above = z3.Or(z3.fpGT(a, b), z3.And(z3.fpIsPositive(a), z3.fpIsNegative(b)))
    ordinary = z3.If(is_above, a, b) if is_maximum else z3.If(is_above, b, a)
    return z3.If(z3.fpIsNaN(a), a if keeps_nan else b, z3.If(z3.fpIsNaN(b), b if keeps_nan else a, ordinary))


def _copysign(a: Formula, b: Formula) -> Formula:
    return z3.If(to_bits(b) < 0, z3.fpNeg(z3.fpAbs(a)), z3.fpAbs(a))


def _rounding(op: Op) -> Formula:
    return (_NEAREST, z3.RTN(), z3.RTP(), z3.RTZ(), z3.RNA())[_number(op, "roundingmode")]


def _rounded(kernel: Callable[..., Formula], op: Op, *operands: Formula) -> Meaning:
    return Meaning([kernel(_rounding(op), *operands)])


_ROUNDED = {arith.AddF: z3.fpAdd, arith.SubF: z3.fpSub, arith.MulF: z3.fpMul, arith.DivF: z3.fpDiv, math.Fma: z3.fpFMA}
for _kind, _kernel in _ROUNDED.items():
    meaning_of.of(_kind, with_rounding_mode(_kind))(partial(_rounded, _kernel))

_define(
    {
        arith.NegF: z3.fpNeg,
        arith.MaximumF: partial(_extreme, True, True),
        arith.MinimumF: partial(_extreme, False, True),
        arith.MaxNumF: partial(_extreme, True, False),
        arith.MinNumF: partial(_extreme, False, False),
        math.AbsF: z3.fpAbs,
        math.CopySign: _copysign,
        math.Sqrt: partial(z3.fpSqrt, _NEAREST),
        math.Ceil: partial(z3.fpRoundToIntegral, z3.RTP()),
        math.Floor: partial(z3.fpRoundToIntegral, z3.RTN()),
        math.Trunc: partial(z3.fpRoundToIntegral, z3.RTZ()),
        math.Round: partial(z3.fpRoundToIntegral, z3.RNA()),
        math.RoundEven: partial(z3.fpRoundToIntegral, _NEAREST),
        math.IsNaN: lambda a: as_bit(z3.fpIsNaN(a)),
        math.IsInf: lambda a: as_bit(z3.fpIsInf(a)),
        math.IsNormal: lambda a: as_bit(z3.fpIsNormal(a)),
        math.IsFinite: lambda a: as_bit(z3.Not(z3.Or(z3.fpIsNaN(a), z3.fpIsInf(a)))),
    },
)

_FLOAT_ORDERINGS = {"eq": z3.fpEQ, "gt": z3.fpGT, "ge": z3.fpGEQ, "lt": z3.fpLT, "le": z3.fpLEQ}
_FLOAT_ORDERINGS["ne"] = lambda a, b: z3.Or(z3.fpLT(a, b), z3.fpGT(a, b))


def _compare_floats(op: Op, a: Formula, b: Formula) -> Meaning:
    """A predicate that starts with `u` also holds if an operand is NaN."""
    predicate, has_nan = arith.FLOAT_PREDICATES[_number(op, "predicate")], z3.Or(z3.fpIsNaN(a), z3.fpIsNaN(b))
    special = {"false": FALSE, "true": z3.Not(FALSE), "ord": z3.Not(has_nan), "uno": has_nan}
    if predicate in special:
        return Meaning([as_bit(special[predicate])])
    holds = _FLOAT_ORDERINGS[predicate[1:]](a, b)
    return Meaning([as_bit(z3.Or(holds, has_nan) if predicate.startswith("u") else holds)])


def _to_integer(is_signed: bool, op: Op, a: Formula) -> Meaning:
    """The bounds are powers of two. One that the float type lacks becomes infinite, which does as well."""
    sort, whole = sort_of(op.result.type), z3.fpRoundToIntegral(z3.RTZ(), a)
    end = z3.fpUnsignedToFP(_NEAREST, z3.BitVecVal(1 << sort.size() - is_signed, sort.size() + 1), a.sort())
    low = z3.fpNeg(end) if is_signed else z3.fpPlusZero(a.sort())
    fits = z3.And(z3.fpGEQ(whole, low), z3.fpLT(whole, end), z3.Not(z3.fpIsInf(a)))
    return Meaning([(z3.fpToSBV if is_signed else z3.fpToUBV)(z3.RTZ(), a, sort)], z3.Not(fits))


def _float_cast(op: Op, a: Formula) -> Meaning:
    return Meaning([z3.fpFPToFP(_rounding(op), a, sort_of(op.result.type))])


_FLOAT_RULES: dict[type[Op], Rule] = {
    arith.CmpF: _compare_floats,
    arith.FPToSI: partial(_to_integer, True),
    arith.FPToUI: partial(_to_integer, False),
    arith.SIToFP: lambda op, a: Meaning([z3.fpSignedToFP(_NEAREST, a, sort_of(op.result.type))]),
    arith.UIToFP: lambda op, a: Meaning([z3.fpUnsignedToFP(_NEAREST, a, sort_of(op.result.type))]),
    arith.ExtF: _float_cast,
    arith.TruncF: _float_cast,
    arith.Bitcast: lambda op, a: Meaning([from_bits(to_bits(a), sort_of(op.result.type))]),
}
for _class, _rule in _FLOAT_RULES.items():
    meaning_of.of(_class)(_rule)


def broken_fast_math(op: Op, values: list[Formula]) -> Formula:
    """When a promise of `nnan` or `ninf` fails for one of the operands and results."""
    promised, floats = flags(op, "fastmath"), [value for value in values if z3.is_fp(value)]
    tests = [test for flag, test in (("nnan", z3.fpIsNaN), ("ninf", z3.fpIsInf)) if {flag, "fast"} & set(promised)]
    return any_of([test(value) for test in tests for value in floats])
