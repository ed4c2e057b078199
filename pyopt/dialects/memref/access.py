"""Ops that read or write elements."""

from __future__ import annotations

from pyopt.dialects.memref.casts import before_cast
from pyopt.dialects.memref.common import GRAMMAR, alignment_field, require_element_type, resolve_element
from pyopt.families.buffers import absorb_casts
from pyopt.interfaces.memory import Element, accessed_element
from pyopt.ir import field
from pyopt.ir.attributes import FALSE, Attributes, IntegerAttr
from pyopt.ir.constraints import A_BUFFER, A_MEMREF, AN_INDEX
from pyopt.ir.core import IN_PLACE, Effects, Folded, Op, Value
from pyopt.ir.traits import Effect
from pyopt.ir.types import I1, Type, shapes_compatible
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer


class Subscripted(CustomOp):
    """Touches the element `memref[indices]`."""

    memref: Value
    indices: list[Value]

    def write_element(self, p: Printer) -> str:
        return f"{p.value(self.memref)}[{p.values(self.indices)}]"

    def fold(self) -> Folded:
        return absorb_casts(self, len(self.operands) - len(self.indices) - 1)


class Plain(Subscripted):
    """A load or a store. Generic form shows `nontemporal` only if it was written."""

    nontemporal = field.optional_attribute(
        IntegerAttr, where=lambda flag: flag.type is I1, description="bool attribute"
    )
    alignment = alignment_field()

    def write_tail(self, p: Printer) -> str:
        elided = ["nontemporal"] * (self.nontemporal is FALSE)
        return f"{self.write_element(p)}{p.attributes(self, *elided)} : {p.type(self.memref.type)}"


class Load(Plain, name="memref.load"):
    syntax = GRAMMAR.rule("load_op")
    memref, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    element = field.result()

    @classmethod
    def build(cls, memref: Value, indices: list[Value]) -> Load:
        return cls([memref, *indices], [memref.type.element])

    @classmethod
    def read(cls, p: Parser, memref: Token, indices: list[Token], attributes: Attributes | None, type: Type) -> Op:
        return p.create(cls, resolve_element(p, memref, indices, type), [type.element], attributes)

    def write(self, p: Printer) -> str:
        return f" {self.write_tail(p)}"

    def verify_types(self) -> None:
        require_element_type(self, self.element, self.memref, "result type matches element type of 'memref'")
        if len(self.indices) != (rank := self.memref.type.rank):
            raise self.error(f"incorrect number of indices for load, expected {rank} but got {len(self.indices)}")

    def effects(self) -> Effects:
        return [(Effect.READ, self.memref)]


class Store(Plain, name="memref.store"):
    syntax = GRAMMAR.rule("store_op")
    value, memref, indices = field.operand(), field.operand(A_MEMREF), field.operands(AN_INDEX)

    @classmethod
    def read(
        cls, p: Parser, value: Token, memref: Token, indices: list[Token], attributes: Attributes | None, type: Type
    ) -> Op:
        element = resolve_element(p, memref, indices, type)
        return p.create(cls, [p.resolve(value, type.element), *element], (), attributes)

    def write(self, p: Printer) -> str:
        return f" {p.value(self.value)}, {self.write_tail(p)}"

    def verify_types(self) -> None:
        require_element_type(self, self.value, self.memref, "type of 'value' matches element type of 'memref'")
        if len(self.indices) != self.memref.type.rank:
            raise self.error("store index operand count not equal to memref rank")

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.memref)]


class Copy(CustomOp, name="memref.copy"):
    syntax = GRAMMAR.rule("copy_op")
    source, target = field.operand(A_BUFFER), field.operand(A_BUFFER)

    @classmethod
    def read(cls, p: Parser, source: Token, target: Token, attributes: Attributes | None, *types: Type) -> Op:
        return p.create(cls, p.resolve_each([source, target], types), (), attributes)

    def write(self, p: Printer) -> str:
        head = f" {p.values(self.operands)}{p.attributes(self)}"
        return f"{head} : {p.type(self.source.type)} to {p.type(self.target.type)}"

    def verify_types(self) -> None:
        if self.source.type.element is not self.target.type.element:
            raise self.error("requires the same element type for all operands")
        if not shapes_compatible(self.source.type, self.target.type):
            raise self.error("requires the same shape for all operands")

    def effects(self) -> Effects:
        return [(Effect.READ, self.source), (Effect.WRITE, self.target)]

    def fold(self) -> Folded:
        """Skip a cast that only forgets, unless the two shapes would then disagree."""
        for position, value in enumerate(self.operands):
            source = before_cast(value)
            if source is not value and shapes_compatible(source.type, self.operands[1 - position].type):
                self.set_operand(position, source)
                return IN_PLACE
        return None


accessed_element.of(Subscripted)(lambda op: Element(op.memref, op.indices))
