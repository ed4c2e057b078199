"""The loops that visit each tile: a nest of `scf.for`, or one `scf.forall`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.dialects import affine, scf, tensor
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, as_mixed, constant_int
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.tiling.indices import D0, D1, S0, S1, larger, smaller
from pyopt.transforms.tiling.interface import Box

_REST_OR_SIZE = AffineMap(1, [S0 - D0, S1], 2)


class Cut(NamedTuple):
    """How one of an op's loops is divided."""

    loop: int
    extent: Mixed
    size: Mixed
    threads: Mixed | None = None
    """If it is given, the new loop counts tiles and not positions."""

    def range_at(self, builder: Builder, counter: Value) -> tuple[Mixed, Mixed]:
        """The offset and size of one tile. The last may be short, and a spare thread's is empty."""
        extent, size = constant_int(self.extent), constant_int(self.size)
        if self.threads is None:
            if size == 1 or (size and extent is not None and extent % size == 0):
                return counter, self.size
            operands = [counter, builder.index(self.extent), self.size]
            return counter, affine.composed_min(builder, _REST_OR_SIZE, operands)
        offset = affine.composed_apply(builder, D0 + D1 * S0, [0, counter, self.size])
        excess = affine.composed_apply(builder, S1 - (D0 + D1 * S0), [0, self.threads, self.size, self.extent])
        actual = self.size
        if as_mixed(excess) != 0:
            actual = smaller(builder, affine.composed_apply(builder, S0 - D0, [offset, self.extent]), self.size)
        return offset, larger(builder, 0, actual) if self.may_have_spare_threads else actual

    @property
    def makes_one_tile(self) -> bool:
        extent, size = constant_int(self.extent), constant_int(self.size)
        return extent is not None and size is not None and size >= extent and as_mixed(self.threads or 1) == 1

    @property
    def may_have_spare_threads(self) -> bool:
        match [constant_int(number or 0) for number in (self.size, self.threads, self.extent)]:
            case int(size), int(threads), int(extent):
                return size * (threads - 1) >= extent
        return True


Part = tuple[Value, Box]
"""A tile of a result, and where it goes."""
Body = Callable[[Box, Sequence[Value], Sequence[Value]], Sequence[Part]]
"""Computes a box of the loops, given the counters and the tensors that the loops carry."""


def _box(builder: Builder, domain: Box, cuts: Sequence[Cut], counters: Sequence[Value]) -> Box:
    box = domain
    for cut, counter in zip(cuts, counters, strict=True):
        box = box.along(cut.loop, *cut.range_at(builder, counter))
    return box


def for_nest(rewriter: Rewriter, domain: Box, cuts: Sequence[Cut], inits: Sequence[Value], body: Body) -> list[Op]:
    """One `scf.for` for each cut, outermost first."""
    lowers = [rewriter.index(domain.offsets[cut.loop]) for cut in cuts]
    uppers = [rewriter.index(cut.extent) for cut in cuts]
    steps = [rewriter.index(cut.size) for cut in cuts]
    loops, carried = [], inits
    with rewriter.excursion():
        for bounds in zip(lowers, uppers, steps, strict=True):
            loop = rewriter.insert(scf.For.build(*bounds, carried))
            loops.append(loop)
            rewriter.at_start(loop.body)
            carried = loop.iter_args
        counters = [loop.induction_var for loop in loops]
        parts = body(_box(rewriter, domain, cuts, counters), counters, carried)
        values: Sequence[Value] = [
            rewriter.add(tensor.InsertSlice.with_window([value, destination], box.window, [destination.type]))
            for (value, box), destination in zip(parts, carried, strict=True)
        ]
        for loop in reversed(loops) if values else ():
            rewriter.at_end(loop.body)
            rewriter.insert(scf.Yield.build(values))
            values = loop.results
    return [*loops]


def forall_nest(
    rewriter: Rewriter,
    domain: Box,
    cuts: Sequence[Cut],
    inits: Sequence[Value],
    body: Body,
    mapping: Attribute | None = None,
) -> list[Op]:
    lowers = [domain.offsets[cut.loop] if cut.threads is None else 0 for cut in cuts]
    uppers = [cut.extent if cut.threads is None else cut.threads for cut in cuts]
    steps = [cut.size if cut.threads is None else 1 for cut in cuts]
    attributes = {"mapping": mapping} if mapping else None
    loop = rewriter.insert(scf.Forall.build(lowers, uppers, steps, inits, attributes))
    with rewriter.inside(loop.body):
        parts = body(_box(rewriter, domain, cuts, loop.induction_vars), loop.induction_vars, loop.shared_outs)
        rewriter.at_end(loop.body.terminator.body)
        for (value, box), destination in zip(parts, loop.shared_outs, strict=True):
            rewriter.insert(tensor.ParallelInsertSlice.with_window([value, destination], box.window, []))
    return [loop]


def count_tiles(loop: scf.Forall, rewriter: Rewriter) -> None:
    """Make a forall that starts at 0 count its tiles, in steps of 1."""
    _, uppers, steps = loop.ranges
    if all(as_mixed(step) == 1 for step in steps):
        return
    with rewriter.excursion():
        rewriter.before(loop)
        counts = [affine.composed_apply(rewriter, S0.ceil_div(S1), pair) for pair in zip(uppers, steps, strict=True)]
        loop.set_ranges([[0] * len(steps), counts, [1] * len(steps)])
        rewriter.modified(loop)
        rewriter.at_start(loop.body)
        for counter, step in zip(loop.induction_vars, steps, strict=True):
            users = set(counter.users)
            position = rewriter.index(affine.composed_apply(rewriter, D0 * S0, [counter, step]))
            rewriter.replace_uses(counter, position, users.__contains__)
