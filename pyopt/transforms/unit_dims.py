"""Drops loops and axes of size 1."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.coverage import misstated_axes, reaches_each_element_once_at_most, reaches_every_element
from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import Generic, Index
from pyopt.dialects.linalg.loops import indexing_fault
from pyopt.dialects.shaped import size_of
from pyopt.ir.affine_expr import Add, AffineExpr, Const, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import as_mixed, constant_int
from pyopt.ir.types import DYNAMIC, MemRefType, RankedTensorType, Type
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter


def _groups(kept: Sequence[int], rank: int) -> list[range]:
    """A reassociation in which each dropped axis joins the kept one before it, or else the first."""
    starts = [0, *kept[1:]] if kept else []
    return [range(start, end) for start, end in zip(starts, [*starts[1:], rank], strict=False)]


def _squeezed(type: Type, kept: Sequence[int]) -> Type:
    return type.with_shape(type.shape[axis] for axis in kept) if len(kept) < type.rank else type


class _Ranks:
    """Takes unit axes out of values and puts them back, by reshapes or by rank-reducing slices."""

    def __init__(self, rewriter: Rewriter, by_slices: bool) -> None:
        self.rewriter = rewriter
        self.by_slices = by_slices

    def squeeze(self, value: Value, kept: Sequence[int]) -> Value:
        rewriter, type, rank = self.rewriter, _squeezed(value.type, kept), value.type.rank
        sizes = [size_of(rewriter, value, axis) for axis in range(rank)] if self.by_slices else []
        if isinstance(type, MemRefType):
            from pyopt.dialects import memref

            if self.by_slices:
                return rewriter.add_folded(memref.SubView.build(value, [0] * rank, sizes, [1] * rank, type.shape))
            return rewriter.add(memref.CollapseShape.build(value, _groups(kept, rank)))
        if self.by_slices:
            return rewriter.add_folded(tensor.ExtractSlice.build(value, [0] * rank, sizes, [1] * rank, type))
        return rewriter.add(tensor.CollapseShape.build(value, _groups(kept, rank), type))

    def restore(self, value: Value, kept: Sequence[int], like: Value) -> Value:
        rewriter, rank = self.rewriter, like.type.rank
        if self.by_slices:
            sizes = tensor.sizes_of(rewriter, like)
            return rewriter.add_folded(tensor.InsertSlice.build(value, like, [0] * rank, sizes, [1] * rank))
        return tensor.expand(rewriter, value, _groups(kept, rank), like.type)


def _can_squeeze(type: Type) -> bool:
    if isinstance(type, MemRefType):
        return type.layout is None
    return isinstance(type, RankedTensorType) and type.encoding is None


def _misstates_a_size(op: Generic, indices: Sequence[AffineExpr], loops: Sequence[int]) -> bool:
    """As upstream does, this trusts a dynamic axis to be just as long as a window `i + j` that slides along it."""
    sizes = [op.known_loop_sizes[loop] for loop in loops]
    for type, old in zip(op.operand_types, op.maps, strict=True):
        if old.is_projected_permutation:
            continue
        new = AffineMap(len(loops), [expr.substitute(indices) for expr in old.results])
        for axis in misstated_axes(old, new, type.shape, sizes):
            match old.results[axis]:
                case Add(Dim(), Dim()) if type.shape[axis] == DYNAMIC:
                    continue
            return True
    return False


def unit_dim_patterns(by_slices: bool) -> list[Pattern]:
    @pattern(Generic)
    def drop_unit_loops(op: Generic, rewriter: Rewriter) -> bool:
        """A loop of one iteration is the index 0, and an axis of size 1 at index 0 needs no subscript."""
        loops = [loop for loop, size in enumerate(op.static_loop_sizes) if size != 1]
        indices: list[AffineExpr] = [
            Dim(loops.index(loop)) if loop in loops else Const(0) for loop in range(op.loop_count)
        ]
        if _misstates_a_size(op, indices, loops):
            return False
        kept_axes, maps = [], []
        for type, map in zip(op.operand_types, op.maps, strict=True):
            subscripts = [expr.substitute(indices) for expr in map.results]
            is_unit = [expr is Const(0) and size == 1 for expr, size in zip(subscripts, type.shape, strict=False)]
            kept_axes.append([axis for axis, unit in enumerate(is_unit) if not unit])
            maps.append(AffineMap(len(loops), [subscripts[axis] for axis in kept_axes[-1]]))
        shrinks = [len(new.results) < len(old.results) for old, new in zip(op.maps, maps, strict=True)]
        if not all(_can_squeeze(type) for type, shrunk in zip(op.operand_types, shrinks, strict=True) if shrunk):
            return False
        types = [
            _squeezed(type, kept) if shrunk else type
            for type, kept, shrunk in zip(op.operand_types, kept_axes, shrinks, strict=True)
        ]
        if tuple(maps) == op.maps or indexing_fault(tuple(maps), tuple(types), len(loops)):
            return False
        if by_slices and any(shrunk and 0 in type.shape for type, shrunk in zip(types, shrinks, strict=True)):
            return False  # A slice cannot start on an axis of size 0.

        ranks, count = _Ranks(rewriter, by_slices), op.input_count
        operands = [
            ranks.squeeze(value, kept) if shrunk else value
            for value, kept, shrunk in zip(op.operands, kept_axes, shrinks, strict=True)
        ]
        iterators = [op.iterators[loop] for loop in loops]
        new = rewriter.insert(Generic.build(operands[:count], operands[count:], maps, iterators, op.regions[0].take()))
        with rewriter.excursion():
            for index in new.index_ops:
                rewriter.before(index)
                loop = index.dim.value
                rewriter.replace(index, Index.build(loops.index(loop)) if loop in loops else arith.index(0))
        results = [
            ranks.restore(result, kept_axes[position], op.operands[position]) if shrinks[position] else result
            for position, result in enumerate(new.results, count)
        ]
        rewriter.replace(op, results)
        return True

    @pattern(tensor.Pad)
    def drop_unit_pad_axes(pad: tensor.Pad, rewriter: Rewriter) -> bool:
        """An unpadded axis of size 1 goes, if the padding is one value."""
        source, type, padding = pad.source, pad.result.type, pad.constant_padding
        low, high = pad.mixed_low, pad.mixed_high
        kept = [
            axis
            for axis, size in enumerate(source.type.shape)
            if not (size == 1 == type.shape[axis] and constant_int(low[axis]) == 0 == constant_int(high[axis]))
        ]
        if padding is None or len(kept) == type.rank or not _can_squeeze(source.type):
            return False
        if by_slices and 0 in source.type.shape:
            return False
        if padding.producer and pad.defines(padding):
            padding = rewriter.clone(padding.producer).result
        ranks = _Ranks(rewriter, by_slices)
        # Constant amounts become numbers, except where they would settle a size that the type leaves open.
        is_open = [type.shape[axis] == DYNAMIC != source.type.shape[axis] for axis in range(type.rank)]
        low, high = ([edge[axis] if is_open[axis] else as_mixed(edge[axis]) for axis in kept] for edge in (low, high))
        padded = rewriter.add(
            tensor.Pad.build(ranks.squeeze(source, kept), low, high, padding, _squeezed(type, kept), pad.nofold)
        )
        like = pad.result
        if by_slices:
            sizes = [size_of(rewriter, padded, kept.index(axis)) if axis in kept else 1 for axis in range(type.rank)]
            like = rewriter.add(tensor.Empty.build(sizes, type.element))
        rewriter.replace(pad, ranks.restore(padded, kept, like))
        return True

    return [drop_unit_loops, drop_unit_pad_axes]


@pattern(Generic)
def move_init_to_input(op: Generic, rewriter: Rewriter) -> bool:
    """An init that a parallel op reads becomes an input, if each of its elements is written exactly once."""
    if not op.results or not op.is_all_parallel:
        return False
    moved = [
        position
        for position in op.init_positions
        if op.reads(position)
        and reaches_every_element(op, position)
        and reaches_each_element_once_at_most(op, position)
    ]
    if not moved:
        return False
    count, body, inits = op.input_count, op.body, op.inits
    for position in moved:
        init = op.operands[position]
        assert isinstance(init.type, RankedTensorType)
        with rewriter.excursion():
            rewriter.after_value(init)
            empty = tensor.Empty.build(tensor.sizes_of(rewriter, init), init.type.element, init.type.encoding)
            inits[position - count] = rewriter.add(empty)
    order = [*range(count), *moved]
    maps = [op.maps[position] for position in (*order, *op.init_positions)]
    arguments = [body.arguments[position] for position in order]
    arguments += [body.add_argument(init.type.element) for init in inits]
    for position in op.init_positions:
        if position not in moved:
            arguments[len(moved) + position] = body.arguments[position]
    body.set_arguments(arguments)
    inputs = [op.operands[position] for position in order]
    new = Generic.build(inputs, inits, maps, op.iterators, op.regions[0].take(), op.discardable_attributes)
    rewriter.insert(new)
    rewriter.revisit(body)
    rewriter.replace(op, new)
    return True


def _trailing_groups(shape: Sequence[int]) -> list[range]:
    """A reassociation in which each unit axis joins the other axis after it, or else the last."""
    ends = [axis + 1 for axis, size in enumerate(shape) if size != 1]
    ends[-1:] = [len(shape)] if ends else []
    return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]


@pattern(tensor.ExtractSlice)
def extract_without_unit_axes(op: tensor.ExtractSlice, rewriter: Rewriter) -> bool:
    """A slice with axes of size 1 is the expansion of one without."""
    type = op.result.type
    if 1 not in type.shape:
        return False
    narrow = type.with_shape(size for size in type.shape if size != 1)
    sliced = rewriter.add(
        tensor.ExtractSlice.build(op.source, op.mixed_offsets, op.mixed_sizes, op.mixed_strides, narrow)
    )
    rewriter.replace(op, tensor.expand(rewriter, sliced, _trailing_groups(type.shape), type))
    return True


@pattern(tensor.InsertSlice, tensor.ParallelInsertSlice)
def insert_without_unit_axes(op: tensor.InsertSlice | tensor.ParallelInsertSlice, rewriter: Rewriter) -> bool:
    """Inserting a source with axes of size 1 is inserting it without them."""
    source = op.source
    if 1 not in source.type.shape:
        return False
    with rewriter.excursion():
        if isinstance(op, tensor.ParallelInsertSlice) and op.parent:
            rewriter.before(op.parent)
        narrow = rewriter.add(tensor.CollapseShape.build(source, _trailing_groups(source.type.shape)))
    rewriter.replace(op, type(op).build(narrow, op.dest, op.mixed_offsets, op.mixed_sizes, op.mixed_strides))
    return True
