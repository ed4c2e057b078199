"""Memory that `memref.view` shows as elements of another type than the bytes that were allocated."""

from __future__ import annotations

import numpy as np

from pyopt.interpreter.numbers import format_of
from pyopt.interpreter.values import Allocation
from pyopt.ir.elements import storage_bytes
from pyopt.ir.types import Type


class Overlay(Allocation):
    """Keeps typed cells for some bytes of the whole. Of overlapping parts, the one that was used last is up to date."""

    def __init__(self, whole: Allocation, start: int, count: int, type: Type) -> None:
        super().__init__(count, type)
        self._whole, self.format = whole, format_of(type)
        self.width = storage_bytes(type.element.element)
        self.bytes = slice(start, start + self.cells.data.size * self.width)

    @property
    def whole(self) -> Allocation:
        return self._whole

    def overlaps(self, other: Allocation) -> bool:
        if not isinstance(other, Overlay):
            return other is self.whole
        return other.whole is self.whole and self.bytes.start < other.bytes.stop and other.bytes.start < self.bytes.stop

    def refresh(self) -> None:
        if self in self.whole.overlays_in_use:
            return
        super().refresh()
        stored, shape = self.whole.cells[self.bytes], self.cells.shape
        self.cells.data[...] = self.format.decode(stored.data.tobytes()).reshape(shape)
        self.cells.mask[...] = stored.mask.reshape(*shape, self.width).any(-1)
        self.whole.overlays_in_use.append(self)

    def write_back(self) -> None:
        stored = self.whole.cells[self.bytes]
        stored.data[...] = np.frombuffer(self.format.encode(self.cells.data.ravel()), stored.data.dtype)
        stored.mask[...] = np.repeat(self.cells.mask.ravel(), self.width)
