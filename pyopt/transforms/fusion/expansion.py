"""Fuses a reshape into a structured op by splitting its loops: i becomes (i0, i1) with i = i0 * n1 + i1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pyopt.dialects import affine, tensor
from pyopt.dialects.linalg import Copy, Fill, Generic, Index, Structured, Transpose
from pyopt.dialects.linalg.loops import Maps, static_loop_sizes
from pyopt.families.reassociation import Groups, GroupsLike, collapsed_shape, groups_of_lengths
from pyopt.families.reshaping import Regroup
from pyopt.ir.affine_expr import Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, split_mixed
from pyopt.ir.types import RankedTensorType, Type
from pyopt.patterns.linalg.structured import with_operands
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.fusion.pads import pad_expansion
from pyopt.transforms.fusion.scheduling import ops_to_hoist

if TYPE_CHECKING:
    from pyopt.dialects.iree_linalg_ext.base import Mapped

SIZES_DISAGREE = "operands disagree on which sizes are static"
SIZES_COME_LATE = "the reshape's sizes are not known before the producer"
_MOST_LOOPS = 32
"""An op that reads both a tensor and its expansion can be split without end, one more unit loop each time."""


def parts_of_loops(
    op: Structured | Mapped, position: int, groups: GroupsLike, sizes: Sequence[Mixed], whole: Sequence[Mixed]
) -> list[list[Mixed]]:
    """For each loop, the sizes of the loops that replace it; `whole` has those of the loops that stay."""
    parts = [[size] for size in whole]
    for loop, group in zip(op.maps[position].bare_dims, groups, strict=True):
        parts[loop] = [sizes[axis] for axis in group]
    return parts


def _obstacle(op: Structured, position: int, reshape: Regroup, shape: Sequence[int]) -> str | None:
    """Every subscript must be a plain loop, and each operand's type must agree with the split sizes."""
    groups = reshape.groups
    if not op.on_tensors or not groups:
        return "no tensor axis to split"
    return _misfit(op.maps, tuple(op.operand_types), position, groups, tuple(shape))


@cache
def _misfit(maps: Maps, types: tuple[Type, ...], position: int, groups: Groups, shape: tuple[int, ...]) -> str | None:
    if not all(map.is_projected_permutation for map in maps):
        return "a map is not a projected permutation"
    sizes = list(static_loop_sizes(maps, types))
    if len(sizes) + len(shape) - len(groups) > _MOST_LOOPS:
        return f"would make more than {_MOST_LOOPS} loops"
    for loop, size in zip(maps[position].bare_dims, collapsed_shape(shape, groups), strict=True):
        sizes[loop] = size
    for type, map in zip(types, maps, strict=True):
        if map.results and type.shape != tuple([sizes[loop] for loop in map.bare_dims]):
            return SIZES_DISAGREE
        if isinstance(type, RankedTensorType) and type.encoding:
            return "an operand has an encoding"
    return None


@cache
def _split_maps(maps: Maps, counts: tuple[int, ...]) -> tuple[Maps, tuple[Groups, ...]]:
    """The maps once each loop has become so many loops, and how that splits each operand's axes."""
    loops = groups_of_lengths(counts)
    split = [AffineMap.projection(sum(counts), [new for old in map.bare_dims for new in loops[old]]) for map in maps]
    return tuple(split), tuple([groups_of_lengths([counts[loop] for loop in map.bare_dims]) for map in maps])


def split_operands(
    op: Structured | Mapped, parts: list[list[Mixed]], expanded: dict[int, Value], rewriter: Rewriter
) -> tuple[list[Value], Maps, tuple[Groups, ...]]:
    """For each operand, over split loops: its value, its map, and how its axes were split."""
    maps, axes = _split_maps(tuple(op.maps), tuple(map(len, parts)))
    loop_sizes = [size for part in parts for size in part]
    operands = []
    for position, value in enumerate(op.operands):
        if position in expanded:
            value = expanded[position]
        elif len(maps[position].results) > len(axes[position]):
            sizes = [loop_sizes[loop] for loop in maps[position].bare_dims]
            type = value.type.with_shape(split_mixed(sizes)[0])
            value = rewriter.add(tensor.ExpandShape.build(value, axes[position], type, sizes))
        operands.append(value)
    return operands, maps, axes


def split_loops(
    op: Structured, parts: list[list[Mixed]], expanded: dict[int, Value], rewriter: Rewriter
) -> list[Value]:
    """Build the op over split loops, and give values for its results. `expanded` has operands that need no reshape."""
    operands, maps, axes = split_operands(op, parts, expanded, rewriter)
    new: Structured
    if isinstance(op, Transpose):
        permutation = [maps[0].bare_dims.index(loop) for loop in maps[1].bare_dims]
        new = rewriter.insert(Transpose.build(operands[0], operands[1], permutation))
    elif isinstance(op, (Fill, Copy)):
        new = with_operands(op, operands, rewriter)
    else:
        iterators = [iterator for iterator, part in zip(op.iterators, parts, strict=True) for _ in part]
        inputs, inits = operands[: op.input_count], operands[op.input_count :]
        new = rewriter.insert(Generic.build(inputs, inits, maps, iterators, op.regions[0].take()))
        rewriter.revisit(new.body)
        for index in new.index_ops:
            loops = groups_of_lengths(map(len, parts))
            _linearize(index, loops[index.dim.value], parts[index.dim.value], rewriter)
    return [
        result if result.type is old.type else rewriter.add(tensor.CollapseShape.build(result, groups, old.type))
        for old, result, groups in zip(op.results, new.results, axes[op.input_count :], strict=True)
    ]


def _linearize(index: Index, loops: Sequence[int], sizes: Sequence[Mixed], rewriter: Rewriter) -> None:
    if list(loops) == [index.dim.value]:
        return
    with rewriter.excursion():
        rewriter.after(index)
        inner = [rewriter.add(Index.build(loop)) for loop in loops[1:]]
        linear: Mixed = rewriter.add(Index.build(loops[0]))
        for position, size in zip(inner, sizes[1:], strict=True):
            linear = affine.composed_apply(rewriter, Dim(0) + Dim(1) * Symbol(0), [position, linear, size])
        rewriter.replace(index, rewriter.index(linear))


class Splitting(NamedTuple):
    """How the loops of one kind of op are split. Each function takes the op first."""

    kind: type[Structured | Mapped]
    obstacle: Callable[[Any, int, Regroup, Sequence[int]], str | None]
    """Why a reshape cannot split them, so that the operand at some position gets some shape."""
    loop_sizes: Callable[[Any, Rewriter], Sequence[Mixed]]
    split: Callable[[Any, list[list[Mixed]], dict[int, Value], Rewriter], list[Value]]
    """Does what `split_loops` does for a structured op."""
    builds_sizes_first: bool = False
    """Whether upstream builds the split sizes before it compares them with the operands' types."""


_STRUCTURED = Splitting(Structured, _obstacle, Structured.loop_sizes, split_loops, builds_sizes_first=True)


def splitting_patterns(splitting: Splitting, control: Control) -> tuple[Pattern, Pattern]:
    @pattern(tensor.ExpandShape)
    def expand_producer(reshape: tensor.ExpandShape, rewriter: Rewriter) -> bool:
        """expand(op(x)) is op(expand(x)), if the new sizes can be had before the op."""
        result = reshape.src
        op = result.producer
        if not isinstance(op, splitting.kind):
            return False
        position, shape = op.init_positions[result.index], reshape.static_output_shape
        if reason := control(reshape, 0) or splitting.obstacle(op, position, reshape, shape):
            return decline("fuse", reason, reshape, op)
        if reshape.block is not op.block and not reshape.is_speculatable():
            return decline("fuse", "the reshape might not run, and its sizes might not fit", reshape, op)
        hoisted = ops_to_hoist(reshape.output_shape, op, lambda size: not size.regions)
        if hoisted is None or shape != reshape.result.type.shape:
            return decline("fuse", SIZES_COME_LATE, reshape, op)
        accept("fuse", "reshape, by expansion", reshape, op)
        for size in hoisted:
            rewriter.move_before(size, op)
        rewriter.before(op)
        rewriter.location = op.location
        sizes = reshape.mixed_output_shape
        parts = parts_of_loops(op, position, reshape.groups, sizes, splitting.loop_sizes(op, rewriter))
        results = splitting.split(op, parts, {}, rewriter)
        collapse = results[result.index].producer
        rewriter.replace(reshape, collapse.src if isinstance(collapse, tensor.CollapseShape) else results[result.index])
        rewriter.replace(op, results)
        return True

    @pattern(splitting.kind)
    def expand_consumer(op: Structured | Mapped, rewriter: Rewriter) -> bool:
        """op(collapse(x)) is collapse(op(x))."""
        for position, value in enumerate(op.operands[: op.init_positions.start]):
            reshape = value.producer
            if not isinstance(reshape, tensor.CollapseShape):
                continue
            source = reshape.src
            reason = control(op, position) or splitting.obstacle(op, position, reshape, source.type.shape)
            if reason is None or (reason == SIZES_DISAGREE and splitting.builds_sizes_first):
                # Until they are erased, sizes that were built in vain count as uses, which decides what fuses next.
                sizes = tensor.sizes_of(rewriter, source)
                parts = parts_of_loops(op, position, reshape.groups, sizes, splitting.loop_sizes(op, rewriter))
            if reason:
                decline("fuse", reason, op, reshape)
                continue
            accept("fuse", "reshape, by expansion", op, reshape)
            rewriter.replace(op, splitting.split(op, parts, {position: source}, rewriter))
            return True
        return False

    return expand_producer, expand_consumer


def expansion_patterns(control: Control) -> list[Pattern]:
    expand_producer, expand_consumer = splitting_patterns(_STRUCTURED, control)
    return [expand_producer, *pad_expansion(control), expand_consumer]
