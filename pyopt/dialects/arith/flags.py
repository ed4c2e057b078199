"""The keywords that may follow an op's operands."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attribute, Attributes, EnumAttr, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.dialect import Flags
from pyopt.ir.types import I32
from pyopt.support.floats import Rounding
from pyopt.syntax.grammar import Grammar, word
from pyopt.syntax.parser import Parser, Token

GRAMMAR = Grammar("arith.lark")
FASTMATH = Flags("arith.fastmath", ("reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"), ",", "fast")
OVERFLOW = Flags("arith.overflow", ("nsw", "nuw"), ", ")
ROUNDING_MODES: tuple[Rounding, ...] = "to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"
_KEYWORDS = {"isExact": "exact", "nonNeg": "nneg"}
_FASTMATH_NOUN = "Floating point fast math flags"


def fastmath_field() -> EnumAttr:
    return field.attribute(EnumAttr, default=FASTMATH("none"), where=FASTMATH.accepts, description=_FASTMATH_NOUN)


def optional_fastmath_field() -> EnumAttr | None:
    return field.optional_attribute(EnumAttr, where=FASTMATH.accepts, description=_FASTMATH_NOUN)


def overflow_field() -> EnumAttr:
    noun = "Integer overflow arith flags"
    return field.attribute(
        EnumAttr, "overflowFlags", default=OVERFLOW("none"), where=OVERFLOW.accepts, description=noun
    )


def rounding_field() -> IntegerAttr | None:
    return field.optional_attribute(
        IntegerAttr,
        where=lambda mode: mode.type is I32 and mode.bits < len(ROUNDING_MODES),
        description="Floating point rounding mode",
    )


def _flags(p: Parser, kind: Flags, words: tuple[str, ...]) -> EnumAttr:
    try:
        return kind.of(words)
    except ValueError as error:
        raise p.op_error(str(error)) from None


@GRAMMAR.action
def fastmath(p: Parser, *words: str) -> Attributes:
    return {"fastmath": _flags(p, FASTMATH, words)}


@GRAMMAR.action
def overflow(p: Parser, *words: str) -> Attributes:
    return {"overflowFlags": _flags(p, OVERFLOW, words)}


@GRAMMAR.action
def exact(p: Parser) -> Attributes:
    return {"isExact": UNIT}


@GRAMMAR.action
def nneg(p: Parser) -> Attributes:
    return {"nonNeg": UNIT}


@GRAMMAR.action
def rounding(p: Parser, mode: Token) -> Attributes:
    return {"roundingmode": IntegerAttr(ROUNDING_MODES.index(word(mode)), I32)}


def spell_flags(op: Op, names: list[str]) -> str:
    return "".join([f" {_spell(name, op.attributes[name])}" for name in names])


def _spell(name: str, flag: Attribute) -> str:
    if isinstance(flag, EnumAttr):
        return f"{flag.kind.partition('.')[2]}<{flag.value}>"
    return ROUNDING_MODES[flag.value] if isinstance(flag, IntegerAttr) else _KEYWORDS[name]
