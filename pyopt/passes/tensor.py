"""`--fold-tensor-subset-ops` and `--test-tensor-transform-patterns`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.transforms.fusion import bubble_reshapes
from pyopt.transforms.slices import rank_expansion, subsets, transfers


def fold_tensor_subset_ops(root: Op) -> None:
    """Merge two `insert_slice` ops when the first overwrites all that the second inserts.

    Also make a vector transfer that stays inside a slice read or write the whole tensor instead.
    """
    apply_greedily(root, [*transfers.PATTERNS, *subsets.PATTERNS])


def tensor_transform_patterns(
    root: Op,
    *,
    test_fold_constant_extract_slice: bool = False,
    test_fold_consecutive_insert_extract_slice: bool = False,
    test_reassociative_reshape_folding: bool = False,
    test_expand_shape_bubbling: bool = False,
    test_drop_redundant_insert_slice_rank_expansion: bool = False,
    test_fold_extract_from_collapse_shape: bool = False,
) -> None:
    """Apply chosen sets of tensor patterns, each on its own.

    test-fold-constant-extract-slice: slice a constant that has one use, up to 1,024 elements.
    test-fold-consecutive-insert-extract-slice: merge a slice of a slice, and an insertion of an insertion.
    test-reassociative-reshape-folding: fold reshapes that only add or drop unit axes into slices.
    test-expand-shape-bubbling: move an `expand_shape` above a `collapse_shape` of other axes.
    test-drop-redundant-insert-slice-rank-expansion: merge a slice with an insertion that only adds unit axes.
    test-fold-extract-from-collapse-shape: read an element from before a `collapse_shape`.
    """
    for is_chosen, patterns in (
        (test_fold_constant_extract_slice, subsets.CONSTANT_PATTERNS),
        (test_fold_consecutive_insert_extract_slice, subsets.CONSECUTIVE_PATTERNS),
        (test_drop_redundant_insert_slice_rank_expansion, rank_expansion.RANK_EXPANSION_PATTERNS),
        (test_reassociative_reshape_folding, subsets.RESHAPE_PATTERNS),
        (test_expand_shape_bubbling, bubble_reshapes.PATTERNS),
        (test_fold_extract_from_collapse_shape, [rank_expansion.extract_of_collapse]),
    ):
        if is_chosen:
            apply_greedily(root, patterns)
