"""When two outputs count as the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.numbers import Data, Integers, floats_of, format_of
from pyopt.interpreter.values import Array
from pyopt.ir.types import Type

_TOLERANCES = {64: 1e-12, 32: 1e-5}
_FEW_ELEMENTS, _LEAST_SCALE = 16, 0.1
_SPREADS = 4


def tolerance(type: Type) -> float:
    """The relative tolerance of a float type: for f16 and bf16 four times its precision, and below that once."""
    info = floats_of(type).info
    return _TOLERANCES.get(info.bits, float(info.eps) * (4 if info.bits == 16 else 1))


def _typical_size(data: Data) -> float:
    """A sum that cancels is only as accurate as its terms. Its neighbours tell how large those were, if it has any."""
    sizes = np.abs(data[np.isfinite(data) & (data != 0)])
    median = float(np.quantile(sizes, 0.5, method="lower")) if sizes.size else 0.0
    return median if data.size >= _FEW_ELEMENTS else _LEAST_SCALE


def _same(a: Data, b: Data) -> Data:
    return np.asarray((a == b) | ((a != a) & (b != b)))


def disagreement(type: Type, before: Sequence[Array], after: Sequence[Array]) -> Data:
    """Where `after` does not match a defined element of `before`. All have one shape.

    Each side may have been computed in several ways, all valid. Then one matching pair is enough, and the tolerance
    grows by how far the ways of computing `before` lie apart.
    """
    if after[0].undefined is None and np.array_equal(before[0].data, after[0].data):
        return after[0].mask
    defined = ~before[0].mask
    pairs = [(old.data, new.data) for old in before for new in after]
    matches = np.logical_or.reduce([_same(old, new) for old, new in pairs])
    if not isinstance(format_of(type), Integers) and not (matches | ~defined).all():
        with np.errstate(all="ignore"):
            spread = np.nan_to_num(np.fmax.reduce([np.abs(old.data - before[0].data) for old in before]), posinf=0)
            slack = tolerance(type) * _typical_size(before[0].data[defined]) + _SPREADS * spread
            for old, new in pairs:
                is_close = np.abs(old - new) <= tolerance(type) * np.abs(old) + slack
                matches = matches | (is_close & np.isfinite(old))
    return np.asarray(defined & (~matches | after[0].mask))
