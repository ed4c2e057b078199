"""Packs the matrix product that lies within a contraction."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.loop_roles import contraction_loops
from pyopt.analysis.work import is_contraction
from pyopt.dialects import affine
from pyopt.dialects.linalg import BatchMatmul, Generic, Matmul, Structured
from pyopt.dialects.linalg.indexed import notation_maps
from pyopt.ir.affine_expr import Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.interchange import interchange, interchange_obstacle
from pyopt.transforms.layouts.packing import Packed, check_packing, pack, transpose_pack
from pyopt.transforms.layouts.relayouts import divides
from pyopt.transforms.named_ops.generalize import generalize
from pyopt.transforms.refusal import RefusalError

_PLAIN_PRODUCTS = [notation_maps(f"mnk: {operands},mn") for operands in ("mk,kn", "km,kn", "mk,nk")]


class Blocks(NamedTuple):
    """How to pack a product. Each field lists m, n and k."""

    sizes: Sequence[Mixed]
    order: Sequence[int] = (0, 1, 2)
    """The place of each among the three innermost loops."""
    multiples: Sequence[int] = ()
    """Where one is not 0, the tile is the whole loop, rounded up to a multiple of it."""


class Transposition(NamedTuple):
    """Whether a factor's blocks, and the elements within a block, lie column by column."""

    outer: bool
    inner: bool


def _product_loops(op: Structured) -> list[int]:
    """The innermost m, n and k."""
    roles = contraction_loops(op)
    if roles is None or not (roles.m and roles.n and roles.k):
        raise RefusalError("no three of its loops make a matrix product", op)
    return [roles.m[-1], roles.n[-1], roles.k[-1]]


def pack_greedily(op: Structured, blocks: Blocks, rewriter: Rewriter) -> Packed:
    """Make m, n and k the innermost loops, and `pack` them. Legal when the interchange and the packing are."""
    loops, multiples = _product_loops(op), blocks.multiples or (0, 0, 0)
    innermost = sorted(range(3), key=blocks.order.__getitem__)
    order = [loop for loop in range(op.loop_count) if loop not in loops] + [loops[role] for role in innermost]
    if obstacle := interchange_obstacle(op, order):
        raise RefusalError(obstacle, op)
    # A tile that is a rounded-up loop has padding exactly when tiles of the multiple would.
    trial = {loop: multiple or size for loop, size, multiple in zip(loops, blocks.sizes, multiples, strict=True)}
    check_packing(op, [trial.get(loop, 0) for loop in range(op.loop_count)])

    generic = generalize(op, rewriter)
    interchange(generic, order, rewriter)
    rewriter.before(generic)
    lengths = generic.loop_sizes(rewriter)[-3:]
    tiles = [
        _whole_tile(length, multiples[role], rewriter) if multiples[role] else blocks.sizes[role]
        for role, length in zip(innermost, lengths, strict=True)
    ]
    return pack(generic, [*[0] * (len(order) - 3), *tiles], rewriter)


def _whole_tile(length: Mixed, multiple: int, rewriter: Rewriter) -> Mixed:
    """The length rounded up to the multiple. Even an empty loop needs a tile that is not empty."""
    tile = affine.composed_apply(rewriter, Dim(0).ceil_div(Symbol(0)) * Symbol(0), [length, multiple])
    return affine.composed_max(rewriter, AffineMap.identity(2), [tile, multiple])


def pack_in_blocks(op: Structured, blocks: Blocks, factors: Sequence[Transposition], rewriter: Rewriter) -> Generic:
    """`pack_greedily`, and then give the two factors the wanted orders."""
    if 0 in [multiple or size for size, multiple in zip(blocks.sizes, blocks.multiples or (0, 0, 0), strict=True)]:
        raise RefusalError("a block cannot be empty", op)
    packed, packs = pack_greedily(op, blocks, rewriter)
    roles = contraction_loops(packed)
    assert roles is not None
    for factor, map, rows, wanted in zip(packs, packed.maps, (roles.m, roles.k), factors, strict=False):
        if factor is not None and len(factor.inner_dims_pos) == 2:
            batch = len(map.results) - 4
            swaps_outer = (map.result_dims[-4] != rows[-2]) != wanted.outer
            swaps_inner = (map.result_dims[-2] != rows[-1]) != wanted.inner
            outer = [*range(batch), *((batch + 1, batch) if swaps_outer else (batch, batch + 1))]
            packed = transpose_pack(factor, outer, (1, 0) if swaps_inner else (0, 1), rewriter).op
    return packed


def block_packing(blocks: Blocks, factors: Sequence[Transposition], *, allow_padding: bool) -> Pattern:
    @pattern(Generic, Matmul, BatchMatmul)
    def pack_matmul_in_blocks(op: Structured, rewriter: Rewriter) -> bool:
        """Legal where `pack_greedily` is."""
        if isinstance(op, Generic) and not (op.maps in _PLAIN_PRODUCTS and is_contraction(op)):
            return False
        if isinstance(op, BatchMatmul) and op.has_own_maps:
            return decline("pack", "it has maps of its own", op)
        try:
            sizes = [op.known_loop_sizes[loop] for loop in _product_loops(op)]
            if not allow_padding and (DYNAMIC in sizes or not all(map(divides, blocks.sizes, sizes))):
                return decline("pack", "the blocks may not divide the matrices, and padding is not allowed", op)
            packed = pack_in_blocks(op, blocks, factors, rewriter)
        except RefusalError as refusal:
            return decline("pack", refusal.message, op)
        accept("pack", "packed in blocks", packed)
        return True

    return pack_matmul_in_blocks
