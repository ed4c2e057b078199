"""`--linalg-fold-unit-extent-dims`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.patterns.linalg.fill import FILL_PATTERNS
from pyopt.patterns.tensor import COLLAPSE_SHAPE_PATTERNS, EMPTY_PATTERNS, EXPAND_SHAPE_PATTERNS
from pyopt.rewrite.driver import apply_greedily, apply_once
from pyopt.transforms import empty_tensors, result_dims, unit_dims


def fold_unit_extent_dims(root: Op, *, use_rank_reducing_slices: bool = False) -> None:
    """Drop loops and axes of size 1 from linalg.generic and tensor.pad.

    use-rank-reducing-slices: change ranks with slices, not reshapes.
    """
    apply_once(root, unit_dims.unit_dim_patterns(use_rank_reducing_slices))
    reshaping = [
        unit_dims.extract_without_unit_axes,
        unit_dims.insert_without_unit_axes,
        *COLLAPSE_SHAPE_PATTERNS,
        *EXPAND_SHAPE_PATTERNS,
    ]
    cleanup = [
        unit_dims.move_init_to_input,
        *([] if use_rank_reducing_slices else reshaping),
        *FILL_PATTERNS,
        *EMPTY_PATTERNS,
        *empty_tensors.PATTERNS,
        *result_dims.RANKED_PATTERNS,
        *result_dims.SHAPED_PATTERNS,
    ]
    apply_greedily(root, cleanup)
