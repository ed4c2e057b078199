"""Ops that bufferize a payload, or prepare it for that."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import linalg, memref, tensor
from pyopt.dialects.builtin import Module
from pyopt.dialects.func import Function
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, IntegerAttr, StringAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.inference import TypeRule
from pyopt.ir.types import I1, I32, ShapedType
from pyopt.rewrite.observers import Listener, listening
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import EachOp, TransformOp, pattern_set
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.state import State
from pyopt.schedules.types import A_VALUE_HANDLE, AN_OP_HANDLE, AnyOp, AnyValue, Results, op_handle_to
from pyopt.support.diagnostics import Error, emit
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.transforms.bufferize import empty_tensors
from pyopt.transforms.bufferize.one_shot import bufferize
from pyopt.transforms.bufferize.options import Layout, Options
from pyopt.transforms.bufferize.to_allocation import Placement, bufferize_to_allocation
from pyopt.transforms.deallocation.hoisting import hoist_allocations_from_loops
from pyopt.transforms.lowering.linalg_loops import spell_out_loops
from pyopt.transforms.tiling.structured import loop_sizes

GRAMMAR = Grammar("transform_buffers.lark")

_LAYOUTS: dict[str, Layout] = {
    "InferLayoutMap": "infer-layout-map",
    "IdentityLayoutMap": "identity-layout-map",
    "FullyDynamicLayoutMap": "fully-dynamic-layout-map",
}
_COPIES = ("memref.copy", "linalg.copy")
_ALLOCATIONS = ("memref.alloc", "memref.alloca")
_MATERIALIZE = StringAttr("bufferization.materialize_in_destination")


def _switch(*, default: bool = False) -> IntegerAttr:
    return field.integer(type=I1, default=default)


class OneShotBufferize(TransformOp, name="transform.bufferization.one_shot_bufferize"):
    syntax = GRAMMAR.rule("one_shot_op")
    format = "{ layout$layout(function_boundary_type_conversion)} $target $attributes : $signature"
    consumes = ("target",)
    reports_lost_handles = False
    target, transformed = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    function_boundary_type_conversion = field.optional(field.choice(list(_LAYOUTS), type=I32))
    allow_return_allocs_from_loops, allow_unknown_ops = _switch(), _switch()
    bufferize_function_boundaries, check_parallel_regions = _switch(), _switch(default=True)
    dump_alias_sets, print_conflicts, test_analysis_only = _switch(), _switch(), _switch()
    memcpy_op = field.attribute(StringAttr, default=StringAttr("memref.copy"))

    @classmethod
    def read_layout(cls, p: Parser, keyword: str | None) -> IntegerAttr | None:
        if keyword is None:
            return None
        if keyword not in _LAYOUTS:
            raise p.op_error(f"expected one of the layouts {', '.join(_LAYOUTS)}")
        return IntegerAttr(list(_LAYOUTS).index(keyword), I32)

    def write_layout(self, p: Printer) -> str:
        layout = self.function_boundary_type_conversion
        return f"{{{list(_LAYOUTS)[layout.value]}}}" if layout else ""

    def verify(self) -> None:
        if self.memcpy_op.value not in _COPIES:
            raise self.error("unsupported memcpy op")
        for name, switch in ("print_conflicts", self.print_conflicts), ("dump_alias_sets", self.dump_alias_sets):
            if switch.value and not self.test_analysis_only.value:
                raise self.error(f"'{name}' requires 'test_analysis_only'")

    @property
    def options(self) -> Options:
        layout = self.function_boundary_type_conversion
        return Options(
            allow_return_allocs_from_loops=bool(self.allow_return_allocs_from_loops.value),
            allow_unknown_ops=bool(self.allow_unknown_ops.value),
            bufferize_function_boundaries=bool(self.bufferize_function_boundaries.value),
            check_parallel_regions=bool(self.check_parallel_regions.value),
            dump_alias_sets=bool(self.dump_alias_sets.value),
            function_boundary_type_conversion=list(_LAYOUTS.values())[layout.value if layout else 0],
            print_conflicts=bool(self.print_conflicts.value),
            test_analysis_only=bool(self.test_analysis_only.value),
            copy_op=self.memcpy_op.value,
        )

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        options, targets = self.options, state.ops(self.target)
        for target in targets:
            if not isinstance(target, (Module, Function)):
                raise self.silenceable("expected module or function target")
            if options.bufferize_function_boundaries and not isinstance(target, Module):
                raise self.silenceable("expected module target")
            try:
                bufferize(target, options)
            except Error as error:
                emit("error", error)
                raise self.silenceable("bufferization failed") from None
        return [targets]


class _Elimination(EachOp):
    format = "$target $attributes : $type(target)"
    consumes = ()
    reports_lost_handles = False
    target = field.operand(AN_OP_HANDLE)
    failure: str

    def eliminate(self, root: Op, rewriter: Rewriter) -> None:
        raise NotImplementedError

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> None:
        try:
            self.eliminate(op, rewriter)
        except Error as error:
            emit("error", error)
            raise Silenceable(self.failure, op.place()) from None


class EliminateBeforeInsertions(_Elimination, name="transform.bufferization.eliminate_empty_tensors"):
    failure = "empty tensor elimination failed"

    def eliminate(self, root: Op, rewriter: Rewriter) -> None:
        empty_tensors.eliminate_before_insertions(root, rewriter)


class EliminateBeforeInputs(_Elimination, name="transform.structured.eliminate_empty_tensors"):
    failure = "failed to analyze op"

    def eliminate(self, root: Op, rewriter: Rewriter) -> None:
        empty_tensors.eliminate_before_inputs(root, rewriter)


class BufferLoopHoisting(EachOp, name="transform.bufferization.buffer_loop_hoisting"):
    format = "$target $attributes : $type(target)"
    consumes = ()
    reports_lost_handles = False
    target = field.operand(AN_OP_HANDLE)

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> None:
        hoist_allocations_from_loops(op, rewriter)


class EmptyToAllocTensor(EachOp, name="transform.bufferization.empty_tensor_to_alloc_tensor"):
    applies_to = tensor.Empty
    target = field.operand(op_handle_to("tensor.empty"))
    transformed = field.result(op_handle_to("bufferization.alloc_tensor"))

    def apply_to(self, op: tensor.Empty, rewriter: Rewriter, state: State) -> Sequence[Op]:
        allocation = empty_tensors.as_alloc_tensor(op)
        rewriter.replace(op, allocation)
        return [allocation]


class _NewOps(Listener):
    def __init__(self, old: Sequence[Op]) -> None:
        self.old = set(old)
        self.ops: dict[Op, None] = {}

    def inserted(self, op: Op) -> None:
        if op not in self.old:
            self.ops[op] = None

    def erased(self, op: Op) -> None:
        self.ops.pop(op, None)


class BufferizeToAllocation(TransformOp, name="transform.structured.bufferize_to_allocation"):
    format = "$target $attributes : $type(target)"
    target = field.operand(AN_OP_HANDLE)
    allocated_buffer = field.result(A_VALUE_HANDLE, type=TypeRule(lambda: AnyValue()))
    new_ops = field.result(AN_OP_HANDLE, type=TypeRule(lambda: AnyOp()))
    memory_space = field.optional_attribute(Attribute)
    memcpy_op = field.attribute(StringAttr, default=_MATERIALIZE)
    alloc_op = field.attribute(StringAttr, default=StringAttr(_ALLOCATIONS[0]))
    bufferize_destination_only, emit_dealloc = field.flag(), field.flag()

    def verify(self) -> None:
        if self.memcpy_op is not _MATERIALIZE and self.memcpy_op.value not in _COPIES:
            raise self.error("unsupported memcpy op")
        if self.alloc_op.value not in _ALLOCATIONS:
            raise self.error("unsupported alloc op")

    def consumed_operands(self) -> Sequence[Value]:
        return () if self.bufferize_destination_only else self.operands

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        placement = Placement(
            space=self.memory_space,
            on_stack=self.alloc_op.value != _ALLOCATIONS[0],
            frees=self.emit_dealloc,
            copy_op=None if self.memcpy_op is _MATERIALIZE else self.memcpy_op.value,
            destination_only=self.bufferize_destination_only,
        )
        targets, buffers = state.ops(self.target), []
        with listening(new := _NewOps([op for target in targets for op in target.walk()])):
            for target in targets:
                buffer = bufferize_to_allocation(target, placement)
                if buffer is None:
                    raise self.silenceable("failed to bufferize operation").note("target payload op", target.place())
                buffers.append(buffer)
        return [buffers, list(new.ops)]


class ConvertToLoops(TransformOp, name="transform.structured.convert_to_loops"):
    consumes = ("target",)
    target, loops = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        loops = []
        for op in state.ops(self.target):
            if not isinstance(op, linalg.Structured):
                raise self.silenceable("expected the payload to be a structured op").note("payload op", op.place())
            if not op.on_buffers:
                failure = self.plain_error("failed to apply: only an op on buffers is a nest of loops")
                raise failure.note("attempted to apply to this op", op.place())
            rewriter.before(op)
            rewriter.location = op.location
            loops += spell_out_loops(op, loop_sizes(rewriter, op, op.operands), rewriter)
        return [loops]


class CopyToMemref(EachOp, name="transform.structured.linalg_copy_to_memref"):
    target, transformed = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> Sequence[Op]:
        if fault := _why_no_memref_copy(op):
            raise self.silenceable(fault).note("target op", op.place())
        copy = memref.Copy(op.operands)
        rewriter.replace(op, copy)
        return [copy]


def _why_no_memref_copy(op: Op) -> str | None:
    if not isinstance(op, linalg.Copy):
        return "only linalg.copy target ops are supported"
    source, target = op.operand_types
    if op.results:
        return "cannot transform a linalg.copy on tensors into a memref.copy"
    if not isinstance(source, ShapedType):
        return "cannot transform a linalg.copy which input has no shape"
    if source.element is not target.element:
        return "cannot transform a linalg.copy with different source and destination element types"
    return None


pattern_set("memref.expand_strided_metadata", "pyopt.transforms.lowering.metadata:PATTERNS")
pattern_set("memref.fold_memref_alias_ops", "pyopt.transforms.lowering.aliases:PATTERNS")
