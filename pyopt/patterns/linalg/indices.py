"""What the size of a loop says about its `linalg.index`."""

from __future__ import annotations

from pyopt.dialects.arith import IndexConversion
from pyopt.dialects.linalg import Index, Structured
from pyopt.ir.core import Value
from pyopt.ir.types import bit_width
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(IndexConversion)
def loop_index_there_and_back(op: IndexConversion, rewriter: Rewriter) -> bool:
    """A loop index survives a round trip through a narrow integer, if the loop is short enough for that type."""
    match op.source.producer:
        case IndexConversion(source=Value(producer=Index(parent=Structured() as nest) as index)) as first:
            reach = 1 << bit_width(first.result.type) >> op.is_signed
            if first.is_signed == op.is_signed and 0 <= nest.known_loop_sizes[index.dim.value] <= reach:
                rewriter.replace(op, index.result)
                return True
    return False
