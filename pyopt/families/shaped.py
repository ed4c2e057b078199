"""What `dim`, `rank` and `reshape` are, on tensors and memrefs alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from pyopt import registry
from pyopt.interfaces.memory import viewed
from pyopt.interfaces.sizes import size_operands
from pyopt.ir.attributes import Attributes, IntegerAttr
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, BufferType, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("shaped.lark")
if TYPE_CHECKING:
    ADim = TypeVar("ADim", bound="DimOp")
    ARank = TypeVar("ARank", bound="RankOp")
    AReshape = TypeVar("AReshape", bound="ReshapeOp")


def _dim(builder: Builder, shaped: Value, axis: int) -> Op:
    # By name, so that a program of tensors does not load the memref dialect.
    kind = registry.find_op("memref.dim" if isinstance(shaped.type, BufferType) else "tensor.dim")
    assert kind is not None
    return kind([shaped, builder.index(axis)], [INDEX])


def dim_of(builder: Builder, shaped: Value, axis: int) -> Value:
    """A folded `dim`: a value even where the size is static."""
    return builder.add_folded(_dim(builder, shaped, axis))


def size_of(builder: Builder, shaped: Value, axis: int) -> Mixed:
    size = shaped.type.shape[axis]
    return dim_of(builder, shaped, axis) if size == DYNAMIC else size


def sizes_of(builder: Builder, shaped: Value) -> list[Mixed]:
    return [size_of(builder, shaped, axis) for axis in range(shaped.type.rank)]


def unfolded_sizes(builder: Builder, shaped: Value) -> list[Mixed]:
    """Like `sizes_of`, but each `dim` is left for the driver to fold, which decides the order of the output."""
    sizes = enumerate(shaped.type.shape)
    return [builder.add(_dim(builder, shaped, axis)) if size == DYNAMIC else size for axis, size in sizes]


def verify_dynamic_sizes(op: Op, sizes: Sequence[Value]) -> None:
    expected = op.result.type.shape.count(DYNAMIC)
    if len(sizes) != expected:
        raise op.error(f"incorrect number of dynamic sizes, has {len(sizes)}, expected {expected}")


class OneValueForm(CustomOp):
    """`%a : type`, with no result unless the subclass says otherwise."""

    syntax = GRAMMAR.rule("one_value_op")

    @classmethod
    def read(cls, p: Parser, value: Token, attributes: Attributes | None, type: Type) -> Op:
        return p.create(cls, [p.resolve(value, type)], [INDEX] * len(cls.result_groups), attributes)

    def write(self, p: Printer) -> str:
        return f" {p.value(self.operands[0])}{p.attributes(self)} : {p.type(self.operands[0].type)}"


class DimOp(CustomOp):
    traits = Trait.PURE
    result_name = "dim"
    syntax = GRAMMAR.rule("dim_op")
    source: Value
    index: Value

    @classmethod
    def build(cls: type[ADim], source: Value, index: Value) -> ADim:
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


class RankOp(OneValueForm):
    traits = Trait.PURE | Trait.SPECULATABLE

    @classmethod
    def build(cls: type[ARank], shaped: Value) -> ARank:
        return cls([shaped], [INDEX])

    def fold(self) -> Folded:
        type = self.operands[0].type
        return IntegerAttr(type.rank, INDEX) if type.has_rank else None


class ReshapeOp(CustomOp):
    """The same elements, under the sizes that another operand holds."""

    traits = Trait.PURE
    result_name = "reshape"
    syntax = GRAMMAR.rule("reshape_op")
    source: Value
    shape: Value

    @classmethod
    def build(cls: type[AReshape], source: Value, shape: Value, type: Type) -> AReshape:
        return cls([source, shape], [type])

    @classmethod
    def read(cls, p: Parser, source: Token, shape: Token, attributes: Attributes | None, type: Type) -> Op:
        signature = p.function_type(type)
        return p.create(cls, p.resolve_each([source, shape], signature.inputs), signature.results, attributes)

    def write(self, p: Printer) -> str:
        head = f" {p.value(self.source)}({p.value(self.shape)}){p.attributes(self)}"
        return f"{head} : {p.functional_type(self.operand_types, self.result_types)}"


size_operands.of(ReshapeOp)(lambda op: [op.shape])
viewed.of(ReshapeOp)(lambda op: op.source)
