"""The canonicalisations of the ops that tiling makes."""

from pyopt.dialects.scf import For, Parallel
from pyopt.patterns import linalg, memref, scf, tensor
from pyopt.patterns.affine import index_maps
from pyopt.patterns.tensor import casts, pads, slices
from pyopt.rewrite.pattern import Pattern


def tiling_canonicalizations() -> list[Pattern]:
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
