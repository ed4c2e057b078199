"""Ops that begin and end a buffer's life."""

from __future__ import annotations

from pyopt.dialects.memref.common import GRAMMAR, alignment_field
from pyopt.dialects.memref.layout import space_of, symbol_count
from pyopt.families.buffers import absorb_casts, layout_of
from pyopt.families.shaped import OneValueForm, verify_dynamic_sizes
from pyopt.interfaces.memory import frees_allocas
from pyopt.interfaces.sizes import index_operands, result_sizes, size_operands
from pyopt.ir import field
from pyopt.ir.constraints import A_BUFFER, A_MEMREF, AN_INDEX, Constraint
from pyopt.ir.core import Effects, Folded
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import MemRefType
from pyopt.syntax.forms import CustomOp

_A_ROW = Constraint("1D memref of any type values", lambda type: isinstance(type, MemRefType) and type.rank == 1)


class Allocation(CustomOp):
    syntax = GRAMMAR.rule("alloc_op")
    format = "($dynamic_sizes){[$symbols]} $attributes : $type(memref)"
    dynamic_sizes, symbols = field.operands(AN_INDEX), field.operands(AN_INDEX)
    memref = field.result(A_MEMREF)
    alignment = alignment_field()

    @property
    def mixed_sizes(self) -> list[Mixed]:
        return merge_mixed(self.memref.type.shape, self.dynamic_sizes)

    def verify_types(self) -> None:
        type = self.memref.type
        verify_dynamic_sizes(self, self.dynamic_sizes)
        if len(self.symbols) != (expected := symbol_count(type)):
            raise self.error(
                f"symbol operand count does not equal memref symbol count: expected {expected}, got {len(self.symbols)}"
            )

    def effects(self) -> Effects:
        return [(Effect.ALLOCATE, self.memref)]


class Alloc(Allocation, name="memref.alloc"):
    result_name = "alloc"


class Alloca(Allocation, name="memref.alloca"):
    traits = Trait.ALLOCATES_ON_STACK
    result_name = "alloca"

    def verify(self) -> None:
        if not any(map(frees_allocas, self.ancestors())):
            raise self.error("requires an ancestor op with AutomaticAllocationScope trait")


class Realloc(CustomOp, name="memref.realloc"):
    syntax = GRAMMAR.rule("realloc_op")
    format = "$source{($size)} $attributes : $type(source) to $type(resized)"
    source, size = field.operand(_A_ROW), field.optional_operand(AN_INDEX)
    resized = field.result(_A_ROW)
    alignment = alignment_field()

    def verify_types(self) -> None:
        source, type = self.source.type, self.resized.type
        for role, checked in ("source", source), ("result", type):
            if layout_of(checked):
                raise self.plain_error(f"unsupported layout for {role} memref type '{checked}'")
        both = f"specified for source memref type '{source}' and result memref type '{type}'"
        if space_of(source) is not space_of(type):
            raise self.plain_error(f"different memory spaces {both}")
        if source.element is not type.element:
            raise self.plain_error(f"different element types {both}")
        if type.is_static == bool(self.size):
            fault = "unnecessary" if self.size else "missing"
            raise self.plain_error(f"{fault} dimension operand for result type '{type}'")

    def effects(self) -> Effects:
        return [(Effect.FREE, self.source), (Effect.ALLOCATE, self.resized)]


class Dealloc(OneValueForm, name="memref.dealloc"):
    memref = field.operand(A_BUFFER)

    def effects(self) -> Effects:
        return [(Effect.FREE, self.memref)]

    def fold(self) -> Folded:
        return absorb_casts(self)


result_sizes.of(Allocation)(lambda op: op.mixed_sizes)
size_operands.of(Allocation, Realloc)(index_operands)
