"""Constants become globals, and a selection of tensors selects between buffers."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import arith, memref
from pyopt.dialects.builtin import Module
from pyopt.families.buffers import layout_of
from pyopt.ir.attributes import SymbolRef
from pyopt.ir.core import Value
from pyopt.ir.types import I1, Type
from pyopt.transforms.bufferize.buffer_types import contiguous, with_layout
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.interface import Alias, Bufferizable, BufferizableView, bufferizes


@bufferizes(arith.Constant)
class Constant(Bufferizable[arith.Constant]):
    def is_writable(self, value: Value) -> bool:
        return False

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        module = next((outer for outer in op.ancestors() if isinstance(outer, Module)), None)
        if module is None:
            raise op.error("is not inside a module, which would hold its buffer")
        type = contiguous(op.result.type, rewriter.default_space(op.result))
        holder = rewriter.globals[module].holding(rewriter, op.value, type, rewriter.options.buffer_alignment)
        load = memref.GetGlobal((), [type], {"name": SymbolRef(holder.sym_name.value)})
        rewriter.replace_with_buffers(op, [rewriter.add(load)])


@bufferizes(arith.IndexCast)
class IndexCast(BufferizableView[arith.IndexCast]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        source = rewriter.buffer(op.operands[0])
        type = with_layout(op.result.type, layout_of(source.type), rewriter.space(source))
        rewriter.replace_with_buffers(op, [rewriter.add(arith.IndexCast([source], [type]))])

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return rewriter.buffer_type(self.op.operands[0]).with_element(value.type.element)


@bufferizes(arith.Select)
class Select(Bufferizable[arith.Select]):
    def reads(self, index: int) -> bool:
        return False

    def aliases(self, index: int) -> Sequence[Alias]:
        return [Alias((self.op, index), self.op.result, is_certain=False)]

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return rewriter.common_type(value, self.op.operands[1:], "inconsistent memory space on true/false operands")

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        if op.condition.type is not I1:
            raise op.error("only i1 condition values are supported")
        buffers = [rewriter.buffer(value) for value in op.operands[1:]]
        if buffers[0].type is not buffers[1].type:
            type = rewriter.buffer_type(op.result)
            buffers = [rewriter.cast(buffer, type) for buffer in buffers]
        rewriter.replace_with_buffers(op, [rewriter.add(arith.Select.build(op.condition, *buffers))])
