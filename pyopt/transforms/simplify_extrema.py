"""Drops the terms of an `affine.min` or `affine.max` that provably never decide it."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine
from pyopt.rewrite.rewriter import Rewriter


def drop_dominated_terms(op: affine.Extremum, rewriter: Rewriter) -> None:
    """min(a, b) is a wherever the definitions of the operands show that a <= b, and likewise for max."""
    bounds = Bounds()
    bounds.assume_definitions(op.operands)
    sign = 1 if isinstance(op, affine.Min) else -1
    terms = [term * sign for term in bounds.results(op.map, op.operands)]
    kept: list[int] = []
    for position, term in enumerate(terms):
        if not any(bounds.proves(terms[other], term) for other in kept):
            kept = [*[other for other in kept if not bounds.proves(term, terms[other])], position]
    if len(kept) < len(terms):
        rewriter.set_attribute(op, "map", op.map.with_results([op.map.results[position] for position in kept]))
