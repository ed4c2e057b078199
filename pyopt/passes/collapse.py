"""`--linalg-collapse-dimensions`"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg import Contraction, Copy, Generic, SlidingWindow, Structured
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.collapse_loops import collapse_loops, collapse_obstacle, collapse_without_reshaping, maximal_runs


def _spell(loops: Sequence[int]) -> str:
    return ", ".join(f"d{loop}" for loop in loops)


def chosen_loops(dims: Sequence[int]) -> Pattern:
    @pattern(Generic, Copy)
    def collapse_chosen_loops(op: Structured, rewriter: Rewriter) -> bool:
        """Merge the given loops, where `collapse_obstacle` finds nothing against it."""
        if len(dims) < 2:
            return False
        if reason := collapse_obstacle(op, dims):
            return decline("collapse", f"{_spell(dims)}: {reason}", op)
        accept("collapse", _spell(dims), op)
        collapse_loops(op, [dims], rewriter)
        return True

    return collapse_chosen_loops


def _starts_an_accumulation(op: Structured) -> bool:
    """Back ends look for a bias right behind a contraction's `outs`: with a reshape between, IREE may not compile."""
    uses = [use for result in op.results for use in result.uses]
    return any(isinstance(user, (Contraction, SlidingWindow)) and at in user.init_positions for user, at in uses)


@pattern(Generic, Copy)
def collapse_adjacent_loops(op: Structured, rewriter: Rewriter) -> bool:
    """Merge every run of adjacent loops that `collapse_obstacle` allows."""
    runs, refusals = maximal_runs(op)
    if not runs:
        for loop, reason in refusals:
            decline("collapse", f"{_spell([loop - 1, loop])}: {reason}", op)
        return False
    accept("collapse", "; ".join(map(_spell, runs)), op)
    if not (_starts_an_accumulation(op) and collapse_without_reshaping(op, runs, rewriter)):
        collapse_loops(op, runs, rewriter, skip_units=True)
    return True


def collapse_dimensions(root: Op, *, dims: tuple[int, ...] = ()) -> None:
    """Merge loops of linalg.generic and linalg.copy.

    dims: the loops to merge, once in each op; by default, every run of adjacent loops that can go together.
    """
    if dims:
        apply_once(root, [chosen_loops(dims)])
    apply_greedily(root, [] if dims else [collapse_adjacent_loops], top_down=True)
