"""`--canonicalize`"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.ir.core import Op
from pyopt.patterns import CanonicalPatterns
from pyopt.rewrite.driver import Simplify, apply_greedily
from pyopt.rewrite.pattern import Pattern


def canonicalize(
    root: Op,
    *,
    top_down: bool = True,
    region_simplify: Simplify = "normal",
    max_iterations: int = 10,
    max_num_rewrites: int = -1,
    test_convergence: bool = False,
    disable_patterns: tuple[str, ...] = (),
    enable_patterns: tuple[str, ...] = (),
) -> None:
    """Fold ops and apply canonicalisation patterns until nothing changes.

    disable-patterns: leave these out, by upstream's names or those that --mlir-pass-statistics shows.
    enable-patterns: leave out all the others. Ops still fold.
    """
    is_wanted = _pattern_filter(disable_patterns, enable_patterns) if disable_patterns or enable_patterns else None
    converged = apply_greedily(
        root,
        CanonicalPatterns(root, is_wanted),
        top_down=top_down,
        max_iterations=max_iterations,
        max_rewrites=max_num_rewrites,
        simplify=region_simplify,
    )
    if test_convergence and not converged:
        raise root.plain_error(f"canonicalize did not converge in {max_iterations} iterations")


def _pattern_filter(disabled_labels: Sequence[str], enabled_labels: Sequence[str]) -> Callable[[Pattern], bool]:
    from pyopt.patterns.upstream_names import patterns_named

    disabled, enabled = patterns_named(disabled_labels), patterns_named(enabled_labels)
    return lambda pattern: pattern.name not in disabled and (not enabled or pattern.name in enabled)
