"""IREE's additions to the tensor dialect: bitcasts, compute barriers, and a dispatch's loads and stores."""

from __future__ import annotations

import math

from pyopt.families.sized import OUTPUT, SOURCE, TARGET, Sized, SizedResults
from pyopt.families.slicing import SlicingOp, rank_reduction, without_axes
from pyopt.interfaces.handles import forwarded, is_input
from pyopt.interfaces.sizes import result_sizes
from pyopt.ir import field
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX, instance
from pyopt.ir.core import Effects, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.interned import Speller
from pyopt.ir.mixed import Mixed
from pyopt.ir.parametrized import DialectType
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import INDEX, ComplexType, FloatType, IndexType, IntegerType, Type, bit_width
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("flow.lark")
_NUMBERS = (IntegerType, IndexType, FloatType, ComplexType)


class DispatchTensor(DialectType, name="iree_tensor_ext.dispatch.tensor"):
    """An operand or result of a dispatch, as its body sees it."""

    syntax = GRAMMAR.rule("dispatch_tensor_parameters")
    access: str
    tensor: Type

    @property
    def shape(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.tensor.shape

    def verify(self) -> None:
        if self.access not in ("readonly", "readwrite", "writeonly"):
            raise ValueError("expected the access to be one of: readonly, readwrite, writeonly")
        if not self.tensor.has_rank:
            raise ValueError("expected a ranked tensor or a scalar")

    def write(self, p: Speller) -> str:
        return f"<{self.access}:{p.type(self.tensor)}>"


A_DISPATCH_TENSOR = instance("dispatch.tensor", DispatchTensor)


class PassThrough(SizedResults):
    """Gives its operand unchanged."""

    traits = Trait.PURE | Trait.SPECULATABLE_IF_STATIC
    source, source_dims = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    output = field.result(type=field.same_as("source"))


class ComputeBarrier(PassThrough):
    """No op is moved or fused across it."""

    syntax = GRAMMAR.rule("compute_barrier_op")
    format = f"$source : {SOURCE} -> $type(output) $keyword_attributes"


class ComputeBarrierStart(ComputeBarrier, name="iree_tensor_ext.compute_barrier.start"): ...


class ComputeBarrierEnd(ComputeBarrier, name="iree_tensor_ext.compute_barrier.end"): ...


class Conversion(SizedResults):
    """The same bits under another type."""

    traits = Trait.PURE
    syntax = GRAMMAR.rule("convert_op")
    format = f"$source : {SOURCE} -> {OUTPUT} $keyword_attributes"
    source, source_dims = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    output_dims, output = field.operands(AN_INDEX), field.result(A_RANKED_TENSOR)

    def is_speculatable(self) -> bool:
        """IREE's verifier lets sizes that disagree pass, so this one does too."""
        source, output = self.source.type, self.output.type
        return source.is_static and output.is_static and self.extent(source) == self.extent(output)

    def extent(self, type: Type) -> int:
        return math.prod(type.shape)


class Bitcasting(Conversion):
    def verify_types(self) -> None:
        if not all(isinstance(value.type.element, _NUMBERS) for value in (self.source, self.output)):
            raise self.error("expected tensors of numbers")
        super().verify_types()

    def extent(self, type: Type) -> int:
        return math.prod(type.shape) * bit_width(type.element)


class Bitcast(Bitcasting, name="iree_tensor_ext.bitcast"): ...


_WINDOW = "offsets = $offsets, sizes = $sizes, strides = $strides $attributes"


class Access(Sized, SlicingOp):
    """Reads or writes a window of a dispatch's tensor. An empty window is the whole."""

    def verify_access(self, bound: Value, part: Value, forbidden: str) -> None:
        assert isinstance(bound.type, DispatchTensor)
        if bound.type.access == forbidden:
            raise self.error(f"cannot access a {forbidden} tensor this way")
        is_whole = not (self.static_offsets or self.static_sizes or self.static_strides)
        self.verify_window(0 if is_whole else bound.type.rank)
        if part.type.element is not bound.type.tensor.element or part.type.rank > bound.type.rank:
            raise self.error(f"'{part.type}' does not fit '{bound.type}'")


class Load(Access, name="iree_tensor_ext.dispatch.tensor.load"):
    syntax = GRAMMAR.rule("dispatch_load_op")
    format = f"$source, {_WINDOW} : {SOURCE} -> $type(output)"
    source, source_dims = field.operand(A_DISPATCH_TENSOR), field.operands(AN_INDEX)
    offsets = field.operands(AN_INDEX, static="static_offsets")
    sizes = field.operands(AN_INDEX, static="static_sizes")
    strides = field.operands(AN_INDEX, static="static_strides")
    output = field.result(A_RANKED_TENSOR)

    def verify_types(self) -> None:
        super().verify_types()
        self.verify_access(self.source, self.output, forbidden="")

    def effects(self) -> Effects:
        assert isinstance(self.source.type, DispatchTensor)
        return () if self.source.type.access == "readonly" else [(Effect.READ, self.source)]


class Store(Access, name="iree_tensor_ext.dispatch.tensor.store"):
    syntax = GRAMMAR.rule("dispatch_store_op")
    format = f"$value, $target, {_WINDOW} : $type(value) -> {TARGET}"
    value, target = field.operand(A_RANKED_TENSOR), field.operand(A_DISPATCH_TENSOR)
    target_dims = field.operands(AN_INDEX)
    offsets = field.operands(AN_INDEX, static="static_offsets")
    sizes = field.operands(AN_INDEX, static="static_sizes")
    strides = field.operands(AN_INDEX, static="static_strides")

    def verify_types(self) -> None:
        super().verify_types()
        self.verify_access(self.target, self.value, forbidden="readonly")

    def effects(self) -> Effects:
        return [(Effect.WRITE, self.target)]


class WorkloadOrdinal(CustomOp, name="iree_tensor_ext.dispatch.workload.ordinal"):
    """Marks a value as one entry of the workload."""

    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("ordinal_op")
    format = "$attributes $source, $ordinal : $type(source)"
    source, output, ordinal = field.operand(AN_INDEX), field.result(AN_INDEX), field.integer(type=INDEX)


class WorkgroupCount(CustomOp):
    """Stands for the number of workgroups, which code generation will choose."""

    traits = Trait.PURE
    x, y, z = field.result(AN_INDEX), field.result(AN_INDEX), field.result(AN_INDEX)


class CountFromSlice(WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_from_slice"):
    syntax = GRAMMAR.rule("count_from_slice_op")
    format = "{$attributes}($workload)"
    workload = field.operands(AN_INDEX)

    def result_names(self) -> tuple[str, ...]:
        return "x", "y", "z"


class SplitCount(WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier"):
    syntax = GRAMMAR.rule("split_count_op")
    format = "$attributes workgroups($count_x, $count_y, $count_z) workload($workload)"
    count_x, count_y, count_z = field.operand(AN_INDEX), field.operand(AN_INDEX), field.operand(AN_INDEX)
    workload = field.operands(AN_INDEX)

    def result_names(self) -> tuple[str, ...]:
        return "result_x", "result_y", "result_z"


@result_sizes.of(Load)
def _loaded_sizes(op: Load) -> list[Mixed] | None:
    if not op.static_sizes:
        return op.sizes_of(op.source)
    dropped = rank_reduction(op.static_sizes, op.output.type.shape)
    return None if dropped is None else without_axes(op.mixed_sizes, dropped)


is_input.always(True, Load)
forwarded.of(PassThrough, WorkloadOrdinal)(lambda op: [(op.output, op.source)])

DIALECT = Dialect(types=[DispatchTensor], execution="pyopt.interpreter.rules.iree_tensor_ext", is_partial=True)
