"""The bufferization dialect: the ops between tensors and buffers."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import arith, tensor
from pyopt.families.buffers import absorb_casts
from pyopt.families.shaped import OneValueForm, verify_dynamic_sizes
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.interfaces.sizes import accepts_refined_operands, index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import A_BOOL, A_BUFFER, A_SHAPED, A_TENSOR, AN_INDEX, instance
from pyopt.ir.core import Effects, Folded, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.inference import TypeRule
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import DYNAMIC, I1, BufferType, RankedTensorType, TensorType, UnrankedTensorType, shapes_compatible
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CastForm, CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser

GRAMMAR = Grammar("bufferization.lark")

_TENSOR_LIKE = instance("TensorLikeType instance", TensorType)
_BUFFER_LIKE = instance("BufferLikeType instance", BufferType)


class AllocTensor(CustomOp, ReifiesShapes, name="bufferization.alloc_tensor"):
    syntax = GRAMMAR.rule("alloc_tensor_op")
    format = "($dynamic_sizes){ copy($copy)}{ size_hint=$size_hint} $attributes : $type(allocated)"
    dynamic_sizes = field.operands(AN_INDEX)
    copy = field.optional_operand(A_TENSOR, default=field.same_as("allocated"))
    size_hint = field.optional_operand(AN_INDEX)
    allocated = field.result(A_TENSOR)
    memory_space = field.optional_attribute(Attribute)

    def verify_types(self) -> None:
        type = self.allocated.type
        if self.copy and self.dynamic_sizes:
            raise self.plain_error("dynamic sizes not needed when copying a tensor")
        if not self.copy:
            verify_dynamic_sizes(self, self.dynamic_sizes)
        if self.copy and self.copy.type is not type:
            raise self.plain_error("expected that `copy` and return type match")

    def size_of(self, builder: Builder, axis: int) -> Mixed:
        shape = self.allocated.type.shape
        if self.copy and shape[axis] == DYNAMIC:
            return builder.add(tensor.Dim.build(self.copy, builder.add(arith.index(axis))))
        return shape[axis] if self.copy else merge_mixed(shape, self.dynamic_sizes)[axis]

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        return [[self.size_of(builder, axis) for axis in range(self.allocated.type.rank)]]


class DeallocTensor(OneValueForm, name="bufferization.dealloc_tensor"):
    freed = field.operand(A_TENSOR)


class Clone(CastForm, name="bufferization.clone"):
    """Neither the source nor the copy may be written afterwards."""

    source, copy = field.operand(A_BUFFER), field.result(A_BUFFER)

    def effects(self) -> Effects:
        return [(Effect.READ, self.source), (Effect.WRITE, self.copy), (Effect.ALLOCATE, self.copy)]

    def fold(self) -> Folded:
        return absorb_casts(self)


class Conversion(CustomOp):
    source: Value

    def verify_types(self) -> None:
        source, type = self.source.type, self.result.type
        if (source.has_rank, source.shape) != (type.has_rank, type.shape):
            raise self.plain_error("shapes do not match")
        if source.element is not type.element:
            raise self.plain_error("element types do not match")


class ToTensor(Conversion, name="bufferization.to_tensor"):
    syntax = GRAMMAR.rule("to_tensor_op")
    format = "$source{ $restrict}{ $writable} $attributes : $type(source) to $type(contents)"
    source, contents = field.operand(_BUFFER_LIKE), field.result(_TENSOR_LIKE)
    restrict, writable = field.flag(), field.flag()

    @classmethod
    def read(cls, p: Parser, /, *children: Any, **unused: Any) -> Op:
        *head, buffer, type = children
        implied = (
            RankedTensorType(buffer.shape, buffer.element) if buffer.has_rank else UnrankedTensorType(buffer.element)
        )
        return super().read(p, *head, buffer, type or implied)

    def effects(self) -> Effects:
        return [(Effect.READ, self.source)]

    def fold(self) -> Folded:
        """to_tensor(to_buffer(x)) = x, if no op lies between them."""
        inverse = self.source.producer
        is_undone = isinstance(inverse, ToBuffer) and inverse.next is self and inverse.source.type is self.contents.type
        return inverse.operands[0] if inverse and is_undone else None


class ToBuffer(Conversion, name="bufferization.to_buffer"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("to_buffer_op")
    format = "$source{ $read_only} $attributes : $type(source) to $type(buffer)"
    source, buffer = field.operand(_TENSOR_LIKE), field.result(_BUFFER_LIKE)
    read_only = field.flag()

    def fold(self) -> Folded:
        inverse = self.source.producer
        return inverse.source if isinstance(inverse, ToTensor) and inverse.source.type is self.buffer.type else None


class Materialize(CustomOp, DestinationStyle, ReifiesShapes, name="bufferization.materialize_in_destination"):
    syntax = GRAMMAR.rule("materialize_op")
    format = "$source in{ $restrict}{ $writable} $dest $attributes : $signature"
    source, dest = field.operand(A_TENSOR), field.operand(A_SHAPED)
    updated = field.results(A_TENSOR)
    restrict, writable = field.flag(), field.flag()

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def verify_types(self) -> None:
        source, dest = self.source.type, self.dest.type
        is_buffer = isinstance(dest, BufferType)
        ranked = source.has_rank and dest.has_rank
        for is_broken, message in (
            (source.element is not dest.element, "failed to verify that all of {source, dest} have same element type"),
            (not is_buffer and not isinstance(dest, TensorType), "'dest' must be a tensor or a memref"),
            (not is_buffer and len(self.results) != 1, "tensor 'dest' implies exactly one tensor result"),
            (not is_buffer and self.result_types != [dest], "result and 'dest' types must match"),
            (is_buffer and self.results, "memref 'dest' implies zero results"),
            (self.restrict and not is_buffer, "'restrict' is valid only for memref destinations"),
            (
                self.writable != is_buffer,
                "'writable' must be specified if and only if the destination is of memref type",
            ),
            (source.has_rank != dest.has_rank, "source/destination shapes are incompatible"),
            (ranked and source.rank != dest.rank, "rank mismatch between source and destination shape"),
            (not shapes_compatible(source, dest), "source/destination shapes are incompatible"),
        ):
            if is_broken:
                raise self.error(message)

    def effects(self) -> Effects:
        return [] if self.results else [(Effect.WRITE, self.dest)]

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        return [tensor.sizes_of(builder, self.dest)]


class Dealloc(CustomOp, name="bufferization.dealloc"):
    """Frees each allocation whose condition holds, unless it is retained. Tells which retained ones were due."""

    syntax = GRAMMAR.rule("dealloc_op")
    format = "{ ($typed(memrefs)) if ($conditions)}{ retain ($typed(retained))} $attributes"
    memrefs, conditions, retained = field.operands(A_BUFFER), field.operands(A_BOOL), field.operands(A_BUFFER)
    ownerships = field.results(A_BOOL, default=TypeRule(lambda retained: [I1] * len(retained), "retained"))

    def verify_types(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("must have the same number of conditions as memrefs to deallocate")
        if len(self.retained) != len(self.results):
            raise self.error("must have the same number of updated conditions (results) as retained operands")


DIALECT = Dialect(
    materialize=arith.DIALECT.materialize,
    canonicalizations="pyopt.patterns.bufferization:PATTERNS",
    execution="pyopt.interpreter.rules.bufferization",
)


size_operands.of(AllocTensor)(index_operands)
accepts_refined_operands.always(True, Materialize)
