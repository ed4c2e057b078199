"""Arithmetic on `index`, whose width is the target's. A constant folds only if 32 and 64 bits agree on it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import ClassVar, TypeVar

from pyopt.dialects.arith import INTEGER_PREDICATES, integers_compare
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes, IntegerAttr, OpaqueAttr, bool_attr
from pyopt.ir.constraints import A_BOOL, AN_INDEX, AN_INTEGER
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, INDEX, Type, bit_width
from pyopt.support.integers import ceil_div, signed, truncating_div, truncating_rem, unsigned
from pyopt.syntax.forms import CastForm, CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.number_actions import number, number_attribute
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("index.lark")
WIDTHS = 32, 64
PREDICATES = {name: OpaqueAttr(f"#index<cmp_predicate {name}>") for name in INTEGER_PREDICATES}
Self = TypeVar("Self", bound="Binary")


@GRAMMAR.action
def literal(p: Parser, minus: Token | None, digits: Token) -> Attribute:
    return number_attribute(p, number(p, minus, digits), INDEX)


class Binary(CustomOp):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("binary_op")
    lhs, rhs = field.operand(AN_INDEX), field.operand(AN_INDEX)
    result = field.result(AN_INDEX)
    function: ClassVar[staticmethod[[int, int], int]]
    is_signed: ClassVar[bool] = False
    neutral: ClassVar[int | None] = None
    """The right operand that changes nothing."""

    @classmethod
    def build(cls: type[Self], lhs: Value, rhs: Value) -> Self:
        return cls([lhs, rhs], [INDEX])

    @classmethod
    def read(cls, p: Parser, lhs: Token, rhs: Token, attributes: Attributes | None) -> Op:
        return p.create(cls, p.resolve_all([lhs, rhs]), [INDEX], attributes)

    def write(self, p: Printer) -> str:
        return f" {p.values(self.operands)}{p.attributes(self)}"

    @classmethod
    def is_defined(cls, a: int, b: int, width: int) -> bool:
        return True

    @classmethod
    def evaluate(cls, lhs: int, rhs: int) -> int | None:
        read = signed if cls.is_signed else unsigned
        if not all(cls.is_defined(read(lhs, width), read(rhs, width), width) for width in WIDTHS):
            return None
        narrow, wide = (cls.function(read(lhs, width), read(rhs, width)) for width in WIDTHS)
        return wide if unsigned(narrow, 32) == unsigned(wide, 32) else None

    def fold(self) -> Folded:
        lhs, rhs = map(constant_int, self.operands)
        if lhs is not None and rhs is not None and (answer := self.evaluate(lhs, rhs)) is not None:
            return IntegerAttr(answer, INDEX)
        return self.lhs if rhs is not None and rhs == self.neutral else None


class Associative(Binary):
    traits = Trait.PURE | Trait.COMMUTATIVE


class Division(Binary):
    def is_speculatable(self) -> bool:
        return False

    @classmethod
    def is_defined(cls, a: int, b: int, width: int) -> bool:
        return b != 0 and (not cls.is_signed or cls.function(a, b) < 1 << width - 1)


class Shift(Binary):
    @classmethod
    def is_defined(cls, a: int, b: int, width: int) -> bool:
        return 0 <= b < width


class Add(Associative, name="index.add"):
    function, neutral = staticmethod(operator.add), 0


class Sub(Binary, name="index.sub"):
    function, neutral = staticmethod(operator.sub), 0


class Mul(Associative, name="index.mul"):
    function, neutral = staticmethod(operator.mul), 1

    def fold(self) -> Folded:
        return super().fold() or (self.rhs if constant_int(self.rhs) == 0 else None)


class DivS(Division, name="index.divs"):
    function, is_signed = staticmethod(truncating_div), True


class DivU(Division, name="index.divu"):
    function = staticmethod(operator.floordiv)


class CeilDivS(Division, name="index.ceildivs"):
    function, is_signed = staticmethod(ceil_div), True


class CeilDivU(Division, name="index.ceildivu"):
    function = staticmethod(ceil_div)


class FloorDivS(Division, name="index.floordivs"):
    function, is_signed = staticmethod(operator.floordiv), True


class RemS(Division, name="index.rems"):
    function, is_signed = staticmethod(truncating_rem), True


class RemU(Division, name="index.remu"):
    function = staticmethod(operator.mod)


class MaxS(Associative, name="index.maxs"):
    function, is_signed = staticmethod(max), True


class MaxU(Associative, name="index.maxu"):
    function = staticmethod(max)


class MinS(Associative, name="index.mins"):
    function, is_signed = staticmethod(min), True


class MinU(Associative, name="index.minu"):
    function = staticmethod(min)


class Shl(Shift, name="index.shl"):
    function = staticmethod(operator.lshift)


class ShrS(Shift, name="index.shrs"):
    function, is_signed = staticmethod(operator.rshift), True


class ShrU(Shift, name="index.shru"):
    function = staticmethod(operator.rshift)


class And(Associative, name="index.and"):
    function = staticmethod(operator.and_)


class Or(Associative, name="index.or"):
    function = staticmethod(operator.or_)


class XOr(Associative, name="index.xor"):
    function = staticmethod(operator.xor)


class Cast(CastForm):
    traits = Trait.PURE | Trait.CAST
    input = field.operand(AN_INTEGER | AN_INDEX)
    output = field.result(AN_INTEGER | AN_INDEX)
    extend: ClassVar[staticmethod[[int, int], int]]

    def verify_types(self) -> None:
        source, target = self.input.type, self.output.type
        if (source is INDEX) == (target is INDEX):
            raise self.error(f"operand type '{source}' and result type '{target}' are cast incompatible")

    def fold(self) -> Folded:
        value, type = constant_int(self.input), self.output.type
        if value is None:
            return None
        wide = IntegerAttr(self.extend(value, bit_width(self.input.type)), type)
        return wide if type is INDEX or wide is IntegerAttr(self.extend(value, 32), type) else None


class CastS(Cast, name="index.casts"):
    extend = staticmethod(signed)


class CastU(Cast, name="index.castu"):
    extend = staticmethod(unsigned)


def _bounds(value: Value, read: Callable[[int, int], int], width: int) -> tuple[int, int] | None:
    """The least and greatest reading of a constant, or of a minimum or maximum with one."""
    if (exact := constant_int(value)) is not None:
        return read(exact, width), read(exact, width)
    clamp = value.producer
    if not isinstance(clamp, (MinS, MinU, MaxS, MaxU)) or (limit := constant_int(clamp.rhs)) is None:
        return None
    half = 1 << width - 1
    least, most = (-half, half - 1) if clamp.is_signed else (0, -1)
    ends = (least, limit) if isinstance(clamp, (MinS, MinU)) else (limit, most)
    low, high = (read(end, width) for end in ends)
    # Read with the other signedness, the range may wrap around.
    return (low, high) if low <= high else (-half, half - 1) if read is signed else (0, 2 * half - 1)


class Cmp(CustomOp, name="index.cmp"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("cmp_op")
    lhs, rhs = field.operand(AN_INDEX), field.operand(AN_INDEX)
    result = field.result(A_BOOL)
    pred = field.attribute(
        OpaqueAttr, where=lambda pred: pred in PREDICATES.values(), description="index comparison predicate kind"
    )

    @property
    def predicate(self) -> str:
        return next(name for name, pred in PREDICATES.items() if pred is self.pred)

    @classmethod
    def build(cls, predicate: str, lhs: Value, rhs: Value) -> Cmp:
        return cls([lhs, rhs], [I1], {"pred": PREDICATES[predicate]})

    @classmethod
    def read(cls, p: Parser, predicate: str, lhs: Token, rhs: Token, attributes: Attributes | None) -> Op:
        if predicate not in PREDICATES:
            raise p.op_error(f"expected the predicate to be one of: {', '.join(PREDICATES)}")
        return p.create(cls, p.resolve_all([lhs, rhs]), [I1], merged(attributes, pred=PREDICATES[predicate]))

    def write(self, p: Printer) -> str:
        return f" {self.predicate}({p.values(self.operands)}){p.attributes(self, 'pred')}"

    def answer(self, rhs: int, width: int) -> bool | None:
        """The answer at one width, if every value that `lhs` can have gives the same."""
        predicate = self.predicate
        for read in {"s": [signed], "u": [unsigned]}.get(predicate[0], [signed, unsigned]):
            if bounds := _bounds(self.lhs, read, width):
                (low, high), bound = bounds, read(rhs, width)
                answers = {integers_compare(predicate, lhs, bound) for lhs in (low, high, min(max(low, bound), high))}
                if len(answers) == 1:
                    return answers.pop()
        return None

    def fold(self) -> Folded:
        if (rhs := constant_int(self.rhs)) is not None:
            narrow, wide = map(partial(self.answer, rhs), WIDTHS)
            if narrow is not None and narrow == wide:
                return bool_attr(wide)
        return bool_attr(integers_compare(self.predicate, 0, 0)) if self.lhs is self.rhs else None


class SizeOf(CustomOp, name="index.sizeof"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("sizeof_op")
    result = field.result(AN_INDEX)

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None) -> Op:
        return p.create(cls, (), [INDEX], attributes)

    def write(self, p: Printer) -> str:
        return p.attributes(self)


class Literal(CustomOp):
    traits = Trait.PURE | Trait.CONSTANT
    result_type: ClassVar[Type]
    value: IntegerAttr

    @classmethod
    def build(cls, value: int) -> Op:
        return cls((), [cls.result_type], {"value": IntegerAttr(value, cls.result_type)})

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None, value: Attribute) -> Op:
        return p.create(cls, (), [cls.result_type], merged(attributes, value=value))

    def write(self, p: Printer) -> str:
        return f"{p.attributes(self, 'value')} {self.value.literal}"

    def result_names(self) -> tuple[str]:
        return ("idx" * (self.result_type is INDEX) + self.value.literal,)

    def fold(self) -> Folded:
        return self.value


class Constant(Literal, name="index.constant"):
    syntax = GRAMMAR.rule("constant_op")
    result, result_type = field.result(AN_INDEX), INDEX
    value = field.attribute(IntegerAttr, where=lambda value: value.type is INDEX, description="index attribute")


class BoolConstant(Literal, name="index.bool.constant"):
    syntax = GRAMMAR.rule("bool_constant_op")
    result, result_type = field.result(A_BOOL), I1
    value = field.attribute(IntegerAttr, where=lambda value: value.type is I1, description="bool attribute")


def _materialize(value: Attribute, type: Type) -> Op | None:
    kind = Constant if type is INDEX else BoolConstant if type is I1 else None
    return kind.build(value.value) if kind and isinstance(value, IntegerAttr) and value.type is type else None


DIALECT = Dialect(materialize=_materialize)
