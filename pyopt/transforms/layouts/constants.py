"""Writes a `tensor.generate` or a `tensor.pad` of constants as a constant."""

from __future__ import annotations

from itertools import product

from pyopt.dialects import tensor
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import DenseElements
from pyopt.ir.mixed import constant_int
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter


def _yielded_number(op: Op) -> IntegerAttr | FloatAttr | None:
    number = op.body.terminator.operands[0].constant
    return number if isinstance(number, (IntegerAttr, FloatAttr)) and is_effect_free(op) else None


@pattern(tensor.Generate)
def generate_to_constant(op: tensor.Generate, rewriter: Rewriter) -> bool:
    """Legal if the shape is static, and the body only yields a constant."""
    number = _yielded_number(op)
    if number is None or not op.result.type.is_static:
        return False
    rewriter.replace(op, rewriter.constant(DenseElements.from_elements(op.result.type, [number])))
    return True


def constant_patterns(*, keeps_both: bool) -> list[Pattern]:
    """With `keeps_both`, a constant is padded even where its other users keep the original alive."""

    @pattern(tensor.Pad)
    def pad_to_constant(op: tensor.Pad, rewriter: Rewriter) -> bool:
        """Legal if the source, the amounts and the padding are all constant."""
        data, number = op.source.constant, _yielded_number(op)
        low, high = ([constant_int(amount) for amount in amounts] for amounts in (op.mixed_low, op.mixed_high))
        if op.nofold or not isinstance(data, DenseElements) or number is None or None in low + high or op.crops:
            return False
        if not keeps_both and len(op.source.uses) != 1:
            return False
        shape = data.type.shape
        axes = [
            range(-(before or 0), size + (after or 0)) for before, size, after in zip(low, shape, high, strict=True)
        ]
        elements = {at: data.element(place) for place, at in enumerate(product(*map(range, shape)))}
        type = data.type.with_shape([len(axis) for axis in axes])
        padded = DenseElements.from_elements(type, [elements.get(at, number) for at in product(*axes)])
        rewriter.replace(op, tensor.cast_to(rewriter, rewriter.constant(padded), op.result.type))
        return True

    return [generate_to_constant, pad_to_constant]
