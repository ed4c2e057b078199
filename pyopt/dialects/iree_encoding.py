"""The ops by which IREE's data tiling gives a tensor another layout. Its elements stay the same."""

from __future__ import annotations

from pyopt.dialects.iree_tensor_ext import GRAMMAR
from pyopt.families.sized import OUTPUT, Sized, spell_sizes
from pyopt.interfaces.handles import forwarded
from pyopt.ir import field
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.interned import Speller
from pyopt.ir.parametrized import DialectAttribute
from pyopt.ir.traits import Trait
from pyopt.ir.types import RankedTensorType, shapes_compatible
from pyopt.syntax.grammar import word
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

_HEAD = "$attributes $source{ encoding_dims$layout(layout_sizes)} : $type(source) -> "


@GRAMMAR.action
def op_type(p: Parser, keyword: str) -> tuple[str, str]:
    return "op_type", keyword


@GRAMMAR.action
def iteration_sizes(p: Parser, *sizes: list[Token]) -> tuple[str, str]:
    return "iteration_sizes", f"[{', '.join([word(size) for (size,) in sizes])}]"


class Encoding(DialectAttribute, name="iree_encoding.encoding"):
    """Says which operand of which computation a tensor is. A field that is no attribute is kept as text."""

    alias = "encoding"
    syntax = GRAMMAR.rule("encoding_parameters")
    fields: tuple[tuple[str, Attribute | str], ...]

    @classmethod
    def read(cls, p: Parser, *fields: tuple[str, Attribute | str]) -> Encoding:
        return cls(fields)

    def write(self, p: Speller) -> str:
        spelled = [f"{name} = {value if isinstance(value, str) else p.attribute(value)}" for name, value in self.fields]
        return f"<{', '.join(spelled)}>"


class Relayout(Sized):
    traits = Trait.PURE
    layout_sizes: list[Value]
    output = field.result(A_RANKED_TENSOR)

    def write_layout(self, p: Printer) -> str:
        return spell_sizes(p, self.layout_sizes)

    def verify_sides(self, plain: Value, encoded: Value) -> None:
        super().verify_types()
        assert isinstance(plain.type, RankedTensorType)
        assert isinstance(encoded.type, RankedTensorType)
        if plain.type.encoding or not encoded.type.encoding:
            raise self.error(f"expected an encoding on '{encoded.type}', and none on '{plain.type}'")
        if plain.type.element is not encoded.type.element or not shapes_compatible(plain.type, encoded.type):
            raise self.error("expected to preserve the logical shape and the element type of the tensor")


class SetEncoding(Relayout, name="iree_encoding.set_encoding"):
    syntax = GRAMMAR.rule("set_encoding_op")
    format = _HEAD + "$type(output)"
    source, layout_sizes = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)

    def verify_types(self) -> None:
        self.verify_sides(self.source, self.output)


class UnsetEncoding(Relayout, name="iree_encoding.unset_encoding"):
    syntax = GRAMMAR.rule("unset_encoding_op")
    format = _HEAD + OUTPUT
    source, output_dims = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    layout_sizes = field.operands(AN_INDEX)

    def verify_types(self) -> None:
        self.verify_sides(self.output, self.source)


forwarded.of(Relayout)(lambda op: [(op.output, op.source)])

DIALECT = Dialect(attributes=[Encoding], execution="pyopt.interpreter.rules.iree_encoding", is_partial=True)
