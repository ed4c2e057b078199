"""`--optimize`, and the small passes that only it needs."""

from __future__ import annotations

from pyopt.analysis.work import is_contraction, only_moves_data
from pyopt.dialects.linalg import Generic
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.hoist_invariants import hoist_from_body
from pyopt.transforms.raising.rotation import concatenated_rotation, inserted_rotation
from pyopt.transforms.specialize import specialize_generic


def optimize() -> str:
    """Take a front end's output to well-fused linalg, without recomputing anything."""
    return """
        linalg-generalize-named-ops, linalg-raise-rotations, linalg-fold-unit-extent-dims, cse,
        linalg-fuse-elementwise{no-recompute},
        linalg-hoist-invariants, linalg-restore-named-ops, canonicalize, cse
    """


def raise_rotations(root: Op) -> None:
    """Turn a rotary embedding's slice, negate and concat into one generic, which can then fuse."""
    apply_once(root, [concatenated_rotation, inserted_rotation])


def hoist_invariants(root: Op) -> None:
    """Move loop-invariant scalar ops and asserts out of linalg.generic bodies."""
    apply_greedily(root, [hoist_from_body], top_down=True)


@pattern(Generic)
def restore_name(op: Generic, rewriter: Rewriter) -> bool:
    """Back ends look for contractions, fills and copies by name; `specialize_generic` says when one fits."""
    return (only_moves_data(op) or is_contraction(op)) and specialize_generic.rewrite(op, rewriter)


def restore_named_ops(root: Op) -> None:
    """Turn generics that are plain contractions, fills or data movement back into named ops."""
    apply_once(root, [restore_name])
