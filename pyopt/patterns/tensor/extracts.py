"""Canonicalisations of `tensor.extract`."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.tensor import Cast, Extract, Generate
from pyopt.ir.core import CloneMap
from pyopt.ir.effects import is_effect_free
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Extract)
def extract_of_cast(op: Extract, rewriter: Rewriter) -> bool:
    """cast(x)[i] = x[i], if x is ranked."""
    cast = op.tensor.producer
    if not isinstance(cast, Cast) or not cast.source.type.has_rank:
        return False
    rewriter.replace(op, Extract.build(cast.source, op.indices))
    return True


@pattern(Extract)
def extract_of_index_cast(op: Extract, rewriter: Rewriter) -> bool:
    """index_cast(x)[i] = index_cast(x[i]), if x is ranked."""
    cast = op.tensor.producer
    if not isinstance(cast, arith.IndexCast) or not cast.operands[0].type.has_rank:
        return False
    element = rewriter.add(Extract.build(cast.operands[0], op.indices))
    rewriter.replace(op, arith.IndexCast.build(element, op.result.type))
    return True


@pattern(Extract)
def extract_of_generate(op: Extract, rewriter: Rewriter) -> bool:
    """generate(f)[i] = f(i), if f touches no memory: a load could see a later store."""
    generate = op.tensor.producer
    if not isinstance(generate, Generate) or not is_effect_free(generate):
        return False
    mapping: CloneMap = dict(zip(generate.body.arguments, op.indices, strict=True))
    *computation, end = generate.body.ops
    for step in computation:
        rewriter.clone(step, mapping)
    rewriter.replace(op, mapping.get(end.operands[0], end.operands[0]))
    return True


EXTRACT_PATTERNS = [extract_of_cast, extract_of_index_cast, extract_of_generate]
