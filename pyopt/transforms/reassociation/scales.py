"""Folds the constant per-channel steps that follow a contraction into its weights and one bias."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.weights import is_all_zeros, is_dequantised, is_weight
from pyopt.analysis.work import is_contraction
from pyopt.dialects import arith
from pyopt.dialects.linalg import PARALLEL, Generic, Structured
from pyopt.ir.affine_expr import Const, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.types import F32, F64
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.pointwise import Formula, Read, body_of, pointwise

_SCALINGS, _SHIFTS = (arith.MulF, arith.DivF), (arith.AddF, arith.SubF)


class _Step(NamedTuple):
    """y = kind(x, amount), where the amount is constant."""

    op: Structured
    kind: type[Op]
    amount: Read


def _formula(kind: type[Op]) -> Formula:
    return lambda inside, *scalars: inside.add(kind.build(*scalars))


def _next_step(value: Value, axes: set[int]) -> _Step | None:
    """The step that alone reads the value, if its amount varies only along these axes."""
    op = value.users[0] if len(value.uses) == 1 else None
    if not (isinstance(op, Structured) and op.input_count == 2 and op.result_types == [value.type]):
        return None
    scalar, (first, second, _) = op.body.first, op.body.arguments
    if not isinstance(scalar, _SCALINGS + _SHIFTS) or len(op.body.ops) != 2 or op.yielded != scalar.results:
        return None
    if value not in op.inputs or op.block is not value.block:
        return None
    position = op.inputs.index(value)
    running, other = (second, first) if position else (first, second)
    commutes = isinstance(scalar, (arith.MulF, arith.AddF))
    if scalar.operands != [running, other] and not (commutes and scalar.operands == [other, running]):
        return None
    if not (_is_in_place(op.maps[position], value) and _is_in_place(op.maps[-1], value)):
        return None
    amount, map = op.inputs[1 - position], op.maps[1 - position]
    varying = {axis for axis in map.used_dims if value.type.shape[axis] != 1}
    return _Step(op, type(scalar), (amount, map)) if varying <= axes and is_weight(amount) else None


def _is_in_place(map: AffineMap, value: Value) -> bool:
    shape = value.type.shape
    return map.dim_count == len(shape) and all(
        subscript is Dim(axis) or (subscript is Const(0) and shape[axis] == 1)
        for axis, subscript in enumerate(map.results)
    )


@pattern(Structured)
def fold_scales_into_weights(op: Structured, rewriter: Rewriter) -> bool:
    """(sum(x * w) + a) * s + b is sum(x * (w * s)) + (a * s + b), as for a batch norm after a convolution.

    w, a, s and b must be constant, and the last three may vary only along axes that w has too.
    """
    if len(op.operands) != 3 or not (op.results and is_contraction(op) and is_all_zeros(op.inits[0])):
        return False
    weight, weight_map, result_map = op.operands[1], op.maps[1], op.maps[2]
    element = weight.type.element
    if element not in (F32, F64) or any(type.element is not element for type in op.operand_types):
        return False
    if not (weight_map.is_projected_permutation and result_map.is_projected_permutation):
        return False
    channels = [axis for axis, loop in enumerate(result_map.bare_dims) if loop in weight_map.used_dims]
    steps: list[_Step] = []
    while step := _next_step(steps[-1].op.result if steps else op.result, set(channels)):
        steps.append(step)
    if not any(step.kind in _SCALINGS for step in steps) or not is_weight(weight):
        return False
    if len(weight.uses) > 1:
        return decline("reassociate", "the weights have other uses, so scaling them would copy them", steps[-1].op, op)
    if is_dequantised(weight):
        return decline("reassociate", "the weights are quantised, and so take no scales", steps[-1].op, op)
    accept("reassociate", "constant scales folded into the weights", steps[-1].op, op)
    rewriter.before(steps[-1].op)
    weight_axes = [weight_map.bare_dims.index(result_map.bare_dims[axis]) for axis in channels]
    sizes, rank = [weight.type.shape[axis] for axis in weight_axes], op.result.type.rank
    scale, shift = _combine(steps, channels, sizes, rewriter)

    reads = [
        (weight, AffineMap.identity(weight.type.rank)),
        (scale, AffineMap.projection(weight.type.rank, weight_axes)),
    ]
    scaled = pointwise(rewriter, reads, weight.type.shape, element, _formula(arith.MulF))
    result = rewriter.clone(op, {weight: scaled}).result
    maps = [AffineMap.identity(rank), AffineMap.projection(rank, channels), AffineMap.identity(rank)]
    inputs, init = [result, shift], op.inits[0]
    body = body_of(rewriter, [*inputs, init], lambda inside, total, bias, _: inside.add(arith.AddF.build(total, bias)))
    rewriter.replace(steps[-1].op, Generic.build(inputs, [init], maps, [PARALLEL] * rank, body))
    for spent in [*[step.op for step in reversed(steps[:-1])], op]:
        rewriter.erase(spent)
    return True


def _combine(steps: list[_Step], channels: list[int], sizes: list[int], builder: Builder) -> tuple[Value, Value]:
    """The s and b, one for each channel, for which the steps make x into x * s + b."""
    element, rank = steps[0].op.result.type.element, steps[0].op.loop_count
    subscripts = [Dim(channels.index(axis)) if axis in channels else Const(0) for axis in range(rank)]
    reads = [(value, map.substitute(subscripts, (), len(channels))) for value, map in (step.amount for step in steps)]

    def applied_to(start: float, kinds: tuple[type[Op], ...]) -> Value:
        def formula(inside: Builder, *amounts: Value) -> Value:
            running = inside.constant(FloatAttr(start, element))
            for step, amount in zip(steps, amounts, strict=True):
                if step.kind in kinds:
                    running = inside.add(step.kind.build(running, amount))
            return running

        return pointwise(builder, reads, sizes, element, formula)

    return applied_to(1.0, _SCALINGS), applied_to(0.0, _SCALINGS + _SHIFTS)
