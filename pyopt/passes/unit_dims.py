"""`--linalg-fold-unit-extent-dims`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.patterns.linalg.fill import FILL_PATTERNS
from pyopt.patterns.tensor import COLLAPSE_SHAPE_PATTERNS, EMPTY_PATTERNS, EXPAND_SHAPE_PATTERNS
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.transforms import empty_tensors, result_dims
from pyopt.transforms.unit_dims.cleanup import SLICE_PATTERNS, move_init_to_input
from pyopt.transforms.unit_dims.dropping import dropping_patterns
from pyopt.transforms.unit_dims.ranks import Reshapes, Slices


def fold_unit_extent_dims(root: Op, *, use_rank_reducing_slices: bool = False) -> None:
    """Drop loops and axes of size 1 from linalg.generic and tensor.pad.

    use-rank-reducing-slices: change ranks with slices, not reshapes.
    """
    apply_once(root, dropping_patterns(Slices() if use_rank_reducing_slices else Reshapes()))
    reshaping = [*SLICE_PATTERNS, *COLLAPSE_SHAPE_PATTERNS, *EXPAND_SHAPE_PATTERNS]
    cleanup = [
        move_init_to_input,
        *([] if use_rank_reducing_slices else reshaping),
        *FILL_PATTERNS,
        *EMPTY_PATTERNS,
        *empty_tensors.PATTERNS,
        *result_dims.RANKED_PATTERNS,
        *result_dims.SHAPED_PATTERNS,
    ]
    apply_greedily(root, cleanup)
