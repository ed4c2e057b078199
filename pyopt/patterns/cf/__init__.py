"""Canonicalisation of branches and assertions."""

from __future__ import annotations

from pyopt.dialects.cf import Assert
from pyopt.ir.attributes import TRUE
from pyopt.patterns.cf import branches, switches
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Assert)
def erase_true_assertion(op: Assert, rewriter: Rewriter) -> bool:
    """Only an assertion of the constant `true` cannot stop the program."""
    if op.arg.constant is not TRUE:
        return False
    rewriter.erase(op)
    return True


PATTERNS = [erase_true_assertion, *branches.PATTERNS, *switches.PATTERNS]
