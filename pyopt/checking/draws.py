"""Random elements in the styles that bring out different faults."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from pyopt.interpreter.numbers import Complexes, Data, Floats, Format, Integers
from pyopt.interpreter.values import Shape

Style = Literal[
    "signed", "positive", "negative", "whole", "halves", "tiny", "wide", "large", "rows", "special", "one NaN", "masked"
]
"""signed: of both signs, near 1. positive: where logarithms and roots are defined. negative: where a maximum is below
0. whole: a few whole numbers, which give ties and zeros. halves: ties for rounding. tiny: where an epsilon counts.
wide: up to thousands, which saturate. large: some huge or tiny. rows: each row in another of these styles.
special: some at the limits of the type, infinite or NaN. one NaN: that. masked: a row of minus infinity."""
_ROW_STYLES: list[Style] = ["signed", "negative", "positive", "tiny", "wide", "whole", "halves"]

_ORDINARY = 1e4
"""A larger float constant stands for infinity. Two of them might cancel in one order of summing and not in another."""


def draw(rng: np.random.Generator, format: Format, shape: Shape, style: Style) -> Data:
    if style == "rows":
        return _rows(rng, format, shape)
    if isinstance(format, Complexes):
        # Libraries disagree about complex infinities.
        style = "signed" if style in ("large", "special", "one NaN", "masked") else style
        return format.join(_floats(rng, format.part, shape, style), _floats(rng, format.part, shape, style))
    if isinstance(format, Floats):
        return _floats(rng, format, shape, style)
    assert isinstance(format, Integers)
    return _integers(rng, format, shape, style)


def _rows(rng: np.random.Generator, format: Format, shape: Shape) -> Data:
    """Some rows are all zero, and some all equal."""
    axis = len(shape) - 1 if rng.random() < 0.75 or not shape else rng.integers(len(shape))
    row_shape = tuple([1 if at == axis else size for at, size in enumerate(shape)])
    kinds = rng.integers(len(_ROW_STYLES) + 2, size=row_shape)
    data = np.where(kinds == len(_ROW_STYLES), draw(rng, format, row_shape, "signed"), np.zeros(shape, format.dtype))
    for kind, style in enumerate(_ROW_STYLES):
        np.copyto(data, draw(rng, format, shape, style), where=kinds == kind)
    return data


def plant(rng: np.random.Generator, format: Format, data: Data, constants: Sequence[int | float]) -> None:
    """Overwrite some elements with a program's constants, where `<` parts from `<=`, and with integers next to them."""
    if isinstance(format, Integers):
        near = [number + step for number in constants if isinstance(number, int) for step in (-1, 0, 1)]
        values = format.fit(np.array(near, object))
    else:
        values = format.fit([number for number in constants if isinstance(number, float) and abs(number) < _ORDINARY])
    if values.size:
        _sprinkle(rng, data, values, 2 * data.size**0.5)


def plant_ties(rng: np.random.Generator, format: Format, data: Data, constants: Sequence[int | float]) -> None:
    """Overwrite some elements with numbers that scaling by a constant takes halfway between two whole ones."""
    scales = np.array([number for number in constants if isinstance(number, float) and 0 < abs(number) < _ORDINARY])
    if scales.size and isinstance(format, Floats):
        halves = np.arange(-3.5, 4)[:, None]
        _sprinkle(rng, data, format.fit(np.append(halves * scales, halves / scales)), data.size)


def _sprinkle(rng: np.random.Generator, data: Data, values: Data, count: float) -> None:
    """Overwrite about `count` elements, and no more than half, so that most sums keep some ordinary terms."""
    hits = rng.binomial(data.size, min(0.5, count / max(data.size, 1)))
    if hits:
        data.flat[rng.integers(data.size, size=hits)] = values[rng.integers(len(values), size=hits)]


def _floats(rng: np.random.Generator, format: Floats, shape: Shape, style: Style) -> Data:
    if style == "whole":
        return format.fit(rng.integers(-2, 3, shape, np.int8))
    if style == "halves":
        return format.fit(rng.integers(-9, 10, shape, np.int8) / 2)
    data = np.asarray(rng.random(shape, format.dtype))
    data += 0.05 if style in ("positive", "negative") else -0.5
    data *= {"positive": 2, "negative": -2}.get(style, 4)
    if style == "tiny":
        data *= 2.0 ** max(rng.choice([-12, -16, -20]), format.info.minexp // 2)
    elif style == "wide":
        data *= np.exp2(rng.uniform(-2, min(13, format.info.maxexp // 2), shape))
    elif style == "one NaN" and data.size:
        data.flat[rng.choice([0, data.size - 1, *rng.integers(data.size, size=2)])] = np.nan
    elif style == "masked" and data.size:
        data[tuple([rng.integers(size) for size in shape[:-1]])] = -np.inf
    elif style == "large":
        # Random digits, so that huge values do not cancel exactly in one order of summing and not in another.
        scales = np.exp2(format.info.maxexp * np.array([0.4, 0.2, 0.1, 0.06, -0.1, -0.4]))
        _sprinkle(rng, data, np.append(rng.uniform(-2, 2, (4, 6)) * scales, [0.0, -0.0]), 2 + data.size**0.5)
    elif style == "special":
        tiny = float(format.info.smallest_subnormal)
        _sprinkle(rng, data, np.array([np.inf, -np.inf, np.nan, 0.0, -0.0, tiny, -tiny]), 2)
    return format.fit(data)


def _integers(rng: np.random.Generator, format: Integers, shape: Shape, style: Style) -> Data:
    if format.width == 1:
        return np.asarray(rng.integers(2, size=shape, dtype=bool))
    if style == "large":
        return format.decode(rng.bytes(math.prod(shape) * ((format.width + 7) // 8))).reshape(shape)
    if style == "wide":
        bits = rng.integers(min(format.width, 63), size=shape)
        return format.fit(((1 << bits) + rng.integers(-1, 2, shape)) * rng.choice([-1, 1], shape))
    low, high = {"positive": (1, 7), "negative": (-100, -1), "whole": (-2, 2), "tiny": (0, 1)}.get(style, (-100, 100))
    data = format.fit(rng.integers(low, high + 1, shape, np.int8))
    if style == "special":
        limits = [format.lowest, format.highest, format.lowest, format.highest, format.lowest + 1, -1, 0, 1]
        _sprinkle(rng, data, format.fit(np.array(limits, object)), data.size)
    return data
