"""A generic that writes one scalar everywhere is a fill."""

from __future__ import annotations

from pyopt.analysis.bodies import has_pure_body
from pyopt.dialects import linalg
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(linalg.Generic)
def generic_to_fill(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """out[i, j] = v is fill(v), if v comes from outside the op and every element is written."""
    if op.input_count or len(op.operands) != 1 or op.defines(value := op.yielded[0]):
        return False
    if not (op.maps[0].is_identity and op.is_all_parallel):
        return decline("raise", "the scalar is not written by parallel loops through the identity map", op)
    if not has_pure_body(op):
        return decline("raise", "the body has effects that a fill would lose", op)
    accept("raise", "replaced a generic that yields one scalar by a fill", op)
    fill = linalg.Fill.build(value, op.inits[0])
    fill.attributes = {**op.discardable_attributes, **fill.attributes}
    rewriter.replace(op, fill)
    return True
