"""What `dim`, `rank` and `reshape` are, on tensors and memrefs alike."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.interfaces.memory import viewed
from pyopt.interfaces.sizes import size_operands
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("shaped.lark")


def dim_of(builder: Builder, shaped: Value, axis: int) -> Value:
    """The size of an axis as a value: a `dim` op, or the constant that it folds to."""
    return builder.add_folded(builder.new_dim(shaped, axis))


def size_of(builder: Builder, shaped: Value, axis: int) -> Mixed:
    return builder.size(shaped, axis)


def sizes_of(builder: Builder, shaped: Value) -> list[Mixed]:
    return [size_of(builder, shaped, axis) for axis in range(shaped.type.rank)]


def unfolded_sizes(builder: Builder, shaped: Value) -> list[Mixed]:
    """Like `sizes_of`, but each `dim` is left for the driver to fold, which decides the order of the output."""
    sizes = enumerate(shaped.type.shape)
    return [builder.add(builder.new_dim(shaped, axis)) if size == DYNAMIC else size for axis, size in sizes]


def verify_dynamic_sizes(op: Op, sizes: Sequence[Value]) -> None:
    expected = op.result.type.shape.count(DYNAMIC)
    if len(sizes) != expected:
        raise op.error(f"incorrect number of dynamic sizes, has {len(sizes)}, expected {expected}")


class OneValueForm(CustomOp):
    syntax = GRAMMAR.rule("one_value_op")
    format = "$operands $attributes : $type(operands)"


class DimOp(CustomOp):
    traits = Trait.PURE
    result_name = "dim"
    syntax = GRAMMAR.rule("dim_op")
    format = "$attributes $source, $index : $type(source)"
    source: Value
    index: Value

    @property
    def axis(self) -> int | None:
        """The index, if it is a constant that names an axis of a ranked source."""
        axis, type = constant_int(self.index), self.source.type
        return axis if axis is not None and type.has_rank and 0 <= axis < type.rank else None

    def is_speculatable(self) -> bool:
        return self.axis is not None


class RankOp(OneValueForm):
    traits = Trait.PURE | Trait.SPECULATABLE

    def fold(self) -> Folded:
        type = self.operands[0].type
        return IntegerAttr(type.rank, INDEX) if type.has_rank else None


class ReshapeOp(CustomOp):
    """The same elements, under the sizes that another operand holds."""

    traits = Trait.PURE
    result_name = "reshape"
    syntax = GRAMMAR.rule("reshape_op")
    format = "$source($shape) $attributes : $signature"
    source: Value
    shape: Value


size_operands.of(ReshapeOp)(lambda op: [op.shape])
viewed.of(ReshapeOp)(lambda op: op.source)
