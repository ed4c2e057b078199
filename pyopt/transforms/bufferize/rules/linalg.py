"""A structured op on buffers writes into its inits and has no results."""

from __future__ import annotations

from pyopt.analysis.coverage import reaches_every_element
from pyopt.dialects import linalg
from pyopt.transforms.bufferize.interface import Bufferizable, Insertion, bufferizes


@bufferizes(linalg.Structured)
class Structured(Bufferizable[linalg.Structured]):
    def reads(self, index: int) -> bool:
        """An init that the body ignores still shows in the elements that no iteration writes."""
        op = self.op
        return op.reads(index) or (index >= op.input_count and not reaches_every_element(op, index))

    def is_elementwise(self, read: int, written: int) -> bool:
        maps = self.op.maps
        return self.op.is_all_parallel and maps[read].is_identity and maps[written].is_identity


@bufferizes(linalg.Copy)
class Copy(Structured, Insertion[linalg.Structured]):
    """It inserts its input into the whole of its init."""


@bufferizes(linalg.Softmax)
class Softmax(Bufferizable[linalg.Softmax]):
    def reads(self, index: int) -> bool:
        return index == 0
