"""Lets an op start from a fill, which a back end need not load or copy."""

from __future__ import annotations

from pyopt.analysis.weights import is_all_zeros
from pyopt.analysis.work import is_contraction
from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import PARALLEL, Fill, Generic, Structured
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import scalar_from_bits
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import FloatType, IntegerType, RankedTensorType
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.pointwise import body_of


def only_adds_to_init(op: Structured) -> bool:
    """Whether each step is `out + term`, where the term does not depend on `out`."""
    if len(op.results) != 1:
        return False
    total = op.yielded[0].producer
    return isinstance(total, (arith.AddF, arith.AddI)) and op.body.arguments[-1].users == [total]


def detach_init(op: Structured, rewriter: Rewriter) -> None:
    """sum(terms, outs: c) is sum(terms, outs: 0) + c, if `only_adds_to_init`. For floats that changes the rounding."""
    accept("reassociate", "the starting value is added after the sum", op)
    init, total = op.inits[0], op.yielded[0].producer
    assert total is not None
    empty = rewriter.add(tensor.Empty.build(tensor.sizes_of(rewriter, init), init.type.element))
    zero = rewriter.constant(scalar_from_bits(0, init.type.element))
    start = tensor.cast_to(rewriter, rewriter.add(Fill.build(zero, empty)), init.type)
    rewriter.set_operand(op, op.input_count, start)
    rewriter.after(op)
    inputs, rank = [op.result, init], init.type.rank
    body = body_of(rewriter, [*inputs, start], lambda inside, a, b, _: inside.add(type(total).build(a, b)))
    added = rewriter.insert(Generic.build(inputs, [start], [AffineMap.identity(rank)] * 3, [PARALLEL] * rank, body))
    rewriter.replace_uses(op.result, added.result, lambda user: user is not added)


def init_detaching(control: Control) -> Pattern:
    @pattern(Structured)
    def detach_from_contraction(op: Structured, rewriter: Rewriter) -> bool:
        """A contraction that starts from a tensor is one that starts from zero, and an addition."""
        if not (only_adds_to_init(op) and is_contraction(op)) or is_all_zeros(op.inits[0]):
            return False
        if control(op, op.input_count):
            return False
        detach_init(op, rewriter)
        return True

    return detach_from_contraction


def fill_splat_inits(op: DestinationStyle, rewriter: Rewriter) -> bool:
    """An init that is a splat constant is a fill of an empty tensor."""
    changed = False
    for position in op.init_positions:
        type, data = op.operands[position].type, op.operands[position].constant
        is_plain = isinstance(type, RankedTensorType) and isinstance(type.element, (IntegerType, FloatType))
        if isinstance(data, DenseElements) and is_plain and (scalar := data.splat) is not None:
            accept("preprocess", "a splat constant as `outs`, as a fill", op)
            empty = rewriter.add(tensor.Empty.build(type.shape, type.element, tensor.encoding_of(type)))
            rewriter.set_operand(op, position, rewriter.add(Fill.build(rewriter.constant(scalar), empty)))
            changed = True
    return changed
