"""The bufferization dialect: the ops between tensors and buffers."""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.families.buffers import absorb_casts
from pyopt.families.shaped import OneValueForm, verify_dynamic_sizes
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.interfaces.sizes import accepts_refined_operands, index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attribute, Attributes
from pyopt.ir.constraints import A_BOOL, A_BUFFER, A_SHAPED, A_TENSOR, AN_INDEX, instance
from pyopt.ir.core import Effects, Folded, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import DYNAMIC, I1, INDEX, BufferType, TensorType, Type, shapes_compatible
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CastForm, CustomOp
from pyopt.syntax.grammar import Grammar, word
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("bufferization.lark")

_TENSOR_LIKE = instance("TensorLikeType instance", TensorType)
_BUFFER_LIKE = instance("BufferLikeType instance", BufferType)


@GRAMMAR.action
def flags(p: Parser, *keywords: Token) -> Attributes:
    return {word(keyword): UNIT for keyword in keywords}


def _spell_flags(op: Op) -> str:
    """For an op whose inherent attributes are all keywords."""
    return "".join([f" {name}" for name in op.inherent if name in op.attributes])


class AllocTensor(CustomOp, ReifiesShapes, name="bufferization.alloc_tensor"):
    syntax = GRAMMAR.rule("alloc_tensor_op")
    dynamic_sizes = field.operands(AN_INDEX)
    copy, size_hint = field.optional_operand(A_TENSOR), field.optional_operand(AN_INDEX)
    allocated = field.result(A_TENSOR)
    memory_space = field.optional_attribute(Attribute)

    @classmethod
    def read(
        cls,
        p: Parser,
        sizes: list[Token],
        copy: Token | None,
        hint: Token | None,
        attributes: Attributes | None,
        type: Type,
    ) -> Op:
        groups = p.resolve_all(sizes), p.resolve_all(copy and [copy], type), p.resolve_all(hint and [hint], INDEX)
        return p.create_grouped(cls, groups, [type], attributes)

    def write(self, p: Printer) -> str:
        copy = f" copy({p.value(self.copy)})" if self.copy else ""
        hint = f" size_hint={p.value(self.size_hint)}" if self.size_hint else ""
        return f"({p.values(self.dynamic_sizes)}){copy}{hint}{p.attributes(self)} : {p.type(self.allocated.type)}"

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

    @classmethod
    def read(
        cls,
        p: Parser,
        source: Token,
        keywords: Attributes,
        attributes: Attributes | None,
        source_type: Type,
        type: Type,
    ) -> Op:
        return p.create(cls, [p.resolve(source, source_type)], [type], merged(attributes, **keywords))

    def write(self, p: Printer) -> str:
        head = f" {p.value(self.source)}{_spell_flags(self)}{p.attributes(self, *self.inherent)}"
        return f"{head} : {p.type(self.source.type)} to {p.type(self.result.type)}"

    def verify_types(self) -> None:
        source, type = self.source.type, self.result.type
        if (source.has_rank, source.shape) != (type.has_rank, type.shape):
            raise self.plain_error("shapes do not match")
        if source.element is not type.element:
            raise self.plain_error("element types do not match")


class ToTensor(Conversion, name="bufferization.to_tensor"):
    syntax = GRAMMAR.rule("to_tensor_op")
    source, contents = field.operand(_BUFFER_LIKE), field.result(_TENSOR_LIKE)
    restrict, writable = field.flag(), field.flag()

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
    source, buffer = field.operand(_TENSOR_LIKE), field.result(_BUFFER_LIKE)
    read_only = field.flag()

    def fold(self) -> Folded:
        inverse = self.source.producer
        return inverse.source if isinstance(inverse, ToTensor) and inverse.source.type is self.buffer.type else None


class Materialize(CustomOp, DestinationStyle, ReifiesShapes, name="bufferization.materialize_in_destination"):
    syntax = GRAMMAR.rule("materialize_op")
    source, dest = field.operand(A_TENSOR), field.operand(A_SHAPED)
    updated = field.results(A_TENSOR)
    restrict, writable = field.flag(), field.flag()

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    @classmethod
    def read(
        cls, p: Parser, source: Token, keywords: Attributes, dest: Token, attributes: Attributes | None, type: Type
    ) -> Op:
        signature = p.function_type(type)
        operands = p.resolve_each([source, dest], signature.inputs)
        return p.create(cls, operands, signature.results, merged(attributes, **keywords))

    def write(self, p: Printer) -> str:
        head = (
            f" {p.value(self.source)} in{_spell_flags(self)} {p.value(self.dest)}{p.attributes(self, *self.inherent)}"
        )
        return f"{head} : {p.functional_type(self.operand_types, self.result_types)}"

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
    memrefs, conditions, retained = field.operands(A_BUFFER), field.operands(A_BOOL), field.operands(A_BUFFER)
    ownerships = field.results(A_BOOL)

    @classmethod
    def read(
        cls,
        p: Parser,
        freed: tuple[list[Value], list[Token]] | None,
        retained: list[Value] | None,
        attributes: Attributes | None,
    ) -> Op:
        (memrefs, conditions), retained = freed or ([], []), retained or []
        return p.create_grouped(
            cls, [memrefs, p.resolve_all(conditions, I1), retained], [I1] * len(retained), attributes
        )

    def write(self, p: Printer) -> str:
        freed = f" ({p.typed_values(self.memrefs)}) if ({p.values(self.conditions)})" if self.memrefs else ""
        retained = f" retain ({p.typed_values(self.retained)})" if self.retained else ""
        return f"{freed}{retained}{p.attributes(self)}"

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
