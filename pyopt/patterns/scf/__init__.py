"""Canonicalisation of structured control flow."""

from pyopt.patterns.scf import conditionals, flow, for_loops, forall, inlining, parallel, while_loops

PATTERNS = [
    *inlining.PATTERNS,
    *for_loops.PATTERNS,
    *forall.PATTERNS,
    *conditionals.PATTERNS,
    *parallel.PATTERNS,
    *while_loops.PATTERNS,
    *flow.PATTERNS,
]
