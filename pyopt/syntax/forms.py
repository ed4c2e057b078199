"""Custom syntax: the base of ops that have one, and the forms that several dialects share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pyopt.ir import field
from pyopt.ir.attributes import Attributes
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.formats import FORMATS
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token

if TYPE_CHECKING:
    from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("forms.lark")


class CustomOp(Op):
    """An op with a syntax of its own, besides the generic form. It has a `format`, or else `read` and `write`."""

    syntax: ClassVar[tuple[Grammar, str]]
    """The grammar rule for what follows the op's name."""
    format: ClassVar[str]
    """What the rule's children mean, and how they are spaced: see `formats`."""
    implied_terminator: ClassVar[type[Op] | None] = None
    """What ends a `$region` that is written without a terminator."""

    @classmethod
    def read(cls, p: Parser, /, *children: Any, **unused: Any) -> Op:
        """Build the op from the rule's children."""
        return FORMATS[cls].read(p, children)

    @classmethod
    def variant(cls, attributes: Attributes) -> type[Op]:
        """The class for an op written with these attributes: another, if one of them changes what the op means."""
        return cls

    @classmethod
    def omitted_attributes(cls, result_types: Sequence[Type]) -> Attributes:
        """Required attributes that an earlier LLVM's generic form lacked, where they follow from the types."""
        return {}

    def write(self, p: Printer) -> str:
        """What follows the op's name. Spell the parts in the order they appear: that numbers the aliases."""
        return FORMATS[type(self)].write(self, p)

    def unspoken_attributes(self) -> Sequence[str]:
        """Attributes that `$attributes` leaves out for now, because their values go without saying."""
        return ()


class Terminator(CustomOp):
    traits = Trait.PURE | Trait.TERMINATOR
    syntax = GRAMMAR.rule("terminator_op")
    format = "$attributes{ $typed(operands)}"
    values = field.operands()


class SameTypeForm(CustomOp):
    """`%a, %b : f32`, where the operands and the one result share the type."""

    syntax = GRAMMAR.rule("same_type_op")

    @classmethod
    def read(cls, p: Parser, operands: list[Token], attributes: Attributes | None, type: Type) -> Op:
        return p.create(cls, p.resolve_all(operands, type), [type], attributes)

    def write(self, p: Printer) -> str:
        return f" {p.values(self.operands)}{p.attributes(self)} : {p.type(self.result.type)}"


class CastForm(CustomOp):
    syntax = GRAMMAR.rule("cast_op")
    format = "$operands $attributes : $type(operands) to $type(results)"
