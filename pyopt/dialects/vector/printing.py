"""`vector.print`"""

from __future__ import annotations

from pyopt.dialects.vector.common import GRAMMAR, require
from pyopt.ir import field
from pyopt.ir.attributes import EnumAttr
from pyopt.ir.constraints import instance
from pyopt.ir.core import Effects
from pyopt.ir.dialect import Enumeration
from pyopt.ir.traits import Effect
from pyopt.ir.types import FloatType, IndexType, IntegerType, VectorType
from pyopt.syntax.forms import CustomOp

PUNCTUATION = Enumeration("vector.punctuation", ("no_punctuation", "newline", "comma", "open", "close"))


class Print(CustomOp, name="vector.print"):
    syntax = GRAMMAR.rule("print_op")
    format = "{ $typed(source)}{ str $text}{ punctuation $punctuation} $attributes"
    source = field.optional_operand(instance("", VectorType, IntegerType, IndexType, FloatType))
    punctuation = field.attribute(
        EnumAttr,
        default=PUNCTUATION("newline"),
        where=PUNCTUATION.accepts,
        description="Punctuation for separating vectors or vector elements",
        wrap=PUNCTUATION,
        spell=lambda mark, speller: f"<{mark.value}>",
    )
    text = field.optional(field.string("stringLiteral"))

    def verify_types(self) -> None:
        is_plain = self.source is None and self.punctuation.value == "newline"
        require(self, self.text is None or is_plain, "`source` or `punctuation` are not set when printing strings")

    def effects(self) -> Effects:
        return [(Effect.WRITE, None)]
