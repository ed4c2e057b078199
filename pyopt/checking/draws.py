"""Random elements in the styles that bring out different faults."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from pyopt.interpreter.numbers import Complexes, Data, Floats, Format, Integers
from pyopt.interpreter.values import Shape

Style = Literal["signed", "positive", "whole", "large", "special"]
"""signed: of both signs, near 1. positive: where logarithms and roots are defined. whole: a few whole numbers, which
give ties and zeros. large: some huge or tiny. special: some at the limits of the type, infinite or NaN."""

_ORDINARY = 1e4
"""A larger float constant stands for infinity. Two of them might cancel in one order of summing and not in another."""
_WEIGHTS_FROM = 4096
"""A matrix with this many elements is scaled as a layer's weights are, which keeps a deep model finite."""


def draw(rng: np.random.Generator, format: Format, shape: Shape, style: Style) -> Data:
    if isinstance(format, Complexes):
        # Libraries disagree about complex infinities.
        style = "signed" if style in ("large", "special") else style
        return format.join(_floats(rng, format.part, shape, style), _floats(rng, format.part, shape, style))
    if isinstance(format, Floats):
        return _floats(rng, format, shape, style)
    assert isinstance(format, Integers)
    return _integers(rng, format, shape, style)


def plant(rng: np.random.Generator, format: Format, data: Data, constants: Sequence[int | float]) -> None:
    """Overwrite some elements with a program's constants, where `<` parts from `<=`, and with integers next to them."""
    if isinstance(format, Integers):
        near = [number + step for number in constants if isinstance(number, int) for step in (-1, 0, 1)]
        values = format.fit(np.array(near, object))
    else:
        values = format.fit([number for number in constants if isinstance(number, float) and abs(number) < _ORDINARY])
    if values.size:
        _sprinkle(rng, data, values, 2 * data.size**0.5)


def _sprinkle(rng: np.random.Generator, data: Data, values: Data, count: float) -> None:
    """Overwrite about `count` elements, and no more than half, so that most sums keep some ordinary terms."""
    hits = rng.binomial(data.size, min(0.5, count / max(data.size, 1)))
    if hits:
        data.flat[rng.integers(data.size, size=hits)] = values[rng.integers(len(values), size=hits)]


def _floats(rng: np.random.Generator, format: Floats, shape: Shape, style: Style) -> Data:
    if style == "whole":
        return format.fit(rng.integers(-2, 3, shape, np.int8))
    data = np.asarray(rng.random(shape, format.dtype))
    data += 0.05 if style == "positive" else -0.5
    if len(shape) > 1 and data.size >= _WEIGHTS_FROM:
        fan_in = data.size // shape[0]
        data *= 2 / fan_in if style == "positive" else math.sqrt(12 / fan_in)
    else:
        data *= 2 if style == "positive" or data.size > 256 else 4
    if style == "large":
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
    low, high = {"positive": (1, 7), "whole": (-2, 2)}.get(style, (-100, 100))
    data = format.fit(rng.integers(low, high + 1, shape, np.int8))
    if style == "special":
        limits = [format.lowest, format.highest, format.lowest, format.highest, format.lowest + 1, -1, 0, 1]
        _sprinkle(rng, data, format.fit(np.array(limits, object)), data.size)
    return data
