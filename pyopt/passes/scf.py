"""Passes that reshape `scf` loops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.dialects import scf
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.rewrite.observers import rewritten
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops import forall, peeling

# Attributes, so that the copies of a loop inside another that is peeled keep them.
_PEELED, _PARTIAL = "__peeled_loop__", "__partial_iteration__"


def for_loop_peeling(root: Op, *, peel_front: bool = False, skip_partial: bool = True) -> None:
    """Split off each `scf.for` its last iteration, if that is partial, so that the others all have full size.

    peel-front: split off the first iteration instead.
    skip-partial: leave alone the loops inside a partial iteration.
    """

    @pattern(scf.For)
    def peel_loop(loop: scf.For, rewriter: Rewriter) -> bool:
        is_skipped = skip_partial and not peel_front and any(_PARTIAL in op.attributes for op in loop.ancestors())
        if _PEELED in loop.attributes or is_skipped:
            return False
        part = (peeling.peel_first_iteration if peel_front else peeling.peel_last_iteration)(loop, rewriter)
        if part is None:
            return False
        for op, mark in (part, _PEELED), (part, _PARTIAL), (loop, _PEELED):
            rewriter.set_attribute(op, mark, UNIT)
        return True

    apply_greedily(root, [peel_loop])
    for op in root.walk():
        if _PEELED in op.attributes:
            op.set_attribute(_PEELED, None)
            op.set_attribute(_PARTIAL, None)


def forall_to_for(root: Op) -> None:
    """Turn each `scf.forall` on buffers into a nest of `scf.for`."""
    _convert(_foralls(root), forall.forall_to_for)


def forall_to_parallel(root: Op) -> None:
    """Turn each `scf.forall` on buffers into an `scf.parallel`."""
    _convert([loop for loop in _foralls(root) if loop.body.arguments], forall.forall_to_parallel)


def parallel_to_for(root: Op) -> None:
    """Turn each `scf.parallel` without reductions into a nest of `scf.for`."""
    loops = [op for op in root.walk_post_order() if isinstance(op, scf.Parallel) and not op.results]
    _convert(loops, forall.parallel_to_for)


def _foralls(root: Op) -> list[scf.Forall]:
    loops = [op for op in root.walk_post_order() if isinstance(op, scf.Forall)]
    for loop in loops:
        if loop.results:
            raise loop.error("has shared outputs, so it cannot be lowered: run --one-shot-bufferize first")
    return loops


def _convert(loops: list[Any], conversion: Callable[[Any, Rewriter], object]) -> None:
    for loop in loops:
        conversion(loop, Rewriter(location=loop.location))
        rewritten(conversion.__name__, loop)
