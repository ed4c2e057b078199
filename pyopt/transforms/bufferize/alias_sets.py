"""Sets of tensors that share a buffer, with their reads and writes indexed by place.

A set has no conflict inside it, so a union need only pair the accesses of one set with those of the other. Each access
of the smaller set looks up the few of the larger that it could meet. That keeps the analysis near to linear, however
many ops share a buffer.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from pyopt.ir.core import Use, Value


class Read(NamedTuple):
    use: Use
    definitions: Sequence[Value]
    exposure: Sequence[range]
    """Only a write whose number is in one of these can spoil it."""
    is_own: bool = False
    """The op reads back what it has itself written to this operand."""


class Write(NamedTuple):
    use: Use
    number: int


_NUMBER = attrgetter("number")


def _cells(numbers: range) -> Iterator[tuple[int, int]]:
    """Split a range into aligned blocks, each given as (level, position): 2**level numbers from position << level."""
    low, high, level = numbers.start, numbers.stop, 0
    while low < high:
        if low & 1:
            yield level, low
        if high & 1:
            yield level, high - 1
        low, high, level = (low + 1) >> 1, high >> 1, level + 1


class AliasSet:
    __slots__ = ("_cells", "_indexed", "_levels", "members", "race", "read_only", "reads", "writes")

    def __init__(self, value: Value, is_writable: bool) -> None:
        self.members = deque([value])
        self.read_only = [] if is_writable else [value]
        self.reads: list[Read] = []
        self.writes: list[Write] = []
        """Those in place, in the order of their numbers."""
        self.race: Write | None = None
        """A write that several threads would make to one buffer."""
        self._cells: dict[tuple[int, int], list[Read]] = {}
        self._indexed = self._levels = 0

    @property
    def weight(self) -> int:
        return len(self.members) + len(self.reads) + len(self.writes)

    def add_write(self, write: Write) -> None:
        insort(self.writes, write, key=_NUMBER)

    def writes_near(self, read: Read) -> Iterator[Write]:
        writes = self.writes
        for numbers in read.exposure if writes else ():
            position = bisect_left(writes, numbers.start, key=_NUMBER)
            while position < len(writes) and writes[position].number < numbers.stop:
                yield writes[position]
                position += 1

    def reads_near(self, write: Write) -> Iterator[Read]:
        for read in self.reads[self._indexed :]:
            for numbers in read.exposure:
                self._levels = max(self._levels, len(numbers).bit_length())
                for cell in _cells(numbers):
                    self._cells.setdefault(cell, []).append(read)
        self._indexed = len(self.reads)
        for level in range(self._levels):
            yield from self._cells.get((level, write.number >> level), ())

    def meetings(self, other: AliasSet) -> Iterator[tuple[Read, Write]]:
        """The reads of either set, each with the writes of the other that might spoil it."""
        small, large = (self, other) if self.weight <= other.weight else (other, self)
        for read in small.reads:
            for write in large.writes_near(read):
                yield read, write
        for write in small.writes:
            for read in large.reads_near(write):
                yield read, write


class AliasSets(dict[Value, AliasSet]):
    def unite(self, first: Value, second: Value) -> None:
        """The members of the first set stay before those of the second."""
        head, tail = self[first], self[second]
        if head is tail:
            return
        small, large = (head, tail) if head.weight <= tail.weight else (tail, head)
        if small is head:
            large.members.extendleft(reversed(small.members))
        else:
            large.members.extend(small.members)
        large.read_only += small.read_only
        large.reads += small.reads
        large.race = large.race or small.race
        for write in small.writes:
            large.add_write(write)
        self.update(dict.fromkeys(small.members, large))
