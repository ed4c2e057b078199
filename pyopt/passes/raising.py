"""`--iree-global-opt-raise-special-ops`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.transforms.raising import GREEDY_PATTERNS, gather_to_input, view_to_slice


def raise_special_ops(root: Op) -> None:
    """Recognise softmaxes, fills, pads, slices and rotations, and fold extensions and transposes into contractions."""
    apply_once(root, [gather_to_input])
    apply_once(root, [view_to_slice])
    apply_greedily(root, GREEDY_PATTERNS)
