"""Canonicalisation of `scf.parallel`."""

from __future__ import annotations

from pyopt.dialects.scf import Parallel
from pyopt.ir.core import Block, CloneMap, Value
from pyopt.patterns.scf.trip_count import trip_count
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _run_once(block: Block, mapping: CloneMap, rewriter: Rewriter) -> list[Value]:
    """Copy the block's ops, and give what its terminator would have been passed."""
    for op in block.ops[:-1]:
        rewriter.clone(op, mapping)
    return [mapping.get(value, value) for value in block.terminator.operands]


def _fill(loop: Parallel, body: Block, mapping: CloneMap, rewriter: Rewriter) -> None:
    with rewriter.excursion():
        rewriter.at_end(loop.body)
        for op in body.ops:
            rewriter.clone(op, mapping)


@pattern(Parallel)
def drop_trivial_parallel_loops(op: Parallel, rewriter: Rewriter) -> bool:
    """A dimension that never runs leaves the initial values; one that runs once is its lower bound."""
    ranges = op.lower_bound, op.upper_bound, op.step
    counts = list(map(trip_count, *ranges))
    if 0 in counts:
        rewriter.replace(op, op.init_vals)
        return True
    kept = [axis for axis, count in enumerate(counts) if count != 1]
    if len(kept) == len(counts):
        return False
    mapping: CloneMap = dict(zip(op.body.arguments, op.lower_bound, strict=True))
    if kept:
        lower, upper, step = ([values[axis] for axis in kept] for values in ranges)
        new = rewriter.insert(Parallel.build(lower, upper, step, op.init_vals))
        mapping.update(zip([op.body.arguments[axis] for axis in kept], new.body.arguments, strict=True))
        _fill(new, op.body, mapping, rewriter)
        rewriter.replace(op, new)
        return True
    results = []
    values = _run_once(op.body, mapping, rewriter)
    for reduction, *operands in zip(op.body.terminator.regions, op.init_vals, values, strict=True):
        mapping.update(zip(reduction.blocks[0].arguments, operands, strict=True))
        results += _run_once(reduction.blocks[0], mapping, rewriter)
    rewriter.replace(op, results)
    return True


@pattern(Parallel)
def merge_nested_parallel_loops(op: Parallel, rewriter: Rewriter) -> bool:
    """Perfectly nested loops become one, if neither reduces and the inner bounds do not vary."""
    inner = op.body.first
    if not isinstance(inner, Parallel) or inner.next is not op.body.last or op.results or inner.results:
        return False
    if any(value.block is op.body for value in inner.operands):
        return False
    new = Parallel.build(op.lower_bound + inner.lower_bound, op.upper_bound + inner.upper_bound, op.step + inner.step)
    mapping: CloneMap = dict(zip(op.body.arguments + inner.body.arguments, new.body.arguments, strict=True))
    _fill(rewriter.insert(new), inner.body, mapping, rewriter)
    rewriter.replace(op, new)
    return True


PATTERNS = [drop_trivial_parallel_loops, merge_nested_parallel_loops]
