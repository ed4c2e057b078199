"""Moves `linalg.transpose` past elementwise ops, pads and concats, so that two of them meet and cancel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.analysis.weights import filled_with
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Index, Structured, Transpose
from pyopt.ir.affine_expr import Const, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.fusion.control import Control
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


@pattern(Transpose)
def compose_transposes(op: Transpose, rewriter: Rewriter) -> bool:
    """transpose(transpose(x, p), q) is transpose(x, p[q])."""
    first = op.input.producer
    if not isinstance(first, Transpose):
        return False
    rewriter.replace(op, Transpose.build(first.input, op.init, permuted(first.permutation, op.permutation)))
    return True


def _reads_in_place(op: Structured, position: int) -> bool:
    """Whether the map is the identity, which may spell a loop of size 1 as 0."""
    subscripts, sizes = op.maps[position].results, op.known_loop_sizes
    return len(subscripts) == len(sizes) and all(
        subscript is Dim(loop) or (subscript is Const(0) and sizes[loop] == 1)
        for loop, subscript in enumerate(subscripts)
    )


def pad_sinking(control: Control) -> Pattern:
    @pattern(tensor.Pad)
    def sink_through_pad(pad: tensor.Pad, rewriter: Rewriter) -> bool:
        """pad(transpose(x)) is transpose(pad(x)), if the padding is one value from outside."""
        transpose, padding = pad.source.producer, pad.constant_padding
        if not isinstance(transpose, Transpose) or padding is None or control(pad, 0):
            return False
        accept("arrange", "transpose, moved past a pad", pad, transpose)
        back = inverted(transpose.permutation)
        low, high = permuted(pad.mixed_low, back), permuted(pad.mixed_high, back)
        type = pad.result.type.with_shape(permuted(pad.result.type.shape, back))
        padded = rewriter.add(tensor.Pad.build(transpose.input, low, high, padding, type, pad.nofold))
        rewriter.replace(pad, transposed(rewriter, padded, transpose.permutation))
        return True

    return sink_through_pad


def sinking_patterns(control: Control) -> list[Pattern]:
    """`control` is asked about the op that the transpose would move past, and the operand that it is."""

    @pattern(Structured)
    def sink_through_elementwise(op: Structured, rewriter: Rewriter) -> bool:
        """f(transpose(x), y) is transpose(f(x, y)), with y read through a permuted map. Every loop must be parallel."""
        if isinstance(op, Transpose) or len(op.results) != 1 or not (op.is_all_parallel and op.maps[-1].is_identity):
            return False
        for position, value in enumerate(op.inputs):
            transpose = value.producer
            if isinstance(transpose, Transpose) and _reads_in_place(op, position) and not control(op, position):
                accept("arrange", "transpose, moved past an elementwise op", op, transpose)
                _sink(op, transpose.permutation, rewriter)
                return True
        return False

    @pattern(tensor.Concat)
    def sink_through_concat(concat: tensor.Concat, rewriter: Rewriter) -> bool:
        """concat(transpose(x), transpose(y)) is transpose(concat(x, y)), if all permute alike."""
        transposes = [value.producer for value in concat.operands if isinstance(value.producer, Transpose)]
        if len(transposes) < len(concat.operands) or len({part.permutation for part in transposes}) != 1:
            return False
        if control(concat, 0):
            return False
        accept("arrange", "transposes, moved past a concat", concat, transposes[0])
        permutation, type = transposes[0].permutation, concat.result.type
        type = type.with_shape(permuted(type.shape, inverted(permutation)))
        joined = rewriter.add(tensor.Concat.build(permutation[concat.axis], [part.input for part in transposes], type))
        rewriter.replace(concat, transposed(rewriter, joined, permutation))
        return True

    return [sink_through_elementwise, pad_sinking(control), sink_through_concat]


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


def _sink(op: Structured, permutation: Sequence[int], rewriter: Rewriter) -> None:
    back = inverted(permutation)
    new = in_permuted_order(op, back, transposed(rewriter, op.inits[0], back), {}, rewriter)
    for position, value in enumerate(new.inputs):
        if isinstance(value.producer, Transpose):
            read_through_transpose(new, position, rewriter)
    rewriter.replace(op, transposed(rewriter, new.result, permutation))
