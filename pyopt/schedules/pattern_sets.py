"""The sets of patterns that `transform.apply_patterns` can name."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.patterns import CanonicalPatterns
from pyopt.rewrite.pattern import PatternSet
from pyopt.schedules.base import PatternsOp


class Canonicalization(PatternsOp, name="transform.apply_patterns.canonicalization"):
    def patterns_for(self, target: Op) -> PatternSet:
        return CanonicalPatterns(target)
