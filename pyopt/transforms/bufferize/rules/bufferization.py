"""The ops that allocate tensors and join them to buffers."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import bufferization, memref
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Value
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.buffer_types import contiguous, is_tensor, tensor_type
from pyopt.transforms.bufferize.bufferizer import Bufferizer, plain_space
from pyopt.transforms.bufferize.interface import Alias, Bufferizable, Insertion, bufferizes
from pyopt.transforms.bufferize.rewriting import skip_round_trip


@bufferizes(bufferization.AllocTensor)
class AllocTensor(Bufferizable[bufferization.AllocTensor]):
    def defines(self, result: Value) -> bool:
        return self.op.copy is not None

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        op = self.op
        if op.memory_space:
            return contiguous(value.type, plain_space(op.memory_space))
        return contiguous(value.type, rewriter.space(op.copy) if op.copy else rewriter.default_space(value))

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        if not op.result.uses:
            return rewriter.erase(op)
        source = op.copy and rewriter.buffer(op.copy)
        type = rewriter.buffer_type(op.result)
        buffer = rewriter.allocate(type, rewriter.dynamic_sizes(source, type) if source else op.dynamic_sizes)
        if source:
            rewriter.copy(source, buffer)
        return rewriter.replace_with_buffers(op, [buffer])


@bufferizes(bufferization.DeallocTensor)
class DeallocTensor(Bufferizable[bufferization.DeallocTensor]):
    def reads(self, index: int) -> bool:
        return False

    def rewrite(self, rewriter: Bufferizer) -> None:
        rewriter.replace(self.op, memref.Dealloc([rewriter.buffer(self.op.freed)]))


@bufferizes(bufferization.ToTensor)
class ToTensor(Bufferizable[bufferization.ToTensor]):
    def is_writable(self, value: Value) -> bool:
        return bool(self.op.writable)

    def check_input(self) -> None:
        if not self.op.restrict and self.op.result.uses:
            raise self.op.error("to_tensor ops without `restrict` are not supported by One-Shot Analysis")

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return self.op.source.type

    def rewrite(self, rewriter: Bufferizer) -> None:
        """It goes when its last user does."""


@bufferizes(bufferization.ToBuffer)
class ToBuffer(Bufferizable[bufferization.ToBuffer]):
    def writes(self, index: int) -> bool:
        return not self.op.read_only

    def insert_copies(self, rewriter: Bufferizer) -> None:
        if self.flow.is_analyzed:
            super().insert_copies(rewriter)

    def rewrite(self, rewriter: Bufferizer) -> None:
        skip_round_trip(self.op, rewriter)


@bufferizes(bufferization.Materialize)
class Materialize(Insertion[bufferization.Materialize]):
    def reads(self, index: int) -> bool:
        return index == self.SOURCE

    def aliases(self, index: int) -> Sequence[Alias]:
        return super().aliases(index) if self.op.results else ()

    def must_be_in_place(self, index: int) -> bool:
        return True

    def is_elementwise(self, read: int, written: int) -> bool:
        return True

    def extract_part(self, rewriter: Rewriter) -> Value | None:
        op = self.op
        if is_tensor(op.dest):
            return op.dest
        if not op.restrict:
            return None
        # Only one tensor may claim the buffer.
        rewriter.set_attribute(op, "restrict", None)
        claim = {"restrict": UNIT, "writable": UNIT}
        return rewriter.add(bufferization.ToTensor([op.dest], [tensor_type(op.dest.type)], claim))

    def rewrite(self, rewriter: Bufferizer) -> None:
        target = rewriter.buffer(self.op.dest)
        rewriter.copy(rewriter.buffer(self.op.source), target)
        rewriter.replace_with_buffers(self.op, [target] * len(self.op.results))
