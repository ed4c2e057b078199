"""`affine.delinearize_index` and `affine.linearize_index`: between a number and its digits in a mixed radix."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.affine.composition import splits_into_digits
from pyopt.dialects.affine.spelling import GRAMMAR
from pyopt.dialects.affine.validity import is_index_arithmetic
from pyopt.ir import field
from pyopt.ir.attributes import FALSE, TRUE, UNIT, Attribute, Attributes, DenseArray, IntegerAttr
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import IN_PLACE, Folded, Op, Value
from pyopt.ir.mixed import Mixed, constant_int, merge_mixed, split_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

Radices = Sequence[Mixed | None]
"""One for each digit. The first is None if nothing bounds that digit."""


def _split(radices: Radices) -> tuple[DenseArray, list[Value]]:
    static, dynamic = split_mixed([radix for radix in radices if radix is not None])
    return DenseArray(static), dynamic


class RadixOp(CustomOp):
    """The dynamic part of the basis is the last group of operands."""

    traits = Trait.PURE
    static_basis = field.integers()
    dynamic_basis: list[Value]
    digits: list[Value]

    @property
    def basis(self) -> list[Mixed]:
        return merge_mixed(self.static_basis, self.dynamic_basis)

    @property
    def radices(self) -> list[Mixed | None]:
        return [*[None] * (len(self.digits) - len(self.static_basis)), *self.basis]

    def spell_tail(self, p: Printer) -> str:
        return f"({p.mixed(self.basis)[1:-1]}){p.attributes(self, *self.inherent)} : {p.types_of(self.results)}"

    def verify_basis(self, wrong_length: str) -> None:
        if len(self.digits) - len(self.static_basis) not in (0, 1):
            raise self.error(wrong_length)
        if self.static_basis.count(DYNAMIC) != len(self.dynamic_basis):
            raise self.error(
                "mismatch between dynamic and static basis (kDynamic marker but no corresponding dynamic basis entry)"
            )

    def absorb_constant_radices(self, lowest: int) -> bool:
        basis = self.basis
        numbers = [constant_int(radix) for radix in basis]
        known = [radix if n is None or n < lowest else n for radix, n in zip(basis, numbers, strict=True)]
        if known == basis:
            return False
        static, dynamic = _split(known)
        self.set_operand_groups([self.operands[: -len(self.dynamic_basis)], dynamic])
        self.set_attribute("static_basis", static)
        return True

    def is_speculatable(self) -> bool:
        """A radix that is not positive is undefined behaviour."""
        return all((constant_int(radix) or 0) > 0 for radix in self.basis)


class Delinearize(RadixOp, name="affine.delinearize_index"):
    syntax = GRAMMAR.rule("delinearize_op")
    linear, dynamic_basis = field.operand(AN_INDEX), field.operands(AN_INDEX)
    digits = field.results(AN_INDEX)

    @classmethod
    def build(cls, linear: Value, radices: Radices) -> Delinearize:
        static, dynamic = _split(radices)
        return cls([linear, *dynamic], [INDEX] * len(radices), {"static_basis": static})

    @classmethod
    def read(
        cls, p: Parser, linear: Token, basis: list[Token | int], attributes: Attributes | None, types: list[Type]
    ) -> Op:
        static, dynamic = _split(p.resolve_mixed(basis))
        return p.create(cls, [p.resolve(linear, INDEX), *dynamic], types, merged(attributes, static_basis=static))

    def write(self, p: Printer) -> str:
        return f" {p.value(self.linear)} into {self.spell_tail(p)}"

    def verify(self) -> None:
        self.verify_basis("should return an index for each basis element and up to one extra index")
        if any(radix < 1 and radix != DYNAMIC for radix in self.static_basis):
            raise self.error("no basis element may be statically non-positive")

    def fold(self) -> Folded:
        if self.absorb_constant_radices(lowest=1):
            return IN_PLACE
        if len(self.results) == 1:
            return self.linear
        rest = constant_int(self.linear)
        if rest is None or self.dynamic_basis or not self.results:
            return None
        digits = []
        for radix in self.static_basis[::-1][: len(self.results) - 1]:
            rest, digit = divmod(rest, radix)
            digits.append(digit)
        return [IntegerAttr(digit, INDEX) for digit in (rest, *reversed(digits))]


class Linearize(RadixOp, name="affine.linearize_index"):
    syntax = GRAMMAR.rule("linearize_op")
    digits, dynamic_basis = field.operands(AN_INDEX), field.operands(AN_INDEX)
    linear = field.result(AN_INDEX)
    disjoint = field.attribute(
        Attribute, default=FALSE, where=lambda value: value in (UNIT, TRUE, FALSE), description="unit property"
    )

    @property
    def is_disjoint(self) -> bool:
        """Whether each digit is promised to be less than its radix."""
        return self.disjoint is not FALSE

    @classmethod
    def build(cls, digits: Sequence[Value], radices: Radices, is_disjoint: bool) -> Linearize:
        static, dynamic = _split(radices)
        attributes = merged(None, static_basis=static, disjoint=UNIT if is_disjoint else None)
        return cls.from_groups([digits, dynamic], [INDEX], attributes)

    @classmethod
    def read(
        cls,
        p: Parser,
        disjoint: object,
        digits: list[Token],
        basis: list[Token | int],
        attributes: Attributes | None,
        type: Type,
    ) -> Op:
        static, dynamic = _split(p.resolve_mixed(basis))
        attributes = merged(attributes, static_basis=static, disjoint=UNIT if disjoint else None)
        return p.create_grouped(cls, [p.resolve_all(digits), dynamic], [type], attributes)

    def write(self, p: Printer) -> str:
        return f"{' disjoint' if self.is_disjoint else ''} [{p.values(self.digits)}] by {self.spell_tail(p)}"

    def verify(self) -> None:
        self.verify_basis("should be passed a basis element for each index except possibly the first")

    def fold(self) -> Folded:
        if self.absorb_constant_radices(lowest=DYNAMIC + 1):
            return IN_PLACE
        if len(self.digits) == 1:
            return self.digits[0]
        total = 0
        for digit, radix in zip(self.digits, self.radices, strict=True):
            number = constant_int(digit)
            if number is None or isinstance(radix, Value):
                return None
            total = total * (radix or 0) + number
        return IntegerAttr(total, INDEX)


is_index_arithmetic.always(True, RadixOp)
splits_into_digits.always(True, Delinearize)
