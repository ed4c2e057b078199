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
    """The canonicalisations of the ops that tiling makes."""

    def patterns(self) -> Iterable[Pattern]:
        from pyopt.dialects.scf import For, Parallel
        from pyopt.patterns import linalg, memref, scf, tensor
        from pyopt.patterns.affine import index_maps
        from pyopt.patterns.tensor import casts, pads, slices

        loops = [
            found._replace(roots=tuple([kind for kind in (For, Parallel) if issubclass(kind, found.roots)]))
            for found in scf.PATTERNS
        ]
        return [
            *index_maps.PATTERNS,
            *memref.views.SUBVIEW_PATTERNS,
            *memref.views.VIEW_PATTERNS,
            *loops,
            casts.cast_of_cast,
            slices.cast_of_slice,
            *tensor.EMPTY_PATTERNS,
            *slices.EXTRACT_SLICE_PATTERNS,
            *slices.INSERT_SLICE_PATTERNS,
            *pads.PAD_PATTERNS,
            *linalg.DIALECT_PATTERNS,
            *linalg.STRUCTURED_PATTERNS,
        ]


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
        from pyopt.transforms.fold_packing import fold_packing_patterns

        return fold_packing_patterns()


_SOURCES = {
    "linalg.decompose_pad": ["decompose_pad:decompose_pad"],
    "linalg.erase_unnecessary_inputs": ["unused_operands:UNNECESSARY_INPUT_PATTERNS"],
    "memref.resolve_ranked_shaped_type_result_dims": ["result_dims:RANKED_PATTERNS"],
    "scf.for_loop_canonicalization": ["loop_facts:PATTERNS"],
    "tensor.drop_redundant_insert_slice_rank_expansion": ["rank_expansion:RANK_EXPANSION_PATTERNS"],
    "tensor.fold_tensor_subset_ops": ["transfers:PATTERNS", "subsets:PATTERNS"],
    "tensor.fold_tensor_subset_ops_into_vector_transfers": ["transfers:PATTERNS"],
    "tensor.merge_consecutive_insert_extract_slice": ["subsets:CONSECUTIVE_PATTERNS"],
    "tensor.reassociative_reshape_folding": ["subsets:RESHAPE_PATTERNS"],
}
for _name, _sources in _SOURCES.items():
    pattern_set(_name, *[f"pyopt.transforms.{source}" for source in _sources])
