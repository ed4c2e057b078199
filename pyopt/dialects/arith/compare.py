"""Comparisons and selection."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pyopt.dialects.arith.base import BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE, MAPPABLE, Predicate, Scalar, joined
from pyopt.dialects.arith.casts import ExtI
from pyopt.dialects.arith.flags import GRAMMAR, fastmath_field
from pyopt.dialects.arith.folding import filled, fold_bits, fold_signed, uniform_int
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import FALSE, POISON, TRUE, Attribute, FloatAttr, IntegerAttr, bool_attr
from pyopt.ir.core import IN_PLACE, Folded, Op, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import I1, I64, ShapedType, TensorType, VectorType
from pyopt.support import float_arithmetic
from pyopt.syntax.grammar import word
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    from pyopt.dialects.arith.base import Self

INTEGER_PREDICATES = "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"
FLOAT_PREDICATES = (
    *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
    *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
)
_ORDERS = {"eq": (0,), "ne": (-1, 1), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}
"""For each relation, the signs of `lhs - rhs` under which it holds."""


def integers_compare(predicate: str, lhs: int, rhs: int) -> bool:
    """The numbers must already be read as signed or unsigned, as the predicate asks."""
    return (lhs > rhs) - (lhs < rhs) in _ORDERS[predicate[-2:]]


def _floats_compare(predicate: str, order: int | None) -> bool:
    if order is None:
        return predicate == "true" or predicate[0] == "u"
    return order in _ORDERS[predicate[1:]] if predicate[1:] in _ORDERS else predicate in ("true", "ord")


def swapped_predicate(predicate: str) -> str:
    """The integer predicate that gives the same answer for exchanged operands."""
    return predicate.translate(str.maketrans("lg", "gl"))


def inverted_predicate(predicate: str) -> str:
    opposite = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
    return predicate[:-2] + opposite[predicate[-2:]]


def _predicate_field(cases: Sequence[str]) -> IntegerAttr:
    return field.attribute(
        IntegerAttr,
        "predicate",
        where=lambda number: number.type is I64 and number.bits < len(cases),
        description=f"allowed 64-bit signless integer cases: {', '.join(map(str, range(len(cases))))}",
    )


class Comparison(Predicate):
    predicates: ClassVar[Sequence[str]]
    predicate_number: IntegerAttr

    @property
    def predicate(self) -> str:
        return self.predicates[self.predicate_number.value]

    @classmethod
    def predicate_attribute(cls, predicate: str) -> IntegerAttr:
        return IntegerAttr(cls.predicates.index(predicate))

    @classmethod
    def build(cls: type[Self], predicate: str, lhs: Value, rhs: Value, **inherent: Attribute | None) -> Self:
        assert issubclass(cls, Comparison)
        return cls.create([lhs, rhs], cls.infer(lhs.type), predicate=cls.predicate_attribute(predicate), **inherent)

    @classmethod
    def read_predicate(cls, p: Parser, token: Token) -> str:
        text = word(token)
        if text.strip('"') in cls.predicates:
            return text.strip('"')
        if text.startswith('"'):
            raise p.op_error(f"invalid predicate attribute specification: {text}", token)
        expected = "expected string or keyword containing one of the following enum values for attribute 'predicate'"
        raise p.op_error(f"{expected} [{', '.join(cls.predicates)}]", token)

    @classmethod
    def read(cls, p: Parser, *parts: Any) -> Op:
        written, operands, *dictionaries, type = parts
        predicate = cls.read_predicate(p, written)
        attributes = joined([*dictionaries, {"predicate": cls.predicate_attribute(predicate)}])
        if not cls.operand_groups[0].constraint.accepts(type):
            raise p.op_error(f"'lhs' must be {cls.operand_groups[0].constraint.description}, but got '{type}'")
        return p.create(cls, p.resolve_all(operands, type), cls.infer(type), attributes)

    def write(self, p: Printer) -> str:
        attributes = self.write_attributes(p, "predicate")
        return f" {self.predicate}, {p.values(self.operands)}{attributes} : {self.write_types(p)}"


class CmpI(Comparison, name="arith.cmpi"):
    syntax = GRAMMAR.rule("cmpi_op")
    lhs, rhs = field.operand(INTEGER_LIKE), field.operand(INTEGER_LIKE)
    predicates = INTEGER_PREDICATES
    predicate_number = _predicate_field(predicates)

    def fold(self) -> Folded:
        predicate, (lhs, rhs) = self.predicate, self.operands
        if lhs is rhs:
            return filled(self.result.type, integers_compare(predicate, 0, 0))
        match lhs.producer:
            case ExtI(source=flag) if flag.type.element is I1 and predicate == "ne" and uniform_int(rhs) == 0:
                return flag
        if lhs.type.element is I1 and (predicate, uniform_int(rhs)) in (("ne", 0), ("eq", -1)):
            return lhs
        if lhs.constant and not rhs.constant:
            self.set_attribute("predicate", self.predicate_attribute(swapped_predicate(predicate)))
            self.set_operands([rhs, lhs])
            return IN_PLACE
        if POISON in (lhs.constant, rhs.constant):
            return None
        return (fold_signed if predicate[0] == "s" else fold_bits)(self, lambda a, b: integers_compare(predicate, a, b))


class CmpF(Comparison, name="arith.cmpf"):
    syntax = GRAMMAR.rule("cmpf_op")
    lhs, rhs = field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE)
    predicates = FLOAT_PREDICATES
    predicate_number = _predicate_field(predicates)
    fastmath = fastmath_field()

    def fold(self) -> Folded:
        known = [value.constant for value in self.operands]
        match [constant for constant in known if isinstance(constant, FloatAttr)]:
            case [a, b]:
                return bool_attr(_floats_compare(self.predicate, float_arithmetic.order(a.type.format, a.bits, b.bits)))
            case [a] if a.type.format.is_nan(a.bits):
                return bool_attr(_floats_compare(self.predicate, None))
        return None


class Select(Scalar, name="arith.select"):
    traits = MAPPABLE
    syntax = GRAMMAR.rule("select_op")
    condition, true_value, false_value = field.operand(BOOL_LIKE), field.operand(), field.operand()
    result = field.result()

    @classmethod
    def build(cls, condition: Value, true_value: Value, false_value: Value) -> Select:
        return cls([condition, true_value, false_value], [true_value.type])

    @classmethod
    def read(cls, p: Parser, operands: list[Token], *rest: Any) -> Op:
        attributes, first, second = rest
        condition, type = (first, second) if second else (I1, first)
        return p.create(cls, p.resolve_each(operands, [condition, type, type]), [type], attributes)

    def write_types(self, p: Printer) -> str:
        return p.type(self.result.type) if self.condition.type is I1 else p.types_of(self.operands[:2])

    def verify_types(self) -> None:
        self.require_same_types("true_value, false_value, result", *self.operands[1:], self.result)
        condition, type = self.condition.type, self.result.type
        if condition is not I1 and (not isinstance(type, ShapedType) or condition.shape != type.shape):
            raise self.error("failed to verify that condition is signless i1 or has matching shape")

    def verify(self) -> None:
        condition, type = self.condition.type, self.result.type
        if condition is I1:
            return
        if not isinstance(type, (TensorType, VectorType)):
            raise self.error(f"expected condition to be a signless i1, but got '{condition}'")
        if condition is not type.with_element(I1):
            raise self.error(
                "expected condition type to have the same shape as the result type, "
                f"expected '{type.with_element(I1)}', but got '{condition}'"
            )

    def fold(self) -> Folded:
        condition, if_true, if_false = self.operands
        if if_true is if_false:
            return if_true
        if (known := uniform_int(condition)) is not None:
            return if_true if known else if_false
        if if_true.constant is POISON:
            return if_false
        if if_false.constant is POISON:
            return if_true
        if if_true.constant is TRUE and if_false.constant is FALSE:
            return condition
        match condition.producer:
            case CmpI(predicate="eq" | "ne" as predicate, operands=compared):
                if compared in ([if_true, if_false], [if_false, if_true]):  # Where they are equal, either will do.
                    return if_true if predicate == "ne" else if_false
        match [value.constant for value in self.operands]:
            case DenseElements() as mask, DenseElements() as a, DenseElements() as b:
                chosen = [(a if bit else b).element(position) for position, bit in enumerate(mask.data)]
                return DenseElements.from_elements(self.result.type, chosen)
        return None


scalar_kind.always(ScalarKind.COMPARISON, Comparison)
scalar_kind.always(ScalarKind.SELECTION, Select)
