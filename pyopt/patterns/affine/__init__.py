"""Canonicalisation of affine ops."""

from pyopt.patterns.affine.arithmetic import APPLY_PATTERNS, PATTERNS

__all__ = ["APPLY_PATTERNS", "PATTERNS"]
