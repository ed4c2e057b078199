"""Drops the unit loops of `linalg.generic` and the unit axes of `tensor.pad`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.coverage import misstated_axes
from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import Generic, Index
from pyopt.dialects.linalg.loops import indexing_fault
from pyopt.ir.affine_expr import Add, AffineExpr, Const, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.effects import is_effect_free
from pyopt.ir.mixed import as_mixed
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.unit_dims.ranks import Reshapes, squeezed


def _misstates_a_size(old: AffineMap, new: AffineMap, type: Type, loop_sizes: Sequence[int]) -> bool:
    """As upstream does, this trusts a dynamic axis to be just as long as a window `i + j` that slides along it."""
    for axis in misstated_axes(old, new, type.shape, loop_sizes) if old.results else ():
        match old.results[axis]:
            case Add(Dim(), Dim()) if type.shape[axis] == DYNAMIC:
                continue
        return True
    return False


def _renumber_indices(op: Generic, loops: Sequence[int], rewriter: Rewriter) -> None:
    with rewriter.excursion():
        for index in op.index_ops:
            rewriter.before(index)
            loop = index.dim.value
            rewriter.replace(index, Index.build(loops.index(loop)) if loop in loops else arith.index(0))


def drop_loops(op: Generic, units: Sequence[int], ranks: Reshapes, rewriter: Rewriter) -> Generic | None:
    """Replace the op by one without these loops of size 1, and give that; None if it is illegal or changes nothing."""
    loops = [loop for loop in range(op.loop_count) if loop not in units]
    sizes = [op.known_loop_sizes[loop] for loop in loops]
    indices: list[AffineExpr] = [Dim(loops.index(i)) if i in loops else Const(0) for i in range(op.loop_count)]
    maps, types = [], op.operand_types
    kept_axes: dict[int, list[int]] = {}
    for position, (old, type) in enumerate(zip(op.maps, op.operand_types, strict=True)):
        new = old.substitute(indices, (), len(loops))
        kept = [axis for axis, expr in enumerate(new.results) if expr is not Const(0) or type.shape[axis] != 1]
        if _misstates_a_size(old, new, type, sizes):
            return None
        if len(kept) < len(old.results):
            if not ranks.can_squeeze(type):
                return None
            kept_axes[position], types[position] = kept, squeezed(type, kept)
        maps.append(new.with_results([new.results[axis] for axis in kept]))
    if not indices or tuple(maps) == op.maps or indexing_fault(tuple(maps), tuple(types), len(loops)):
        return None

    operands, count = list(op.operands), op.input_count
    for position, kept in kept_axes.items():
        operands[position] = ranks.squeeze(rewriter, operands[position], kept)
    iterators = [op.iterators[loop] for loop in loops]
    narrow = Generic.build(operands[:count], operands[count:], maps, iterators, op.regions[0].take())
    _renumber_indices(rewriter.insert(narrow), loops, rewriter)
    results = [
        ranks.restore(rewriter, result, kept_axes[position], init.type, init) if position in kept_axes else result
        for position, init, result in zip(op.init_positions, op.inits, narrow.results, strict=False)
    ]
    rewriter.replace(op, results)
    return narrow


def dropping_patterns(ranks: Reshapes) -> list[Pattern]:
    @pattern(Generic)
    def drop_unit_loops(op: Generic, rewriter: Rewriter) -> bool:
        """A loop of one iteration is the index 0, and an axis of size 1 at index 0 needs no subscript.

        Legal when the operands still tell each remaining loop's size, and tell it truly.
        """
        units = [loop for loop, size in enumerate(op.static_loop_sizes) if size == 1]
        return drop_loops(op, units, ranks, rewriter) is not None

    @pattern(tensor.Pad)
    def drop_unit_pad_axes(pad: tensor.Pad, rewriter: Rewriter) -> bool:
        """An unpadded axis of size 1 goes, if the padding is one value and its region has no effects."""
        source, type, padded_axes = pad.source, pad.result.type, pad.padded_axes
        sizes = list(zip(source.type.shape, type.shape, strict=True))
        kept = [axis for axis in range(type.rank) if sizes[axis] != (1, 1) or axis in padded_axes]
        if len(kept) == type.rank or not (ranks.can_squeeze(source.type) and ranks.can_squeeze(type)):
            return False
        padding = pad.constant_padding
        if padding is None:
            inner = pad.body.terminator.operands[0].producer
            if not isinstance(inner, arith.Constant) or not is_effect_free(pad):
                return False
            padding = rewriter.clone(inner).result
        # Constant amounts become numbers, except where they would settle a size that the type leaves open.
        is_open = [before != DYNAMIC == after for before, after in sizes]
        low, high = (
            [edge[axis] if is_open[axis] else as_mixed(edge[axis]) for axis in kept]
            for edge in (pad.mixed_low, pad.mixed_high)
        )
        narrow = ranks.squeeze(rewriter, source, kept)
        padded = rewriter.add(tensor.Pad.build(narrow, low, high, padding, squeezed(type, kept), pad.nofold))
        rewriter.replace(pad, ranks.restore(rewriter, padded, kept, type))
        return True

    return [drop_unit_loops, drop_unit_pad_axes]
