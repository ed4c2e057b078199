"""`--resolve-ranked-shaped-type-result-dims` and `--resolve-shaped-type-result-dims`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.transforms.result_dims import RANKED_PATTERNS


def resolve_ranked_result_dims(root: Op, *, error_on_pattern_iteration_limit: bool = True) -> None:
    """Compute `tensor.dim` and `memref.dim` of a ranked result from its producer's operands.

    error-on-pattern-iteration-limit: fail if the rewriting does not settle.
    """
    if not apply_greedily(root, RANKED_PATTERNS) and error_on_pattern_iteration_limit:
        raise root.error("dim operation resolution hit pattern iteration limit")


def resolve_result_dims(root: Op, *, error_on_pattern_iteration_limit: bool = True) -> None:
    """Compute `tensor.dim` and `memref.dim` of a result from its producer's operands.

    error-on-pattern-iteration-limit: fail if the rewriting does not settle.
    """
    resolve_ranked_result_dims(root, error_on_pattern_iteration_limit=error_on_pattern_iteration_limit)
