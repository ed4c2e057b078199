"""Merges loops of a structured op: (i, j) becomes k, with i = k / n and j = k % n."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import REDUCTION, Generic, Index, Structured
from pyopt.families.shaped import size_of
from pyopt.ir.affine_expr import AffineExpr, Const, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import MemRefType
from pyopt.patterns.linalg.structured import with_operands
from pyopt.rewrite.rewriter import Rewriter

Group = Sequence[int]


def _stands_for(op: Structured, position: int, axis: int, loop: int) -> bool:
    """Whether the axis is indexed by the loop, or by a 0 that means the same, as axis and loop both have size 1."""
    subscripts = op.maps[position].results
    if not 0 <= axis < len(subscripts):
        return False
    if subscripts[axis] is Const(0):
        return op.operands[position].type.shape[axis] == 1 and op.known_loop_sizes[loop] == 1
    return subscripts[axis] is Dim(loop)


def _merged_axes(op: Structured, position: int, group: Group, skip_units: bool) -> range | None:
    """The operand's axes that the loops index, side by side and in order; None if they lie any other way.

    An operand that ignores all the loops has no such axes. With `skip_units` it may also ignore a loop of size 1.
    """
    map = op.maps[position]
    touched = [axis for axis, expr in enumerate(map.results) if not expr.dims.isdisjoint(group)]
    if touched:
        first = map.result_dims[touched[0]]
        if first is None:
            return None
        starts = range(touched[0] - group.index(first), touched[0] + 1)
    else:
        starts = range(group[0], group[0] + (len(map.results) == map.dim_count))
    for start in starts:
        end = start
        for loop in group:
            if _stands_for(op, position, end, loop):
                end += 1
            elif not (touched and skip_units and op.known_loop_sizes[loop] == 1):
                break
        else:
            if all(start <= axis < end for axis in touched):
                return range(start, end)
    return None if touched else range(0)


def _axis_groups(op: Structured, position: int, groups: Sequence[Group], skip_units: bool) -> list[tuple[range, Group]]:
    """All of an operand's axes in runs, each with the group of loops that it follows; () for the others."""
    runs: dict[int, tuple[range, Group]] = {}
    taken: set[int] = set()
    spans = [(_merged_axes(op, position, group, skip_units) or range(0), group) for group in groups]
    used = op.maps[position].used_dims
    # Zeros alone yield to a run that needs one of them.
    for axes, group in sorted(spans, key=lambda span: used.isdisjoint(span[1])):
        if used.isdisjoint(group) and not taken.isdisjoint(axes):
            continue
        if free := [axis for axis in axes if axis not in taken]:
            runs[free[0]] = range(free[0], free[-1] + 1), group
            taken.update(free)
    for axis in range(len(op.maps[position].results)):
        if axis not in taken:
            runs[axis] = range(axis, axis + 1), ()
    return [runs[axis] for axis in sorted(runs)]


def collapse_obstacle(op: Structured, group: Group, *, skip_units: bool = False) -> str | None:
    """Why these loops cannot become one, if they cannot."""
    if len(set(group)) != len(group) or not all(0 <= loop < op.loop_count for loop in group):
        return "no such loops"
    if len({op.iterators[loop] for loop in group}) > 1:
        return "a parallel loop and a reduction"
    if op.iterators[group[0]] == REDUCTION:
        reductions = [loop for loop, iterator in enumerate(op.iterators) if iterator == REDUCTION]
        if reductions[reductions.index(group[0]) :][: len(group)] != list(group):
            return "would reorder a reduction"
    for position, value in enumerate(op.operands):
        axes = _merged_axes(op, position, group, skip_units)
        if axes is None:
            return f"operand #{position} does not index the loops side by side"
        if len(axes) > 1 and isinstance(value.type, MemRefType):
            from pyopt.dialects import memref

            if not memref.is_collapsible(
                value.type, [run for run, _ in _axis_groups(op, position, [group], skip_units)]
            ):
                return f"operand #{position} is not contiguous there"
    return None


def collapse_loops(
    op: Structured, groups: Sequence[Group], rewriter: Rewriter, *, skip_units: bool = False
) -> Structured:
    """Replace the op by one in which each of these disjoint, legal groups is a single loop."""
    rewriter.before(op)
    rewriter.location = op.location
    grouped = {loop for group in groups for loop in group}
    loops = sorted([*map(tuple, groups), *((loop,) for loop in range(op.loop_count) if loop not in grouped)])
    new_loop = {loop: Dim(position) for position, group in enumerate(loops) for loop in group}
    renumbered = [new_loop[loop] for loop in range(op.loop_count)]
    sizes = op.loop_sizes(rewriter)

    operands, maps, reassociations = [], [], []
    for position, (value, map_) in enumerate(zip(op.operands, op.maps, strict=True)):
        runs = _axis_groups(op, position, groups, skip_units)
        subscripts: list[AffineExpr] = [
            new_loop[group[0]] if group else map_.results[axes[0]].substitute(renumbered) for axes, group in runs
        ]
        reassociations.append([axes for axes, _ in runs])
        maps.append(AffineMap(len(loops), subscripts))
        operands.append(_collapsed(value, reassociations[-1], rewriter) if len(runs) < len(map_.results) else value)

    if isinstance(op, Generic):
        iterators = [op.iterators[group[0]] for group in loops]
        inputs, inits = operands[: op.input_count], operands[op.input_count :]
        new: Structured = rewriter.insert(Generic.build(inputs, inits, maps, iterators, op.regions[0].take()))
        rewriter.revisit(new.body, as_clone=False)
        _delinearize(new, loops, sizes, rewriter)
    else:
        new = with_operands(op, operands, rewriter)

    results = []
    for position, (old, result) in enumerate(zip(op.results, new.results, strict=True), op.input_count):
        if result.type is not old.type:
            shape = [
                size_of(rewriter, op.operands[position], axis) if loop is None else sizes[loop]
                for axis, loop in enumerate(op.maps[position].result_dims)
            ]
            result = rewriter.add(tensor.ExpandShape.build(result, reassociations[position], old.type, shape))
        results.append(result)
    rewriter.replace(op, results)
    return new


def collapse_without_reshaping(op: Structured, groups: Sequence[Group], rewriter: Rewriter) -> bool:
    """Where each group has one long loop at most, the others can become the subscript 0, and no operand changes."""
    sizes = op.known_loop_sizes
    dropped = [loop for group in groups for loop in sorted(group, key=lambda loop: sizes[loop] == 1)[1:]]
    if not isinstance(op, Generic) or op.index_ops or any(sizes[loop] != 1 for loop in dropped):
        return False
    kept = [loop for loop in range(op.loop_count) if loop not in dropped]
    indices = [Dim(kept.index(loop)) if loop in kept else Const(0) for loop in range(op.loop_count)]
    maps = [AffineMap(len(kept), [expr.substitute(indices) for expr in map.results]) for map in op.maps]
    iterators = [op.iterators[loop] for loop in kept]
    rewriter.replace(op, Generic.build(op.inputs, op.inits, maps, iterators, op.regions[0].take()))
    return True


def _collapsed(value: Value, groups: Sequence[Group], rewriter: Rewriter) -> Value:
    if isinstance(value.type, MemRefType):
        from pyopt.dialects import memref

        return rewriter.add(memref.CollapseShape.build(value, groups))
    return rewriter.add(tensor.CollapseShape.build(value, groups))


def _delinearize(op: Structured, loops: Sequence[Group], sizes: Sequence[Mixed], rewriter: Rewriter) -> None:
    stale = op.index_ops
    if not stale:
        return
    original: dict[int, Value] = {}
    with rewriter.excursion():
        rewriter.at_start(op.body)
        for position, group in enumerate(loops):
            rest = rewriter.add(Index.build(position))
            for loop in reversed(group[1:]):
                size = rewriter.index(sizes[loop])
                original[loop] = rewriter.add_folded(arith.RemSI.build(rest, size))
                rest = rewriter.add_folded(arith.DivSI.build(rest, size))
            original[group[0]] = rest
    for index in stale:
        rewriter.replace(index, original[index.dim.value])


def maximal_runs(op: Structured) -> tuple[list[list[int]], list[tuple[int, str]]]:
    """The longest runs of adjacent loops that can merge, and why each other loop cannot join the one before."""
    runs: list[list[int]] = []
    refusals = []
    for loop in range(op.loop_count):
        reason = collapse_obstacle(op, [*runs[-1], loop], skip_units=True) if runs else ""
        if reason is None:
            runs[-1].append(loop)
            continue
        runs.append([loop])
        if reason:
            refusals.append((loop, reason))
    return [run for run in runs if len(run) > 1], refusals
