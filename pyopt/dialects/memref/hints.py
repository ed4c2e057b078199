"""Ops that tell a compiler something about buffers, and change no value."""

from __future__ import annotations

from pyopt.dialects.memref.access import Subscripted
from pyopt.dialects.memref.common import GRAMMAR, is_power_of_two
from pyopt.families.prefetching import Prefetching
from pyopt.families.shaped import size_of
from pyopt.interfaces.memory import viewed
from pyopt.interfaces.results import ReifiesShapes
from pyopt.ir import field
from pyopt.ir.constraints import A_MEMREF, AN_INDEX
from pyopt.ir.core import Effects, Folded
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import I32
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp


class AssumeAlignment(CustomOp, ReifiesShapes, name="memref.assume_alignment"):
    traits = Trait.PURE | Trait.SAME_TYPES
    result_name = "assume_align"
    syntax = GRAMMAR.rule("assume_alignment_op")
    format = "$memref, $alignment $attributes : $type(memref)"
    memref, aligned = field.operand(A_MEMREF), field.result(A_MEMREF)
    alignment = field.integer(
        type=I32, where=lambda bytes: bytes > 0, description="32-bit signless integer attribute whose value is positive"
    )

    def verify_types(self) -> None:
        if self.memref.type is not self.aligned.type:
            raise self.error("requires the same type for all operands and results")
        if not is_power_of_two(self.alignment.value):
            raise self.error("alignment must be power of 2")

    def fold(self) -> Folded:
        earlier = self.memref.producer
        return self.memref if isinstance(earlier, AssumeAlignment) and earlier.alignment is self.alignment else None

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        return [[size_of(builder, self.memref, axis) for axis in range(self.memref.type.rank)]]


class DistinctObjects(CustomOp, name="memref.distinct_objects"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("distinct_objects_op")
    format = "$memrefs $attributes : $type(memrefs)"
    memrefs, distinct = field.operands(A_MEMREF), field.results(A_MEMREF, default=field.same_as("memrefs"))

    def verify_types(self) -> None:
        if self.operand_types != self.result_types:
            raise self.error("operand types and result types must match")
        if not self.operands:
            raise self.error("expected at least one operand")


class Prefetch(Subscripted, Prefetching, name="memref.prefetch"):
    syntax = GRAMMAR.rule("prefetch_op")
    format = "$memref[$indices], $access(is_write), locality<$locality>, $cache(is_data) $attributes : $type(memref)"
    memref, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)

    def verify_types(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("too few indices")

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.memref)]


viewed.of(AssumeAlignment)(lambda op: op.memref)
