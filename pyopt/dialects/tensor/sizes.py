"""Ops that read a tensor's shape."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.tensor.casts import absorb_casts
from pyopt.dialects.tensor.common import GRAMMAR
from pyopt.dialects.tensor.creation import Generate
from pyopt.dialects.tensor.slices import ExtractSlice
from pyopt.ir import field
from pyopt.ir.attributes import Attributes, IntegerAttr
from pyopt.ir.constraints import A_TENSOR, AN_INDEX, Constraint
from pyopt.ir.core import IN_PLACE, Folded, Op, Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, TensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

_WITH_AXES = Constraint(
    "non-0-ranked or unranked tensor",
    lambda type: isinstance(type, TensorType) and (not type.has_rank or type.rank > 0),
)


class Dim(CustomOp, name="tensor.dim"):
    traits = Trait.PURE
    result_name = "dim"
    syntax = GRAMMAR.rule("dim_op")
    source, index = field.operand(_WITH_AXES), field.operand(AN_INDEX)
    size = field.result(AN_INDEX)

    @classmethod
    def build(cls, source: Value, index: Value) -> Dim:
        return cls([source, index], [INDEX])

    @property
    def axis(self) -> int | None:
        """The index, if it is a constant that names an axis of a ranked source."""
        axis, type = constant_int(self.index), self.source.type
        return axis if axis is not None and type.has_rank and 0 <= axis < type.rank else None

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None, source: Token, index: Token, type: Type) -> Op:
        return p.create(cls, [p.resolve(source, type), p.resolve(index, INDEX)], [INDEX], attributes)

    def write(self, p: Printer) -> str:
        return f"{p.attributes(self)} {p.values(self.operands)} : {p.type(self.source.type)}"

    def is_speculatable(self) -> bool:
        return self.axis is not None

    def fold(self) -> Folded:
        axis, type, producer = self.axis, self.source.type, self.source.producer
        if axis is None:
            return None
        size: Mixed = type.shape[axis]
        if isinstance(producer, Generate) or (isinstance(producer, ExtractSlice) and not producer.dropped_axes):
            size = producer.mixed_sizes[axis]
        if size != DYNAMIC:
            return IntegerAttr(size, INDEX) if isinstance(size, int) else size
        return IN_PLACE if absorb_casts(self) else None


class Rank(CustomOp, name="tensor.rank"):
    traits = Trait.PURE
    result_name = "rank"
    syntax = GRAMMAR.rule("one_value_op")
    tensor, rank = field.operand(A_TENSOR), field.result(AN_INDEX)

    @classmethod
    def build(cls, tensor: Value) -> Rank:
        return cls([tensor], [INDEX])

    @classmethod
    def read(cls, p: Parser, tensor: Token, attributes: Attributes | None, type: Type) -> Op:
        return p.create(cls, [p.resolve(tensor, type)], [INDEX], attributes)

    def write(self, p: Printer) -> str:
        return f" {p.value(self.tensor)}{p.attributes(self)} : {p.type(self.tensor.type)}"

    def fold(self) -> Folded:
        return IntegerAttr(self.tensor.type.rank, INDEX) if self.tensor.type.has_rank else None


def dim_of(builder: Builder, value: Value, axis: int) -> Value:
    """A folded `tensor.dim`: a value even where the size is static."""
    return builder.add_folded(Dim.build(value, builder.add(arith.index(axis))))


def size_of(builder: Builder, value: Value, axis: int) -> Mixed:
    size = value.type.shape[axis]
    return dim_of(builder, value, axis) if size == DYNAMIC else size


def sizes_of(builder: Builder, value: Value) -> list[Mixed]:
    return [size_of(builder, value, axis) for axis in range(value.type.rank)]
