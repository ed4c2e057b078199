"""`--canonicalize`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.patterns import CanonicalPatterns
from pyopt.rewrite.driver import Simplify, apply_greedily


def canonicalize(
    root: Op,
    *,
    top_down: bool = True,
    region_simplify: Simplify = "normal",
    max_iterations: int = 10,
    max_num_rewrites: int = -1,
    test_convergence: bool = False,
) -> None:
    """Fold ops and apply canonicalisation patterns until nothing changes."""
    converged = apply_greedily(
        root,
        CanonicalPatterns(root),
        top_down=top_down,
        max_iterations=max_iterations,
        max_rewrites=max_num_rewrites,
        simplify=region_simplify,
    )
    if test_convergence and not converged:
        raise root.plain_error(f"canonicalize did not converge in {max_iterations} iterations")
