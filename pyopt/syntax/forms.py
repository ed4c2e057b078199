"""Custom syntax: the base of ops that have one, and the forms that several dialects share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from pyopt.ir import field
from pyopt.ir.attributes import Attributes
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token

if TYPE_CHECKING:
    from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("forms.lark")


class CustomOp(Op):
    """An op with a syntax of its own, besides the generic form."""

    syntax: ClassVar[tuple[Grammar, str]]
    """The grammar rule for what follows the op's name."""
    read: ClassVar[Callable[..., Op]]
    """A class method that takes the parser and the rule's children, and builds the op."""

    def write(self, p: Printer) -> str:
        """What follows the op's name. Spell the parts in the order they appear: that numbers the aliases."""
        raise NotImplementedError


class Terminator(CustomOp):
    """`%a, %b : f32, i1`"""

    traits = Trait.PURE | Trait.TERMINATOR
    syntax = GRAMMAR.rule("terminator_op")
    values = field.operands()

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None, values: list[Value] | None) -> Op:
        return p.create(cls, values or (), (), attributes)

    def write(self, p: Printer) -> str:
        return f"{p.attributes(self)} {p.typed_values(self.operands)}" if self.operands else p.attributes(self)


class SameTypeForm(CustomOp):
    """`%a, %b : f32`, where the operands and the one result share the type."""

    syntax = GRAMMAR.rule("same_type_op")

    @classmethod
    def read(cls, p: Parser, operands: list[Token], attributes: Attributes | None, type: Type) -> Op:
        return p.create(cls, p.resolve_all(operands, type), [type], attributes)

    def write(self, p: Printer) -> str:
        return f" {p.values(self.operands)}{p.attributes(self)} : {p.type(self.result.type)}"


class CastForm(CustomOp):
    """`%a : i8 to i32`"""

    syntax = GRAMMAR.rule("cast_op")

    @classmethod
    def read(cls, p: Parser, source: Token, attributes: Attributes | None, source_type: Type, type: Type) -> Op:
        return p.create(cls, [p.resolve(source, source_type)], [type], attributes)

    def write(self, p: Printer) -> str:
        source = self.operands[0]
        return f" {p.value(source)}{p.attributes(self)} : {p.type(source.type)} to {p.type(self.result.type)}"
