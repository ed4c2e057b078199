"""Sorts, scans, selections and the FFT. Each moves its axis to the front, and works on all rows at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from pyopt.dialects import tm_tensor
from pyopt.dialects.iree_linalg_ext import rows
from pyopt.interpreter.errors import UndefinedBehaviour, require_equal
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.numbers import Data, floats_of, format_of
from pyopt.interpreter.rules.linalg_ext.common import apply_body, computes
from pyopt.interpreter.values import Array, choose, concatenate, either
from pyopt.ir.types import INDEX, Type


def _to_front(op: rows.AlongAxis, array: Array) -> Array:
    return array.rearranged(lambda data: np.moveaxis(data, op.dimension.value, 0))


def _from_front(op: rows.AlongAxis, array: Array) -> Array:
    return array.rearranged(lambda data: np.moveaxis(data, 0, op.dimension.value))


def _positions(like: Array, type: Type = INDEX, first: int = 0) -> Array:
    """Each element's position along the first axis."""
    numbers = format_of(type).fit(first + np.indices(like.shape, sparse=True)[0])
    return Array(numbers).broadcast(like.shape)


def _exchanges(length: int) -> Iterator[tuple[Data, Data]]:
    """Batcher's odd-even merge sort: round by round, the pairs of positions to put in order."""
    every = np.arange(length)
    for level in range(max(length - 1, 0).bit_length()):
        run = 1 << level
        for gap in [run >> shift for shift in range(level + 1)]:
            is_lower = (every // gap % 2 == 0) == (gap == run)
            low = every[is_lower & (every + gap < length) & (every // (2 * run) == (every + gap) // (2 * run))]
            yield low, low + gap


def _sorted(columns: list[Array], comes_first: Callable[[list[Array], list[Array]], Array]) -> list[Array]:
    """The columns in the order of `comes_first`. Where it has no preference, the last column ascends."""
    columns = [column.copy() for column in columns]
    unknown = None
    for low, high in _exchanges(columns[0].shape[0]):
        lower, upper = [column[low] for column in columns], [column[high] for column in columns]
        stays, moves = comes_first(lower, upper), comes_first(upper, lower)
        swaps = Array(np.where(stays.data == moves.data, upper[-1].data < lower[-1].data, moves.data))
        unknown = either([unknown, *[mask.any(0) for mask in (stays.undefined, moves.undefined) if mask is not None]])
        for column, first, second in zip(columns, lower, upper, strict=True):
            column[low], column[high] = choose(swaps, second, first), choose(swaps, first, second)
    return [Array(column.data, either([column.undefined, unknown])) for column in columns]


@computes(rows.Sort, tm_tensor.Sort)
def sort(op: rows.Sorting, frame: Frame, *operands: Array) -> list[Array]:
    """Always stable, which is one of the orders that an unstable sort may give."""
    for position, operand in enumerate(operands):
        require_equal(op, f"operand #{position}", operand.shape, operands[0].shape)
    keys = [_to_front(op, key) for key in operands[: len(op.keys)]]

    def comes_first(first: list[Array], second: list[Array]) -> Array:
        return apply_body(op, frame, *[key for pair in zip(first[:-1], second[:-1], strict=True) for key in pair])

    return [_from_front(op, key) for key in _sorted([*keys, _positions(keys[0])], comes_first)[:-1]]


@computes(rows.Scan, tm_tensor.Scan)
def scan(op: rows.Scanning, frame: Frame, input: Array, output: Array, accumulator: Array) -> list[Array]:
    terms = _to_front(op, input)
    require_equal(op, "output", output.shape, input.shape)
    require_equal(op, "accumulator", accumulator.shape, terms.shape[1:])
    totals, length = terms.copy(), terms.shape[0]
    if length and not op.inclusive.value:
        totals[0] = accumulator
    for position in range(1, length):
        term = terms[position if op.inclusive.value else position - 1]
        totals[position] = accumulator = apply_body(op, frame, totals[position - 1], term)
    return [_from_front(op, totals), accumulator]


def _candidates(op: rows.Selection, operands: tuple[Array, ...], first: int = 0) -> tuple[Array, Array]:
    """The values to choose from and their indices."""
    values = _to_front(op, operands[0])
    if len(op.ins) == 2:
        require_equal(op, "indices", operands[1].shape, operands[0].shape)
        return values, _to_front(op, operands[1])
    return values, _positions(values, op.inits[1].type if len(op.inits) == 2 else INDEX, first)


@computes(rows.TopK, rows.TopKV2, tm_tensor.TopK)
def top_k(op: rows.Selection, frame: Frame, *operands: Array) -> list[Array]:
    """Of equal values, the one with the lower index wins."""
    values, indices = _candidates(op, operands)
    start = [_to_front(op, init) for init in operands[len(op.ins) :]]
    count = start[0].shape[0]
    for init in start:
        require_equal(op, "output", init.shape, [count, *values.shape[1:]])
    start_indices = start[1] if len(start) == 2 else Array(np.zeros(start[0].shape, indices.data.dtype))
    columns = [concatenate([start[0], values]), concatenate([start_indices, indices])]
    ranked = _sorted(columns, lambda first, second: apply_body(op, frame, first[0], second[0]))
    return [_from_front(op, column[:count]) for column in ranked[: len(start)]]


@computes(rows.ArgCompare)
def arg_compare(op: rows.ArgCompare, frame: Frame, *operands: Array) -> list[Array]:
    values, indices = _candidates(op, operands, frame.integer(op, op.base or 0))
    best, best_index = operands[op.init_positions.start : op.init_positions.stop]
    for init in best, best_index:
        require_equal(op, "output", init.shape, values.shape[1:])
    for position in range(values.shape[0]):
        wins = apply_body(op, frame, values[position], best)
        best, best_index = choose(wins, values[position], best), choose(wins, indices[position], best_index)
    return [best, best_index]


@computes(rows.Fft)
def fft(op: rows.Fft, frame: Frame, stage: Array, *parts: Array) -> list[Array]:
    """(low, high) becomes (low + w * high, low - w * high), where w goes half way round the unit circle."""
    *coefficients, real, imaginary = parts
    fit, level, length = floats_of(op.real.type).fit, frame.integer(op, op.stage), real.shape[-1]
    require_equal(op, "the imaginary part", imaginary.shape, real.shape)
    if not 0 < level < 63 or length % (1 << level):
        raise UndefinedBehaviour(op, f"has no stage {level} for the length {length}")
    half = 1 << level - 1
    for part in coefficients:
        require_equal(op, "a coefficient tensor", part.shape, [half])
    angles = np.arange(half) * (-np.pi / half)
    cos, sin = [part.data for part in coefficients] or [fit(np.cos(angles)), fit(np.sin(angles))]
    (low_re, high_re), (low_im, high_im) = (part.data.reshape(-1, 2, half).swapaxes(0, 1) for part in parts[-2:])
    turned_re, turned_im = fit(fit(cos * high_re) - fit(sin * high_im)), fit(fit(cos * high_im) + fit(sin * high_re))
    undefined = either([real.undefined, imaginary.undefined])
    if undefined is not None:
        undefined = np.asarray(undefined.reshape(-1, 2, half).any(1, keepdims=True))
    return [
        Array(fit(np.stack([low + turned, low - turned], 1)), undefined).reshape(real.shape)
        for low, turned in ((low_re, turned_re), (low_im, turned_im))
    ]
