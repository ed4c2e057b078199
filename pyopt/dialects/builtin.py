"""The builtin dialect's ops."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.attributes import Attributes, StringAttr
from pyopt.ir.core import Block, Folded, Op, Region
from pyopt.ir.dialect import Dialect
from pyopt.ir.traits import Trait
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer

DIALECT = Dialect(execution="pyopt.interpreter.rules.builtin", is_complete=True)
GRAMMAR = Grammar("builtin.lark")


class Module(CustomOp, name="builtin.module"):
    traits = (
        Trait.ISOLATED
        | Trait.SYMBOL_TABLE
        | Trait.SINGLE_BLOCK
        | Trait.NO_TERMINATOR
        | Trait.GRAPH
        | Trait.AFFINE_SCOPE
    )
    region_count = 1
    default_dialect = "builtin"
    syntax = GRAMMAR.rule("module_op")
    sym_name = field.optional_attribute(StringAttr)
    sym_visibility = field.optional_attribute(StringAttr)

    @classmethod
    def build(cls, name: str | None = None) -> Module:
        return super().build(sym_name=name, regions=[Region(Block())])

    @classmethod
    def read(cls, p: Parser, name: str | None, attributes: Attributes | None, region: Region) -> Op:
        if not region.blocks:
            region.insert(Block())
        return p.create(cls, (), (), merged(attributes, sym_name=None if name is None else StringAttr(name)), [region])

    def write(self, p: Printer) -> str:
        name = f" {p.symbol(self.sym_name.value)}" if self.sym_name else ""
        return f"{name}{p.attributes(self, 'sym_name', keyword=True)} {p.region(self.regions[0])}"

    def verify(self) -> None:
        if not self.regions[0].blocks:
            raise self.error("region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks")
        if self.body.arguments:
            raise self.error("region should have no arguments")
        for name in self.discardable_attributes:
            if "." not in name:
                raise self.error(f"can only contain attributes with dialect-prefixed names, found: '{name}'")


class UnrealizedConversionCast(CustomOp, name="builtin.unrealized_conversion_cast"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("conversion_cast_op")
    format = "{ $typed(inputs)} to $type(outputs) $attributes"
    inputs, outputs = field.operands(), field.results()

    def verify(self) -> None:
        if not self.results:
            raise self.error("expected at least one result for cast operation")

    def fold(self) -> Folded:
        if self.operand_types == self.result_types:
            return self.inputs
        match self.inputs and self.inputs[0].producer:
            case UnrealizedConversionCast() as first if first.results == self.inputs:
                if first.operand_types == self.result_types:  # There and back again.
                    return first.inputs
        return None
