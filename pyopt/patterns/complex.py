"""Canonicalisation of the complex dialect."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith.casts import BIT_CASTABLE
from pyopt.dialects.complex import Bitcast, Component, Create, Neg
from pyopt.ir.types import ComplexType
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Bitcast, arith.Bitcast)
def merge_bitcasts(op: Bitcast | arith.Bitcast, rewriter: Rewriter) -> bool:
    """Two bitcasts are one, if one op takes both ends: none goes between different complex types."""
    first = op.operands[0].producer
    if not isinstance(first, (Bitcast, arith.Bitcast)) or Bitcast not in (type(first), type(op)):
        return False
    source, target = first.operands[0], op.result.type
    complex_ends = sum(isinstance(end, ComplexType) for end in (source.type, target))
    if source.type is target:
        rewriter.replace(op, source)
    elif complex_ends == 1:
        rewriter.replace(op, Bitcast.build(source, target))
    elif all(BIT_CASTABLE.accepts(end) for end in (source.type, target)):
        rewriter.replace(op, arith.Bitcast.build(source, target))
    else:
        return False
    return True


@pattern(Component)
def component_of_negation(op: Component, rewriter: Rewriter) -> bool:
    """`re(-create(a, b))` is `-a`, and `im` gives `-b`."""
    match op.complex.producer:
        case Neg(complex=z) if isinstance(z.producer, Create):
            rewriter.replace(op, arith.NegF.build(z.producer.operands[op.position]))
            return True
    return False


PATTERNS = [merge_bitcasts, component_of_negation]
