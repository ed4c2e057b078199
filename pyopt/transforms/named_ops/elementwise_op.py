"""`linalg.elementwise` stands for any pointwise named op, and its maps can do a transpose's work."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg import Elementwise, Pointwise, Transpose
from pyopt.dialects.linalg.named import ELEMENTWISE_KIND
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.core import Value
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _elementwise(kind: Attribute, operands: Sequence[Value], maps: Sequence[AffineMap]) -> Elementwise:
    return Elementwise.build(operands[:-1], operands[-1], {"kind": kind, "indexing_maps": ArrayAttr(maps)})


@pattern(Pointwise)
def named_to_elementwise(op: Pointwise, rewriter: Rewriter) -> bool:
    """Legal when a kind has the op's name, since the two then have one body."""
    name = op.name.removeprefix("linalg.")
    if name not in ELEMENTWISE_KIND.cases:
        return False
    rewriter.replace(op, _elementwise(ELEMENTWISE_KIND(name), op.operands, op.maps))
    return True


@pattern(Elementwise)
def transposes_into_elementwise(op: Elementwise, rewriter: Rewriter) -> bool:
    """An input that is read in order from a transpose is read from the transpose's input, through its map."""
    operands, maps = list(op.operands), list(op.maps)
    for position, input in enumerate(op.inputs):
        if isinstance(transpose := input.producer, Transpose) and maps[position].is_identity:
            operands[position], maps[position] = transpose.input, transpose.maps[0]
    if operands == op.operands:
        return False
    rewriter.replace(op, _elementwise(op.kind, operands, maps))
    return True
