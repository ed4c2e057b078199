"""Canonicalisation of affine ops."""

from pyopt.rewrite.pattern import deferred

_ACCESSES = "affine.load", "affine.store", "affine.vector_load", "affine.vector_store", "affine.prefetch"

APPLY_PATTERNS = [deferred(f"{__name__}.index_maps:APPLY_PATTERNS", "affine.apply")]
PATTERNS = [
    deferred(f"{__name__}.index_maps:PATTERNS", "affine.apply", "affine.min", "affine.max"),
    deferred(f"{__name__}.control:PATTERNS", *_ACCESSES, "affine.if"),
    deferred(f"{__name__}.indexing:PATTERNS", "affine.delinearize_index", "affine.linearize_index"),
]
