"""A stretch of text that is not copied out of the text around it. A model's weights are most of its file."""

from __future__ import annotations

from collections.abc import Iterator

_CHUNK = 1 << 16
_SAMPLES = 1024
_LONGEST_SMALL_TEXT = 64


class Excerpt:
    """Equal to any other with the same characters. Slicing gives a `str`."""

    __slots__ = ("_start", "_stop", "_text")

    def __init__(self, text: str, start: int = 0, stop: int | None = None) -> None:
        self._text, self._start, self._stop = text, start, len(text) if stop is None else stop

    @property
    def is_bulky(self) -> bool:
        """However short it is, it keeps all the text around it alive."""
        return len(self._text) > _LONGEST_SMALL_TEXT

    def __len__(self) -> int:
        return self._stop - self._start

    def __getitem__(self, part: slice) -> str:
        start, stop, step = part.indices(self._stop - self._start)
        return self._text[self._start + start : self._start + stop : step]

    def __str__(self) -> str:
        return self._text[self._start : self._stop]

    def __hash__(self) -> int:
        # An odd step meets every digit of an element in turn.
        return hash(self._text[self._start : self._stop : (self._stop - self._start) // _SAMPLES | 1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Excerpt) and str(self) == str(other)

    def chunks(self) -> Iterator[str]:
        return (self[start : start + _CHUNK] for start in range(0, len(self), _CHUNK))

    def repeats(self, unit: str) -> bool:
        """Whether it is nothing but copies of `unit`."""
        span = self._start, self._stop
        return self._text.endswith(unit, *span) and self._text.count(unit, *span) * len(unit) == len(self)


class HexDigits(Excerpt):
    """The digits of some bytes, spelled only when they are read: the bytes take half the memory."""

    __slots__ = ("_data",)

    def __init__(self, data: bytes) -> None:
        super().__init__("", 0, 2 * len(data))
        self._data = data

    @property
    def is_bulky(self) -> bool:
        return len(self) > _LONGEST_SMALL_TEXT

    def __getitem__(self, part: slice) -> str:
        start, stop, step = part.indices(len(self))
        return self._data[start // 2 : (stop + 1) // 2].hex().upper()[start % 2 : stop - start // 2 * 2 : step]

    def __str__(self) -> str:
        return self[:]

    def __hash__(self) -> int:
        """That of an `Excerpt` with these digits. A long one is sampled without being spelled."""
        if len(self) <= _CHUNK:
            return hash(Excerpt(str(self)))
        return hash("".join([self[at : at + 1] for at in range(0, len(self), len(self) // _SAMPLES | 1)]))

    def repeats(self, unit: str) -> bool:
        """The unit must be whole bytes."""
        element = bytes.fromhex(unit)
        return self._data.endswith(element) and self._data.count(element) * len(element) == len(self._data)
