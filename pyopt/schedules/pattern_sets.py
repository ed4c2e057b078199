"""The sets of patterns that `transform.apply_patterns` can name."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir.core import Op
from pyopt.patterns import CanonicalPatterns
from pyopt.rewrite.pattern import Pattern, PatternSet
from pyopt.schedules.base import PatternsOp, pattern_set


class Canonicalization(PatternsOp, name="transform.apply_patterns.canonicalization"):
    def patterns_for(self, target: Op) -> PatternSet:
        return CanonicalPatterns(target)


class TilingCanonicalization(PatternsOp, name="transform.apply_patterns.linalg.tiling_canonicalization"):
    def patterns(self) -> Iterable[Pattern]:
        from pyopt.patterns.tiling import tiling_canonicalizations

        return tiling_canonicalizations()


class UnitDimsViaReshapes(PatternsOp, name="transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes"):
    uses_slices = False

    def patterns(self) -> Iterable[Pattern]:
        from pyopt.transforms.unit_dims.dropping import dropping_patterns
        from pyopt.transforms.unit_dims.ranks import Reshapes, Slices

        return dropping_patterns(Slices() if self.uses_slices else Reshapes())


class UnitDimsViaSlices(UnitDimsViaReshapes, name="transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices"):
    uses_slices = True


class FoldIntoPacking(PatternsOp, name="transform.apply_patterns.tensor.fold_into_pack_and_unpack"):
    def patterns(self) -> Iterable[Pattern]:
        from pyopt.transforms.layouts.fold_packing import fold_packing_patterns

        return fold_packing_patterns()


_SOURCES = {
    "linalg.decompose_pad": ["decomposition.pad:decompose_pad"],
    "linalg.erase_unnecessary_inputs": ["unused_operands:UNNECESSARY_INPUT_PATTERNS"],
    "memref.resolve_ranked_shaped_type_result_dims": ["result_dims:RANKED_PATTERNS"],
    "scf.for_loop_canonicalization": ["dataflow.loop_facts:PATTERNS"],
    "tensor.drop_redundant_insert_slice_rank_expansion": ["slices.rank_expansion:RANK_EXPANSION_PATTERNS"],
    "tensor.fold_tensor_subset_ops": ["slices.transfers:PATTERNS", "slices.subsets:PATTERNS"],
    "tensor.fold_tensor_subset_ops_into_vector_transfers": ["slices.transfers:PATTERNS"],
    "tensor.merge_consecutive_insert_extract_slice": ["slices.subsets:CONSECUTIVE_PATTERNS"],
    "tensor.reassociative_reshape_folding": ["slices.subsets:RESHAPE_PATTERNS"],
}
for _name, _sources in _SOURCES.items():
    pattern_set(_name, *[f"pyopt.transforms.{source}" for source in _sources])
