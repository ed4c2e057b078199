"""Attention and quantisation. Each operand is first given one axis for each of the op's loops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects import tm_tensor
from pyopt.dialects.iree_linalg_ext import attention, quantization
from pyopt.dialects.iree_linalg_ext.base import Mapped, loops_of
from pyopt.interpreter.errors import require_equal
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Data, floats_of, format_of, integers_of
from pyopt.interpreter.rules.linalg_ext.common import apply_body, computes
from pyopt.interpreter.values import Array, check_size, either
from pyopt.ir.core import Op
from pyopt.ir.types import Type

Loops = Sequence[int]


def _spread(op: Op, operands: Sequence[Array], maps: Sequence[Loops]) -> list[Array]:
    """Each operand with an axis for every loop, of size 1 where it does not vary."""
    sizes: dict[int, int] = {}
    for position, (operand, loops) in enumerate(zip(operands, maps, strict=True)):
        expected = [sizes.setdefault(loop, size) for loop, size in zip(loops, operand.shape, strict=True)]
        require_equal(op, f"operand #{position}", operand.shape, expected)
    every = range(max(sizes, default=-1) + 1)
    return [
        operand.transpose(np.argsort(loops).tolist()).reshape([sizes[loop] if loop in loops else 1 for loop in every])
        for operand, loops in zip(operands, maps, strict=True)
    ]


def _as_output(result: Array, like: Array, loops: Loops) -> Array:
    """The inverse of `_spread`."""
    kept = result.broadcast(like.shape).reshape([like.shape[loop] for loop in sorted(loops)])
    return kept.transpose([sorted(loops).index(loop) for loop in loops])


def _loops(op: Mapped) -> list[list[int]]:
    return [loops_of(map) for map in op.maps]


def _contract(first: Array, second: Array, summed: set[int]) -> Array:
    """The sum of products over some loops, in double precision."""
    every = list(range(len(first.shape)))
    pairs = enumerate(zip(first.shape, second.shape, strict=True))
    shape = [1 if loop in summed else a if b == 1 else b for loop, (a, b) in pairs]
    check_size(shape)
    factors: list[Any] = [first.data.astype(np.float64), every, second.data.astype(np.float64), every]
    data = np.einsum(*factors, [loop for loop in every if loop not in summed], optimize=True)
    masks = [side.undefined.any(tuple(summed), keepdims=True) for side in (first, second) if side.undefined is not None]
    return Array(data.reshape(shape), either(masks))


def _masked(scores: Array, mask: Sequence[Array]) -> Array:
    """A boolean mask says which scores count, and any other is added to them."""
    data = scores.data
    for bias in mask:
        data = data + (bias.data if bias.data.dtype.kind == "f" else np.where(bias.data, 0.0, -np.inf))
    return Array(data, either([scores.undefined, *[bias.undefined for bias in mask]]))


def _attend(op: Op, scores: Array, value: Array, keys: set[int]) -> Array:
    powers = np.exp(scores.data - scores.data.max(tuple(keys), keepdims=True, initial=-np.inf))
    total = _contract(Array(powers / powers.sum(tuple(keys), keepdims=True), scores.undefined), value, keys)
    return Array(floats_of(op.operands[-1].type).fit(total.data), total.undefined)


def _scores(op: attention.Attending, frame: Frame, query: Array, key: Array, scale: Array, mask: list[Array]) -> Array:
    in_query, in_key, in_value, in_output = op.operand_loops
    products = _contract(query, key, (in_query & in_key) - in_value - in_output)
    scaled = floats_of(op.body.argument_types[0]).fit(products.data * scale.data)
    positions = np.indices(scaled.shape, sparse=True)
    scores = Array(scaled, either([products.undefined, scale.undefined]))
    return _masked(apply_body(op, frame, scores, loops=positions.__getitem__), mask)


@computes(attention.Attention)
def attention_op(op: attention.Attention, frame: Frame, *operands: Array) -> list[Array]:
    maps, (*_, in_value, in_output) = _loops(op), op.operand_loops
    query, key, value, scale, *mask, output = _spread(op, operands, maps)
    scores = _scores(op, frame, query, key, scale, mask)
    return [_as_output(_attend(op, scores, value, in_value - in_output), output, maps[-1])]


@computes(attention.OnlineAttention)
def online_attention(op: attention.OnlineAttention, frame: Frame, *operands: Array) -> list[Array]:
    maps, (*_, in_value, in_output) = _loops(op), op.operand_loops
    query, key, value, scale, *mask, output, old_max, old_sum = _spread(op, operands, maps)
    scores, keys = _scores(op, frame, query, key, scale, mask), tuple(in_value - in_output)
    exponents = scores.data.astype(np.float64) * math.log2(math.e)
    highest = np.maximum(old_max.data, exponents.max(keys, keepdims=True, initial=-np.inf))
    powers, kept = np.exp2(exponents - highest), np.exp2(old_max.data - highest)
    gained = _contract(Array(powers, scores.undefined), value, set(keys))
    rows = either([old_max.undefined, None if scores.undefined is None else scores.undefined.any(keys, keepdims=True)])
    results = [
        (output, output.data * kept + gained.data, either([rows, output.undefined, gained.undefined])),
        (old_max, highest, rows),
        (old_sum, old_sum.data * kept + powers.sum(keys, keepdims=True), either([rows, old_sum.undefined])),
    ]
    return [
        _as_output(Array(floats_of(init.type).fit(data), undefined), old, loops)
        for (old, data, undefined), init, loops in zip(results, op.inits, maps[-3:], strict=True)
    ]


@evaluates(attention.Index, lanewise=True)
def index(op: attention.Index, frame: Frame) -> Array:
    assert frame.point is not None
    return Array(frame.point(op.dim.value))


@computes(tm_tensor.Attention)
def torch_attention(op: tm_tensor.Attention, frame: Frame, *operands: Array) -> list[Array]:
    *batch, row, depth, column, width = range(len(operands[0].shape) + 2)
    maps = [[*batch, row, depth], [*batch, column, depth], [*batch, column, width], [*batch, row, width]]
    query, key, value, output = _spread(op, [*operands[:3], operands[-1]], maps)
    products = _contract(query, key, {depth})
    mask = [bias[..., None, :, None] for bias in operands[3:-1]]
    for bias in mask:
        expected = [1 if size == 1 else full for size, full in zip(bias.shape, products.shape, strict=True)]
        require_equal(op, "mask", bias.shape, expected)
    scale = op.scale.value if op.scale else 1 / math.sqrt(query.shape[depth] or 1)
    scores = Array(products.data * scale, products.undefined)
    return [_as_output(_attend(op, _masked(scores, mask), value, {column}), output, maps[-1])]


def _integers(array: Array, type: Type, is_unsigned: bool) -> Data:
    format = integers_of(type)
    return format.widened(format.unsigned(array.data) if is_unsigned else format.signed(array.data))


def _zero_point(op: quantization.Quantization, given: Sequence[Array]) -> Data:
    if op.zero_point is None:
        return np.zeros((), np.int64)
    return _integers(given[0], op.zero_point.type, op.zp_unsigned).astype(np.int64)


@computes(quantization.Quantize)
def quantize(op: quantization.Quantize, frame: Frame, *operands: Array) -> list[Array]:
    *inputs, output = _spread(op, operands, _loops(op))
    real, scale, *zero_point = inputs
    fit = floats_of(op.scale.type).fit
    shifted = fit(np.rint(fit(fit(real.data) / scale.data)) + fit(_zero_point(op, zero_point)))
    clamped = np.fmin(np.fmax(shifted, np.float64(op.quant_min.value)), np.float64(op.quant_max.value))
    stored = format_of(op.outputs.type).fit(clamped.astype(np.int64))
    return [_as_output(Array(stored, either([array.undefined for array in inputs])), output, _loops(op)[-1])]


@computes(quantization.Dequantize)
def dequantize(op: quantization.Dequantize, frame: Frame, *operands: Array) -> list[Array]:
    *inputs, output = _spread(op, operands, _loops(op))
    stored, scale, *zero_point = inputs
    fit = floats_of(op.scale.type).fit
    centred = _integers(stored, op.input.type, op.input_unsigned) - _zero_point(op, zero_point)
    real = floats_of(op.outputs.type).fit(fit(fit(centred) * scale.data))
    return [_as_output(Array(real, either([array.undefined for array in inputs])), output, _loops(op)[-1])]
