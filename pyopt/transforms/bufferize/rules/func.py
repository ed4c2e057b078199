"""Functions take and return buffers, and a call does to its operands what its callee does."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import func
from pyopt.dialects.memref.layout import space_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import IntegerAttr, StridedLayout, TypeAttr
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, FunctionType, TensorType, Type
from pyopt.transforms.bufferize import functions
from pyopt.transforms.bufferize.buffer_types import any_strides, contiguous, is_tensor, with_layout
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.flow import Summary
from pyopt.transforms.bufferize.interface import Alias, Bufferizable, bufferizes
from pyopt.transforms.bufferize.rules.cf import HoldsBranches


def _boundary_type(type: Type, rewriter: Bufferizer) -> Type:
    if not isinstance(type, TensorType):
        return type
    is_plain = rewriter.options.function_boundary_type_conversion == "identity-layout-map"
    return (contiguous if is_plain else any_strides)(type, rewriter.space_for(type))


def _argument_type(function: func.Func, index: int, rewriter: Bufferizer) -> Type:
    type, layout = function.signature.inputs[index], functions.argument_attribute(function, index, functions.LAYOUT)
    if layout and isinstance(type, TensorType):
        if not type.has_rank or not isinstance(layout, (AffineMap, StridedLayout)):
            raise function.error(f"needs a ranked tensor and a memref layout for '{functions.LAYOUT}'")
        is_plain = isinstance(layout, AffineMap) and layout.is_identity
        return with_layout(type, None if is_plain else layout, rewriter.space_for(type))
    return _boundary_type(type, rewriter)


@bufferizes(func.Func)
class Func(HoldsBranches[func.Func]):
    is_boundary = True

    def has_tensors(self) -> bool:
        return functions.has_tensor_signature(self.op) or super().has_tensors()

    def is_writable(self, value: Value) -> bool:
        if value.block is not self.op.body:
            return True
        stated = functions.argument_attribute(self.op, value.index, functions.WRITABLE)
        return not isinstance(stated, IntegerAttr) or bool(stated.value)

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        if value.block is self.op.body:
            return _argument_type(self.op, value.index, rewriter)
        return super().buffer_type(value, rewriter)

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        inputs = [_argument_type(op, index, rewriter) for index in range(len(op.signature.inputs))]
        results = [_boundary_type(type, rewriter) for type in op.signature.results]
        for block in op.regions[0].blocks:
            rewriter.bufferize_block(block)
        for end in functions.returns_of(op):
            rewriter.before(end)
            rewriter.location = end.location
            pairs = zip(end.operands, results, strict=True)
            rewriter.set_operands(end, [rewriter.to_buffer(v, type) if is_tensor(v) else v for v, type in pairs])
        rewriter.set_attribute(op, "function_type", TypeAttr(FunctionType(inputs, results)))


@bufferizes(func.Return)
class Return(Bufferizable[func.Return]):
    is_boundary = True

    def rewrite(self, rewriter: Bufferizer) -> None:
        """Its function rewrites it."""


@bufferizes(func.Call)
class Call(Bufferizable[func.Call]):
    """Of a callee that has not been analysed, such as a recursive one, the worst is assumed."""

    is_boundary = True
    keeps_space = False
    computes_in_operands = True

    @property
    def callee(self) -> func.Func:
        callee = self.flow.symbols.lookup(self.op, self.op.callee)
        assert isinstance(callee, func.Func)
        return callee

    @property
    def summary(self) -> Summary | None:
        return self.flow.summaries.get(self.callee)

    def reads(self, index: int) -> bool:
        return self.summary is None or index in self.summary.read

    def writes(self, index: int) -> bool:
        return self.summary is None or index in self.summary.written

    def aliases(self, index: int) -> Sequence[Alias]:
        op, summary = self.op, self.summary
        if summary is None:
            return [Alias((op, index), result, False, False) for result in op.results if is_tensor(result)]
        results = summary.aliased_results[index]
        is_same = len(results) == 1 and summary.returned_argument.get(results[0]) == index
        return [Alias((op, index), op.results[result], is_same, is_same) for result in results]

    def is_writable(self, value: Value) -> bool:
        return self.summary is None or value.index not in self.summary.read_only_results

    def shared_results(self) -> list[list[Value]]:
        results, summary = self.op.results, self.summary
        if summary is None:
            return [list(filter(is_tensor, results))]
        return [[results[index] for index in group] for group in summary.shared_results]

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return _boundary_type(self.callee.signature.results[value.index], rewriter)

    def rewrite(self, rewriter: Bufferizer) -> None:
        op, callee = self.op, self.callee
        types = [rewriter.buffer_type(result) for result in op.results]
        operands = [
            rewriter.convert(rewriter.buffer(value), _argument_type(callee, index, rewriter), op)
            for index, value in enumerate(op.operands)
        ]
        results = rewriter.insert(func.Call(operands, types, op.attributes)).results
        rewriter.replace_with_buffers(
            op, [_with_sizes(*pair, rewriter) for pair in zip(results, op.results, strict=True)]
        )


def _with_sizes(buffer: Value, tensor: Value, rewriter: Bufferizer) -> Value:
    """An inferred result type may lack static sizes that the caller counts on."""
    have, wanted = buffer.type, tensor.type
    if not is_tensor(tensor) or not wanted.has_rank:
        return buffer
    if not have.has_rank:
        return rewriter.cast(buffer, any_strides(wanted, space_of(have)))
    is_known = all(size in (known, DYNAMIC) for known, size in zip(have.shape, wanted.shape, strict=True))
    return buffer if is_known else rewriter.cast(buffer, have.with_shape(wanted.shape))
