"""`--linalg-tile-and-fuse` and `--test-linalg-greedy-fusion`"""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.ir.effects import is_hoistable
from pyopt.rewrite.driver import apply_greedily
from pyopt.support.diagnostics import Error
from pyopt.transforms import result_dims
from pyopt.transforms.cse import eliminate_common_subexpressions
from pyopt.transforms.dataflow import loop_facts


def tile_and_fuse(root: Op, *, sizes: tuple[int, ...] = (32, 32), forall: bool = False) -> None:
    """Tile each matmul or convolution, and compute its start and its elementwise epilogue in the same loops.

    No value changes, and none is computed twice. --explain says what was left out, and why.

    sizes: the tile's sizes along the last axes of the result. 0 leaves an axis whole.
    forall: make one `scf.forall` in place of a nest of `scf.for`.
    """
    from pyopt.transforms.tiling.epilogues import tile_contractions

    if any(size < 0 for size in sizes):
        raise Error("linalg-tile-and-fuse: a size cannot be negative")
    tile_contractions(root, sizes, in_parallel=forall)
    apply_greedily(
        root, [loop_facts.dim_of_carried, result_dims.dim_of_shared_output], top_down=True, simplify="disabled"
    )
    eliminate_common_subexpressions(root)


def greedy_fusion(root: Op) -> None:
    """Compute a slice that a structured op reads inside a loop by a tile of its producer, until none is left."""
    from pyopt.dialects.func import Function
    from pyopt.passes.canonicalize import canonicalize
    from pyopt.patterns.tiling import tiling_canonicalizations
    from pyopt.transforms.dataflow.code_motion import hoist_loop_invariants
    from pyopt.transforms.tiling.greedy import fuse_sliced_inputs, is_tile_operand, may_hoist_tiles
    from pyopt.transforms.tiling.slices import slice_of_pad

    def is_tile_or_hoistable(op: Op) -> bool:
        return is_tile_operand(op) or is_hoistable(op)

    patterns = [*tiling_canonicalizations(), slice_of_pad, *loop_facts.PATTERNS]
    for function in [op for op in root.walk() if isinstance(op, Function)]:
        has_changed, is_harmless = True, is_tile_or_hoistable if may_hoist_tiles(function) else is_hoistable
        while has_changed:
            apply_greedily(function, patterns)
            hoist_loop_invariants(function, is_harmless)
            canonicalize(function)
            eliminate_common_subexpressions(function)
            has_changed = fuse_sliced_inputs(function)
