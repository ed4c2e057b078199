"""Canonicalisation of affine ops."""

from pyopt.patterns import index_maps
from pyopt.patterns.affine import control, indexing

PATTERNS = [*index_maps.PATTERNS, *control.PATTERNS, *indexing.PATTERNS]
