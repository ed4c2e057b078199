"""Hints and barriers to the optimizer, and the few ops on handles."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.util.functions import GRAMMAR
from pyopt.families.properties import HasProperties, properties
from pyopt.interfaces.handles import forwarded
from pyopt.ir import field
from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, IntegerAttr, TypeAttr
from pyopt.ir.constraints import A_SIGNLESS_INTEGER, AN_INDEX, exactly
from pyopt.ir.core import Effects, Folded
from pyopt.ir.inference import TypeRule
from pyopt.ir.interned import Speller
from pyopt.ir.parametrized import DialectAttribute
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import I32, Type
from pyopt.syntax.common_actions import integer_value
from pyopt.syntax.forms import CastForm, CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

AN_I32 = exactly("32-bit signless integer", I32)


def _type_of(value: Attribute) -> Type:
    if value.value_type is None:
        raise ValueError(f"expected a value that has a type, but got '{value}'")
    return value.value_type


TYPE_OF_VALUE = TypeRule(_type_of, "value", description="the result has the type of the value")
_SAME_AS_SOURCES = TypeRule(list, "sources", description="each result has the type of its operand")


class Opaque(CustomOp):
    """It claims an effect so that no pass merges, moves or drops it."""

    def effects(self) -> Effects:
        return [(Effect.READ, None), (Effect.WRITE, None)]


class OptimizationBarrier(Opaque, name="util.optimization_barrier"):
    syntax = GRAMMAR.rule("barrier_op")
    format = "$attributes $typed(sources)"
    sources, outputs = field.operands(), field.results(type=_SAME_AS_SOURCES)


class UnfoldableConstant(Opaque, name="util.unfoldable_constant"):
    syntax = GRAMMAR.rule("unfoldable_constant_op")
    format = "$attributes $value"
    value, output = field.attribute(Attribute), field.result(type=TYPE_OF_VALUE)


class Assumption(DialectAttribute, name="util.int.assumption"):
    """An unsigned range and a divisor, each of them optional."""

    syntax = GRAMMAR.rule("assumption_parameters")
    umin: int | None = None
    umax: int | None = None
    udiv: int | None = None

    @classmethod
    def read(cls, p: Parser, *bounds: tuple[str, Token]) -> Assumption:
        numbers = {name: integer_value(p, token) for name, token in bounds}
        if any(number >> 64 for number in numbers.values()):
            raise ValueError("integer value too large")
        return cls(**numbers)

    def write(self, p: Speller) -> str:
        bounds = zip(self.__match_args__, self.parameters, strict=True)
        return f"<{', '.join([f'{name} = {number}' for name, number in bounds if number is not None])}>"


def _holds_assumptions(rows: ArrayAttr) -> bool:
    return all(
        isinstance(row, ArrayAttr) and all(isinstance(item, Assumption) for item in row.items) for row in rows.items
    )


class AssumeInt(CustomOp, name="util.assume.int"):
    """Each operand has a list of assumptions. At some position in the lists, all the operands meet theirs."""

    traits = Trait.PURE
    syntax = GRAMMAR.rule("assume_op")
    format = "$assumed(sources, assumptions): $type(sources) $attributes"
    sources, outputs = field.operands(A_SIGNLESS_INTEGER | AN_INDEX), field.results(type=_SAME_AS_SOURCES)
    assumptions = field.attribute(ArrayAttr, where=_holds_assumptions, description="arrays of int assumptions")

    @property
    def rows(self) -> list[Any]:
        return [row.items for row in self.assumptions.items if isinstance(row, ArrayAttr)]

    @classmethod
    def read_assumed(cls, p: Parser, written: list[tuple[Token, list[Any]]]) -> tuple[list[Token], ArrayAttr]:
        rows = [ArrayAttr([Assumption.read(p, *bounds) for bounds in row]) for _, row in written]
        return [name for name, _ in written], ArrayAttr(rows)

    def write_assumed(self, p: Printer) -> str:
        spelled = []
        for value, row in zip(self.sources, self.rows, strict=True):
            listed = ", ".join([assumption.write(p) for assumption in row])
            spelled.append(p.value(value) + (listed if len(row) == 1 else f"[{listed}]"))
        if len(spelled) == 1:
            return f"{spelled[0]} "
        return ", ".join([f"{p.newline}    {item}" for item in spelled]) + f"{p.newline}  "

    def verify_types(self) -> None:
        if len(self.rows) != len(self.sources) or not self.sources:
            raise self.error("expected one list of assumptions for each operand")
        lengths = {len(row) for row in self.rows}
        if 0 in lengths or len(lengths - {1}) > 1:
            raise self.error("expected lists of assumptions of one length, or of length 1")


class OptionalNarrow(HasProperties, name="util.numeric.optional_narrow"):
    """Says that the value would fit a narrower type."""

    traits = Trait.PURE
    syntax = GRAMMAR.rule("narrow_op")
    property_names = "min_value", "max_value"
    format = f"$source : $type(source) as $semantic_type{properties(property_names)} $attributes"
    source, output = field.operand(), field.result(type=field.same_as("source"))
    semantic_type = field.attribute(TypeAttr)
    min_value, max_value = field.optional_attribute(IntegerAttr), field.optional_attribute(IntegerAttr)


class Align(CustomOp, name="util.align"):
    """Rounds up to a multiple of a power of two."""

    traits = Trait.PURE | Trait.SPECULATABLE | Trait.SAME_TYPES
    syntax = GRAMMAR.rule("pair_op")
    format = "$value, $alignment $attributes : $type(output)"
    value, alignment, output = field.operand(A_SIGNLESS_INTEGER | AN_INDEX), field.operand(), field.result()


class Null(CustomOp, name="util.null"):
    traits = Trait.PURE | Trait.SPECULATABLE | Trait.CONSTANT
    syntax = GRAMMAR.rule("null_op")
    format = "$attributes : $type(output)"
    output = field.result()

    def fold(self) -> Folded:
        """Its type says all there is to know."""
        return UNIT


class Cast(CastForm, name="util.cast"):
    traits = Trait.PURE
    source, output = field.operand(), field.result()


class CheckOk(CustomOp, name="util.status.check_ok"):
    syntax = GRAMMAR.rule("check_ok_op")
    format = "$status{, $message} $attributes"
    status, message = field.operand(AN_I32), field.optional(field.string())

    def effects(self) -> Effects:
        return [(Effect.WRITE, None)]


forwarded.of(OptimizationBarrier, AssumeInt, OptionalNarrow)(lambda op: zip(op.results, op.operands, strict=True))
