"""Five or six generics that compute a softmax along the last axis are `linalg.softmax`."""

from __future__ import annotations

from pyopt.analysis.bodies import only_copies
from pyopt.analysis.weights import filled_with
from pyopt.dialects import arith, linalg
from pyopt.dialects import math as math_ops
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import shapes_compatible
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

Kinds = type[Op] | tuple[type[Op], ...]


@pattern(linalg.Generic)
def graph_to_softmax(op: linalg.Generic, rewriter: Rewriter) -> bool:
    """e / sum(e), where e = exp(x - max(x)), is softmax(x).

    Both reductions must run along the last axis from their neutral value, and every step must keep
    each element in its place. Either maximum will do: a NaN reaches the whole row through the sum.
    """
    if op.input_count != 2 or not _computes(op, (arith.DivF, arith.MulF)):
        return False
    powers = op.inputs[0]
    exp = powers.producer
    if not (isinstance(exp, linalg.Generic) and _computes(exp, math_ops.Exp)):
        return False
    subtract = exp.inputs[0].producer
    if not (isinstance(subtract, linalg.Generic) and subtract.input_count == 2 and _computes(subtract, arith.SubF)):
        return False
    source = subtract.inputs[0]

    if not _is_pointwise(exp):
        return decline("raise", "the exponential moves or broadcasts elements, so this is no softmax", op, exp)
    if not _is_row_maximum(_row_operand(subtract), source):
        reason = "what is subtracted is not the same tensor's maximum along its last axis, so this is no softmax"
        return decline("raise", reason, op, subtract)
    if not _is_row_sum(_divisor(op), powers):
        reason = "the exponentials are not divided in place by their sum along the last axis, so this is no softmax"
        return decline("raise", reason, op)
    if not shapes_compatible(source.type, op.result.type):
        return decline("raise", "the softmax's input and output disagree in shape", op)
    accept("raise", "replaced the max, subtract, exp, sum and divide graph by a softmax", op)
    rewriter.replace(op, linalg.Softmax.build(source, op.inits[0], source.type.rank - 1))
    return True


def _computes(op: linalg.Generic, kinds: Kinds, operands: list[Value] | None = None) -> bool:
    """Whether the body yields one such scalar op of `operands`, by default the input elements, and does no more."""
    scalar = op.body.first
    if not isinstance(scalar, kinds) or scalar.next is not op.body.last:
        return False
    expected = operands or op.body.arguments[: op.input_count]
    in_order = scalar.operands == expected or (scalar.traits & Trait.COMMUTATIVE and scalar.operands[::-1] == expected)
    return bool(in_order) and len(op.results) == 1 and op.yielded == scalar.results


def _row_map(rank: int) -> AffineMap:
    return AffineMap.projection(rank, range(rank - 1))


def _is_pointwise(op: linalg.Generic) -> bool:
    return op.is_all_parallel and all(map.is_identity for map in op.maps)


def _row_operand(op: linalg.Generic, *, through_copy: bool = True) -> Value | None:
    """For out[..., j] = f(x[..., j], r[...]), the tensor r. A generic of its own may spread r over the rows."""
    whole, rows = AffineMap.identity(op.loop_count), _row_map(op.loop_count)
    if not op.is_all_parallel:
        return None
    if op.maps == (whole, rows, whole):
        return op.inputs[1]
    copy = op.inputs[1].producer
    if through_copy and _is_pointwise(op) and isinstance(copy, linalg.Generic) and only_copies(copy):
        return copy.inputs[0] if copy.is_all_parallel and copy.maps == (rows, whole) else None
    return None


def _divisor(op: linalg.Generic) -> Value | None:
    """The r of x / r, or of x * (1 / r)."""
    if isinstance(op.body.first, arith.DivF):
        return _row_operand(op)
    factor = _row_operand(op, through_copy=False)
    reciprocal = factor.producer if factor else None
    if not (isinstance(reciprocal, linalg.Generic) and reciprocal.input_count == 1 and _is_pointwise(reciprocal)):
        return None
    match reciprocal.body.first:
        case arith.DivF(lhs=Value(constant=FloatAttr(value=1.0)) as one):
            return (
                reciprocal.inputs[0] if _computes(reciprocal, arith.DivF, [one, reciprocal.body.arguments[0]]) else None
            )
    return None


def _reduction_start(reduced: Value | None, source: Value, kinds: Kinds) -> FloatAttr | None:
    """The constant that `reduced` starts from, if it combines each row of `source` with such an op."""
    op, rank = reduced.producer if reduced else None, source.type.rank
    if not (isinstance(op, linalg.Generic) and op.inputs == [source] and _computes(op, kinds, [*op.body.arguments])):
        return None
    if op.maps != (AffineMap.identity(rank), _row_map(rank)):
        return None
    if op.iterators != (*[linalg.PARALLEL] * (rank - 1), linalg.REDUCTION):
        return None
    scalar = filled_with(op.inits[0])
    start = scalar.constant if scalar else None
    return start if isinstance(start, FloatAttr) and start.type is source.type.element else None


def _is_row_sum(reduced: Value | None, source: Value) -> bool:
    start = _reduction_start(reduced, source, arith.AddF)
    return start is not None and start.equals(0)


def _is_row_maximum(reduced: Value | None, source: Value) -> bool:
    """It must start from minus infinity or the lowest finite number: a higher start could make every exp underflow."""
    start = _reduction_start(reduced, source, (arith.MaximumF, arith.MaxNumF))
    if start is None or not start.value < 0:
        return False
    return not (start.type.format.is_finite(start.bits) and start.type.format.is_finite(start.bits + 1))
