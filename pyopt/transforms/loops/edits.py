"""What several transformations of an `scf.for` ask of it, and do to it."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, scf
from pyopt.families.shaped import DimOp
from pyopt.ir.core import Value
from pyopt.patterns.scf.trip_count import trip_count
from pyopt.rewrite.blocks import replace_by_block
from pyopt.rewrite.rewriter import Rewriter


def known_trip_count(loop: scf.For) -> int | None:
    return trip_count(loop.lower_bound, loop.upper_bound, loop.step, unsigned=loop.unsigned_cmp)


def spans_at_least(loop: scf.For, distance: int) -> bool:
    """Whether the upper bound surely lies that far above the lower."""
    bounds, limit = Bounds(), loop.upper_bound.producer
    bounds.assume_definitions(loop.operands[:2])
    lower, uppers = bounds.of(loop.lower_bound), [bounds.of(loop.upper_bound)]
    if isinstance(limit, affine.Min):
        uppers = bounds.results(limit.map, limit.operands)
    for value, symbol in bounds.symbols.items():
        if isinstance(value.producer, DimOp):
            bounds.assume(bounds.of(0), symbol)
    return not loop.unsigned_cmp and all(bounds.proves(lower + distance, upper) for upper in uppers)


def continue_after(loop: scf.For, start: Value, rewriter: Rewriter) -> scf.For:
    """Add a copy of the loop that begins at `start` with the loop's results, and takes over their uses."""
    rewriter.after(loop)
    rest = rewriter.clone(loop)
    for old, new in zip(loop.results, rest.results, strict=True):
        rewriter.replace_uses(old, new)
    rewriter.set_operands(rest, [start, loop.upper_bound, loop.step, *loop.results])
    return rest


def inline_if_run_once(loop: scf.For, rewriter: Rewriter) -> None:
    """A loop that never runs goes too."""
    count = known_trip_count(loop)
    if count == 0:
        rewriter.replace(loop, loop.init_args)
    elif count == 1:
        replace_by_block(loop, loop.body, rewriter, [loop.lower_bound, *loop.init_args])
