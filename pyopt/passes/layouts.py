"""`--linalg-block-pack-matmul` and `--test-linalg-data-layout-propagation`"""

from __future__ import annotations

from pyopt.dialects import func
from pyopt.ir.core import Op
from pyopt.rewrite.driver import apply_greedily
from pyopt.support.diagnostics import Error
from pyopt.transforms.layouts import matmuls, propagation, reshapes, slices


def block_pack_matmul(
    root: Op,
    *,
    block_factors: tuple[int, ...] = (),
    allow_padding: bool = True,
    mnk_padded_multiples: tuple[int, ...] = (),
    mnk_order: tuple[int, ...] = (),
    lhs_transpose_outer_blocks: bool = False,
    lhs_transpose_inner_blocks: bool = False,
    rhs_transpose_outer_blocks: bool = True,
    rhs_transpose_inner_blocks: bool = True,
) -> None:
    """Pack the operands of each matmul into blocks, multiply block by block, and unpack the result.

    block-factors: the sizes of a block along m, n and k. Without them the pass does nothing.
    allow-padding: also pack matrices that the blocks may not divide.
    mnk-padded-multiples: make one block of each whole axis, padded to this multiple; 0 keeps the block factor.
    mnk-order: the places of m, n and k among the loops.
    lhs-transpose-outer-blocks: lay the left factor's blocks out column by column.
    lhs-transpose-inner-blocks: lay each of its blocks out column by column.
    rhs-transpose-outer-blocks: likewise for the right factor.
    rhs-transpose-inner-blocks: likewise for the right factor.
    """
    if sorted(mnk_order) not in ([], [0, 1, 2]):
        raise Error("mnk-order must be a permutation of 0, 1 and 2")
    if len(mnk_padded_multiples) not in (0, 3) or min(mnk_padded_multiples, default=0) < 0:
        raise Error("mnk-padded-multiples must be three numbers, none of them negative")
    blocks = matmuls.Blocks(block_factors, mnk_order or (0, 1, 2), mnk_padded_multiples)
    factors = [
        matmuls.Transposition(lhs_transpose_outer_blocks, lhs_transpose_inner_blocks),
        matmuls.Transposition(rhs_transpose_outer_blocks, rhs_transpose_inner_blocks),
    ]
    packing = matmuls.block_packing(blocks, factors, allow_padding=allow_padding)
    apply_greedily(root, [packing] if len(block_factors) == 3 else [])


def propagate_data_layouts(root: Op) -> None:
    """Move packs up and unpacks down through generics, pads and reshapes, and slices down through generics."""
    patterns = [*reshapes.PATTERNS, propagation.pack_before_generic, propagation.unpack_after_generic]
    for function in root.walk():
        if isinstance(function, func.Function):
            apply_greedily(function, [*patterns, slices.slice_after_generic])
