"""Chooses an order for a generic's loops, so that a back end finds what it can fuse."""

from __future__ import annotations

from pyopt.analysis.bodies import is_elementwise
from pyopt.dialects.linalg import PARALLEL, REDUCTION, Generic, Structured
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.interchange import interchange, interchange_obstacle


def _reorder(op: Generic, order: list[int], aim: str, rewriter: Rewriter) -> bool:
    if order == sorted(order):
        return False
    if reason := interchange_obstacle(op, order):
        return decline("arrange", reason, op)
    accept("arrange", f"reordered the loops, {aim}", op)
    interchange(op, order, rewriter)
    return True


@pattern(Generic)
def reductions_innermost(op: Generic, rewriter: Rewriter) -> bool:
    """The parallel loops go first. Each kind keeps its own order, so every sum does too."""
    order = sorted(range(op.loop_count), key=lambda loop: op.iterators[loop] == REDUCTION)
    return _reorder(op, order, "to put the reductions innermost", rewriter)


@pattern(Generic)
def follow_producer(op: Generic, rewriter: Rewriter) -> bool:
    """An elementwise op takes the order of a reduction or other root that it alone reads."""
    maps = [
        map
        for value, map in zip(op.inputs, op.maps, strict=False)
        if isinstance(root := value.producer, Structured) and root.use_count == 1 and not is_elementwise(root)
        if map.is_permutation
    ]
    if not (maps and op.is_all_parallel) or any(map.is_identity for map in maps):
        return False
    return _reorder(op, [*maps[0].bare_dims], "to read its producer in order", rewriter)


@pattern(Generic)
def reductions_in_reading_order(op: Generic, rewriter: Rewriter) -> bool:
    """Reduction loops run in the order of the inputs that have them all, if those agree and the steps commute."""
    if not all(map.is_projected_permutation for map in op.maps):
        return False
    named = [tuple([loop for loop in map.bare_dims if op.iterators[loop] == REDUCTION]) for map in op.maps]
    complete = {loops for loops in named[: op.input_count] if len(loops) == op.iterators.count(REDUCTION)}
    if len(complete) != 1:
        return False
    reductions = iter(complete.pop())
    order = [loop if iterator == PARALLEL else next(reductions) for loop, iterator in enumerate(op.iterators)]
    return _reorder(op, order, "to sum in the order of the inputs' axes", rewriter)


PATTERNS = [reductions_innermost, follow_producer, reductions_in_reading_order]
