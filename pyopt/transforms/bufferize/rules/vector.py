"""Transfers, gathers and scatters work on buffers as they do on tensors."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import vector
from pyopt.dialects.bufferization import AllocTensor
from pyopt.ir.core import Region, Value
from pyopt.ir.mixed import constant_int
from pyopt.transforms.bufferize.buffer_types import is_tensor
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.interface import Alias, AnOp, Bufferizable, bufferizes


@bufferizes(vector.TransferRead, vector.Gather)
class Access(Bufferizable[AnOp]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        """As upstream, the op on buffers has no discardable attributes."""
        for name in self.op.discardable_attributes:
            self.op.set_attribute(name, None)
        rewriter.rebuild(self.op)


@bufferizes(vector.TransferWrite)
class TransferWrite(Access[vector.TransferWrite]):
    def reads(self, index: int) -> bool:
        """Whether some element may be left as it was."""
        op, type = self.op, self.op.base.type
        if not type.is_static or op.mask or op.masking_op or any(constant_int(start) != 0 for start in op.indices):
            return True
        lanes = dict(zip(op.permutation_map.result_dims, op.vector.type.shape, strict=False))
        return any(size > lanes.get(axis, 1) for axis, size in enumerate(type.shape))


@bufferizes(vector.Scatter)
class Scatter(Access[vector.Scatter]):
    def writes(self, index: int) -> bool:
        return True

    def aliases(self, index: int) -> Sequence[Alias]:
        return [Alias((self.op, index), result) for result in self.op.results]


@bufferizes(vector.Mask)
class Mask(Bufferizable[vector.Mask]):
    def repeats(self, region: Region) -> bool:
        return False

    def sources(self, value: Value) -> Sequence[Alias]:
        return [Alias((self.op.body.terminator, value.index), value)]

    def insert_copies(self, rewriter: Bufferizer) -> None:
        if any(isinstance(op, AllocTensor) for op in self.op.body.ops):
            raise self.op.error("body must bufferize in-place")

    def rewrite(self, rewriter: Bufferizer) -> None:
        """Only what the masked op still gives stays a result."""
        op, end = self.op, self.op.body.terminator
        yielded = list(end.operands)
        kept = [value for value in yielded if value.block is op.body]
        rewriter.set_operands(end, kept)
        new = vector.Mask(op.operands, [value.type for value in kept], None, [op.regions[0].take()], (), op.segments)
        results = dict(zip(kept, rewriter.insert(new).results, strict=True))
        rewriter.replace_with_buffers(op, [results.get(value, value) for value in yielded])


@bufferizes(vector.Yield)
class Yield(Bufferizable[vector.Yield]):
    def aliases(self, index: int) -> Sequence[Alias]:
        assert self.op.parent is not None
        return [Alias((self.op, index), self.op.parent.results[index])]

    def must_be_in_place(self, index: int) -> bool:
        return True

    def rewrite(self, rewriter: Bufferizer) -> None:
        """A mask holds one op, so the conversion of that one's result goes at once."""
        op, mask = self.op, self.op.parent
        if not isinstance(mask, vector.Mask):
            raise op.plain_error("unsupported vector::YieldOp parent")
        rewriter.set_operands(op, [rewriter.buffer(value) for value in op.operands])
        for inner in mask.body.ops:
            if any(map(is_tensor, inner.results)) and not inner.use_count:
                rewriter.erase(inner)
