"""Builds transposes, and the ops that do without one by reading through permuted maps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.analysis.weights import filled_with
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Index, Structured, Transpose
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.pointwise import filled

if TYPE_CHECKING:
    from pyopt.dialects.iree_linalg_ext.base import Mapped


def permuted_empty(builder: Builder, like: Value, permutation: Sequence[int]) -> Value:
    sizes = permuted(tensor.sizes_of(builder, like), permutation)
    return builder.add(tensor.Empty.build(sizes, like.type.element))


def new_transpose(builder: Builder, source: Value, permutation: Sequence[int]) -> Value:
    """Axis i of the result is axis `permutation[i]` of the source."""
    return builder.add(Transpose.build(source, permuted_empty(builder, source, permutation), permutation))


def transposed(builder: Builder, source: Value, permutation: Sequence[int]) -> Value:
    """Like `new_transpose`, but an empty or filled tensor is made afresh."""
    if list(permutation) == sorted(permutation):
        return source
    if scalar := filled_with(source):
        return filled(builder, scalar, permuted(tensor.sizes_of(builder, source), permutation))
    if isinstance(source.producer, tensor.Empty):
        return permuted_empty(builder, source, permutation)
    return new_transpose(builder, source, permutation)


def transposed_unless_empty(builder: Builder, source: Value, permutation: Sequence[int]) -> Value:
    """Like `new_transpose`, but an empty tensor is made afresh. Other shortcuts are left to later patterns."""
    if isinstance(source.producer, tensor.Empty):
        return builder.add(tensor.Empty.build(permuted(source.producer.mixed_sizes, permutation), source.type.element))
    return new_transpose(builder, source, permutation)


def read_through_transpose(op: Structured | Mapped, position: int, rewriter: Rewriter) -> None:
    """Let an input that is a transpose's result be that transpose's input. The op must have `indexing_maps`."""
    transpose, maps = op.operands[position].producer, list(op.maps)
    assert isinstance(transpose, Structured)
    maps[position] = map_before(transpose, maps[position])
    op.set_attribute("indexing_maps", ArrayAttr(maps))
    rewriter.set_operand(op, position, transpose.operands[0])


def map_before(transpose: Structured, map: AffineMap) -> AffineMap:
    """The map that reads from a transpose's input what `map` reads from its result."""
    read, written = transpose.maps
    assert written.inverse is not None
    return read.compose(written.inverse).compose(map)


def renumber_indices(op: Generic, new_loops: Sequence[int], rewriter: Rewriter) -> None:
    """For a body whose loop i has become loop `new_loops[i]`."""
    with rewriter.excursion():
        for index in op.index_ops:
            rewriter.before(index)
            rewriter.replace(index, Index.build(new_loops[index.dim.value]))


def in_permuted_order(
    op: Structured, permutation: Sequence[int], init: Value, ready: dict[int, Value], rewriter: Rewriter
) -> Generic:
    """Insert the generic that gives transpose(op), for an elementwise op that writes in place. It takes the body.

    `ready` has the inputs that come transposed alike. The others are read through permuted maps.
    """
    new_loops = inverted(permutation)
    to_old_loops = AffineMap.projection(op.loop_count, new_loops)
    inputs = [ready.get(position, value) for position, value in enumerate(op.inputs)]
    maps = [map if position in ready else map.compose(to_old_loops) for position, map in enumerate(op.maps[:-1])]
    extra = op.attributes if isinstance(op, Generic) else None
    new = Generic.build(inputs, [init], [*maps, op.maps[-1]], op.iterators, op.regions[0].take(), extra)
    renumber_indices(rewriter.insert(new), new_loops, rewriter)
    return new
