"""Ops that read or write elements."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.memref.casts import before_cast
from pyopt.dialects.memref.common import GRAMMAR, alignment_field
from pyopt.families.buffers import absorb_casts
from pyopt.interfaces.memory import Element, accessed_element
from pyopt.ir import field
from pyopt.ir.attributes import FALSE
from pyopt.ir.constraints import A_BUFFER, A_MEMREF, AN_INDEX
from pyopt.ir.core import IN_PLACE, Effects, Folded, Value
from pyopt.ir.traits import Effect
from pyopt.ir.types import I1, shapes_compatible
from pyopt.syntax.forms import CustomOp


class Subscripted(CustomOp):
    """Touches the element `memref[indices]`."""

    memref: Value
    indices: list[Value]

    def fold(self) -> Folded:
        return absorb_casts(self, len(self.operands) - len(self.indices) - 1)


class LoadOrStore(Subscripted):
    """A load or a store. Generic form shows `nontemporal` only if it was written."""

    nontemporal = field.optional(field.integer(type=I1))
    alignment = alignment_field()

    def unspoken_attributes(self) -> Sequence[str]:
        return ["nontemporal"] if self.nontemporal is FALSE else []


class Load(LoadOrStore, name="memref.load"):
    syntax = GRAMMAR.rule("load_op")
    format = "$memref[$indices] $attributes : $type(memref)"
    memref, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    element = field.result(type=field.element_of("memref", "result type matches element type of 'memref'"))

    def verify_types(self) -> None:
        if len(self.indices) != (rank := self.memref.type.rank):
            raise self.error(f"incorrect number of indices for load, expected {rank} but got {len(self.indices)}")

    def effects(self) -> Effects:
        return [(Effect.READ, self.memref)]


class Store(LoadOrStore, name="memref.store"):
    syntax = GRAMMAR.rule("store_op")
    format = "$value, $memref[$indices] $attributes : $type(memref)"
    value = field.operand(type=field.element_of("memref", "type of 'value' matches element type of 'memref'"))
    memref, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)

    def verify_types(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("store index operand count not equal to memref rank")

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.memref)]


class Copy(CustomOp, name="memref.copy"):
    syntax = GRAMMAR.rule("copy_op")
    format = "$source, $target $attributes : $type(source) to $type(target)"
    source, target = field.operand(A_BUFFER), field.operand(A_BUFFER)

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
