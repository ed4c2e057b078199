"""Turns loops whose iterations may run in any order into loops that say less about it."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import scf
from pyopt.ir.core import Op, Value
from pyopt.rewrite.rewriter import Rewriter


def _bounds(loop: scf.Forall, rewriter: Rewriter) -> list[list[Value]]:
    rewriter.before(loop)
    return [[rewriter.index(item) for item in items] for items in loop.ranges]


def _replace_by_nest(loop: Op, bounds: Sequence[Sequence[Value]], rewriter: Rewriter) -> list[scf.For]:
    nest: list[scf.For] = []
    rewriter.before(loop)
    for lower, upper, step in zip(*bounds, strict=True):
        nest.append(rewriter.insert(scf.For.build(lower, upper, step)))
        rewriter.before(nest[-1].body.terminator)
    rewriter.erase(loop.body.terminator)
    rewriter.inline_before(loop.body, nest[-1].body.terminator if nest else loop, [new.induction_var for new in nest])
    rewriter.erase(loop)
    return nest


def forall_to_for(loop: scf.Forall, rewriter: Rewriter) -> list[scf.For]:
    """One `scf.for` for each dimension, outermost first. The loop must have no shared outputs."""
    return _replace_by_nest(loop, _bounds(loop, rewriter), rewriter)


def parallel_to_for(loop: scf.Parallel, rewriter: Rewriter) -> list[scf.For]:
    """Likewise. The loop must have no reductions."""
    nest = _replace_by_nest(loop, [loop.lower_bound, loop.upper_bound, loop.step], rewriter)
    for new in nest:
        rewriter.set_attribute(new, "unsignedCmp", loop.attributes.get("unsignedCmp"))
    return nest


def forall_to_parallel(loop: scf.Forall, rewriter: Rewriter) -> scf.Parallel:
    """The loop must have no shared outputs, and at least one dimension."""
    lower, upper, step = _bounds(loop, rewriter)
    parallel = rewriter.insert(scf.Parallel.build(lower, upper, step))
    rewriter.set_attribute(parallel, "mapping", loop.mapping)
    rewriter.erase(loop.body.terminator)
    rewriter.inline_block(loop.body, parallel.body, None, parallel.body.arguments)
    rewriter.at_end(parallel.body)
    rewriter.insert(scf.Reduce.build())
    rewriter.erase(loop)
    return parallel
