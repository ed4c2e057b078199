"""When two versions of an output count as the same."""

from __future__ import annotations

import numpy as np

from pyopt.interpreter.numbers import Data, Integers, floats_of, format_of
from pyopt.interpreter.values import Array
from pyopt.ir.types import Type

_TOLERANCES = {64: 1e-12, 32: 1e-5}
_MARGIN = 3
"""A difference may be so many times the largest noise that was seen."""
_CHANCE_TO_EXCEED = 0.3
"""At most this often does a harmless difference exceed the margin over the noise of one run."""


def tolerance(type: Type) -> float:
    """The relative tolerance of a float type: for f16 and bf16 four times its precision, and below that once."""
    info = floats_of(type).info
    return _TOLERANCES.get(info.bits, float(info.eps) * (4 if info.bits == 16 else 1))


def _same(a: Data, b: Data) -> Data:
    return np.asarray((a == b) | ((a != a) & (b != b)))


def _wide(data: Data) -> Data:
    return data.astype(complex if data.dtype.kind == "c" else float)


@np.errstate(all="ignore")
def matches(type: Type, old: Array, new: Array, relative: float | None = None) -> Data:
    """Where `old` is undefined, or `new` is the same but for the last few digits."""
    alike = _same(old.data, new.data)
    if not isinstance(format_of(type), Integers) and not alike.all():
        size = np.maximum(np.abs(old.data), float(floats_of(type).info.smallest_normal))
        bound = size * (tolerance(type) if relative is None else relative)
        alike = alike | ((np.abs(old.data - new.data) <= bound) & np.isfinite(old.data))
    return np.asarray(old.mask | (alike & ~new.mask))


class Gap:
    """The elements in which an output differs, and how much of that other valid roundings of the old one explain."""

    @np.errstate(all="ignore")
    def __init__(self, name: str, type: Type, old: Array, new: Array, wrong: Data) -> None:
        self.name, self.type, self.old, self.new = name, type, old, new
        self.wrong = wrong
        self.values = _wide(old.data)
        distance = np.abs(self.values - _wide(new.data))
        self.distance = np.where(np.isnan(distance) | new.mask, np.inf, distance)
        self.largest = float(self.distance[wrong].max())
        self.changed = ~(_same(old.data, new.data) | old.mask)
        self.noise = np.zeros(old.shape)

    @np.errstate(all="ignore")
    def allow(self, other: Array) -> None:
        """Take in another value that the old output could have had."""
        if other.shape != self.old.shape:
            return
        values = _wide(other.data)
        self.noise = np.maximum(self.noise, np.nan_to_num(np.abs(values - self.values), posinf=0))
        is_within = (self.distance <= _MARGIN * self.noise) & (self.noise > 0)
        escapes_overflow = ~np.isfinite(self.values) & np.isfinite(values) & np.isfinite(self.distance_from(values))
        self.wrong = self.wrong & ~(is_within | escapes_overflow | matches(self.type, other, self.new))

    def distance_from(self, values: Data) -> Data:
        return np.where(self.new.mask, np.inf, np.abs(values - _wide(self.new.data)))

    def allow_pair(self, old: Array, new: Array) -> None:
        """Take in other values that the old and the new output could have had."""
        if old.shape == new.shape == self.old.shape:
            self.wrong = self.wrong & ~matches(self.type, old, new)

    def _usual_noise(self) -> float:
        """Among the elements that changed, so that a mask of -3e38 has no say."""
        is_integer = isinstance(format_of(self.type), Integers)
        seen = self.noise[(self.noise > 0) & (self.changed | is_integer)]
        return float(np.quantile(seen, 0.75)) if seen.size else 0.0

    def allow_strays(self) -> None:
        """After only a few runs, some elements have seen little noise by chance. Lend them that of the others."""
        if self.noise.any() and self.wrong.sum() <= 3 + self.changed.sum() * _CHANCE_TO_EXCEED:
            self.wrong = self.wrong & (self.distance > _MARGIN * self._usual_noise())

    @np.errstate(all="ignore")
    def is_beyond_doubt(self, runs: int, risk: float) -> bool:
        """Whether more runs of noise are all but sure not to explain it.

        If each of N elements is that far off with chance p, then m of them are with chance N p / m at most.
        """
        noise = np.where(self.noise > 0, self.noise, self._usual_noise())[self.wrong]
        distance = self.distance[self.wrong]
        measured = (noise > 0) & np.isfinite(distance)
        chances = np.sort(_CHANCE_TO_EXCEED * _MARGIN * noise[measured] / distance[measured]) ** runs
        return bool((chances * self.wrong.size / np.arange(1, chances.size + 1) < risk).any())

    @property
    def is_drowned(self) -> bool:
        """Whether the noise is as large as the values nearly everywhere, so that anything would have passed."""
        live = np.isfinite(self.values) & ~self.old.mask & ((self.values != 0) | (self.noise > 0))
        return bool(live.any() and np.mean(_MARGIN * self.noise[live] > np.abs(self.values[live])) > 0.9)

    def describe(self, was: str = "was {} before", now: str = "is {} after") -> str:
        at = tuple(map(int, np.unravel_index(self.wrong.argmax(), self.wrong.shape)))
        values = f"{was.format(self._spell(self.old[at]))} and {now.format(self._spell(self.new[at]))}"
        if not at:
            return f"{self.name} {values}"
        return f"{self.name} at {list(at)} {values} ({self.wrong.sum()} of {self.wrong.size} elements differ)"

    def _spell(self, element: Array) -> str:
        return "undefined" if element.mask.any() else str(format_of(self.type).export(element.data)[()]).lower()
