"""Lays images out with their channels innermost, which is the axis that vector units can run along."""

from __future__ import annotations

from pyopt.dialects.linalg import PARALLEL, REDUCTION, Generic, Pooling, SlidingWindow
from pyopt.ir.affine_map import AffineMap
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.convolutions.loops import window_loops_of
from pyopt.transforms.named_ops.specialize import specialize_generic
from pyopt.transforms.transposes.building import transposed


def _axes_by_loop(map: AffineMap, loops: list[int]) -> list[int]:
    """The operand's axes, in the order in which `loops` first reaches them."""
    return sorted(range(len(map.results)), key=lambda axis: min(loops.index(loop) for loop in map.results[axis].dims))


def channels_last(reorder_sums: bool) -> Pattern:
    @pattern(SlidingWindow)
    def move_channels_last(op: SlidingWindow, rewriter: Rewriter) -> bool:
        """op(x, w) is transpose(op'(transpose(x), transpose(w))), where op' has the same loops in another order.

        A sum that runs over channels first keeps doing so, unless `reorder_sums` lets it run over them last.
        """
        if not op.results:
            return False
        loops = window_loops_of(op)
        batch, groups = (loops.batch[:1], loops.batch[1:]) if isinstance(op, Pooling) else (loops.batch, loops.groups)
        parallel = [*batch, *loops.positions, *groups, *loops.features]
        reductions = loops.window + loops.channels if reorder_sums else sorted(loops.window + loops.channels)
        image_axes = _axes_by_loop(op.maps[0], [*batch, *loops.positions, *groups, *loops.window, *loops.channels])
        result_axes = _axes_by_loop(op.maps[-1], parallel)
        if image_axes == sorted(image_axes) and result_axes == sorted(result_axes):
            return False
        accept("arrange", "channels moved to the last axis", op)
        filter_loops = [*groups, *reductions] if loops.channels else [*reductions, *groups]
        layouts: list[list[int]] = [[] for _ in op.operands]
        layouts[0], layouts[-1] = image_axes, result_axes
        layouts[1] = _axes_by_loop(op.maps[1], filter_loops + loops.features)

        to_old_loops = AffineMap.projection(op.loop_count, inverted(parallel + reductions))
        operands = [transposed(rewriter, value, axes) for value, axes in zip(op.operands, layouts, strict=True)]
        maps = [
            map.with_results(permuted(map.results, axes)).compose(to_old_loops)
            for map, axes in zip(op.maps, layouts, strict=True)
        ]
        iterators = [PARALLEL] * len(parallel) + [REDUCTION] * len(reductions)
        new = rewriter.insert(Generic.build(operands[:-1], operands[-1:], maps, iterators, op.regions[0].take()))
        rewriter.replace(op, transposed(rewriter, new.result, inverted(result_axes)))
        rewriter.before(new)
        specialize_generic.rewrite(new, rewriter)
        return True

    return move_channels_last
