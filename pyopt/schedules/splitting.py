"""The transform ops that split an op or its reduction, and those that choose where."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg import Structured
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attributes, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, I64, Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR as CORE
from pyopt.schedules.base import EachOp, TransformOp
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.state import State
from pyopt.schedules.tile_sizes import GRAMMAR, all_sizes, gives_index
from pyopt.schedules.tiling import refusals_silenced
from pyopt.schedules.types import AN_OP_HANDLE, OP_HANDLE_OR_PARAM, Entity, IntegerParam, ParamType, Results
from pyopt.support.diagnostics import emit
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling import split
from pyopt.transforms.tiling.reductions import tile_reduction
from pyopt.transforms.tiling.split_reduction import split_reduction, split_reduction_by_scaling
from pyopt.transforms.tiling.tile import Tiling


class Split(TransformOp, name="transform.structured.split"):
    consumes = ("target",)
    syntax = GRAMMAR.rule("split_op")
    target, dynamic_chunk_sizes = field.operand(AN_OP_HANDLE), field.optional_operand(OP_HANDLE_OR_PARAM)
    split_list = field.result(AN_OP_HANDLE)
    dimension, static_chunk_sizes, multiway = field.integer(), field.integer(), field.flag()

    @classmethod
    def read(cls, p: Parser, target: Token, point: Token | int, attributes: Attributes | None, types: list[Type]) -> Op:
        names, static = ([target], point) if isinstance(point, int) else ([target, point], DYNAMIC)
        return p.create(
            cls, p.resolve_each(names, types), types[:1], merged(attributes, static_chunk_sizes=IntegerAttr(static))
        )

    def write(self, p: Printer) -> str:
        point = p.value(self.dynamic_chunk_sizes) if self.dynamic_chunk_sizes else self.static_chunk_sizes.value
        attributes = p.attributes(self, "static_chunk_sizes")
        return f" {p.value(self.target)} after {point} {attributes} : {p.types_of(self.operands)}"

    def verify(self) -> None:
        if (self.static_chunk_sizes.value != DYNAMIC) == (self.dynamic_chunk_sizes is not None):
            raise self.error("expects either a dynamic or a static split point to be provided")

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets = state.ops(self.target)
        if self.multiway and len(targets) != 1:
            raise self.silenceable(f"requires exactly one target when multiway split is enabled (got {len(targets)})")
        points = self._points(len(targets), state)
        if self.multiway:
            parts: list[Op] = [targets[0]]
            for point in points:
                first, second = self._split(parts.pop(), point, rewriter)
                parts += [part for part in (first, second) if part]
                if second is None:
                    break
            return [parts]
        pairs = [self._split(target, point, rewriter) for target, point in zip(targets, points, strict=True)]
        seconds, unsplit = [op for _, op in pairs if op], [op for op, second in pairs if op and not second]
        if seconds and unsplit:
            failure = self.silenceable("splitting does not produce the second part for a subset of targets")
            failure.note("expected splitting to produce the second part of all or none of the targets", self.place())
            raise failure.note("first target with no second part", unsplit[0].place())
        return [[first for first, _ in pairs if first] + seconds]

    def _points(self, count: int, state: State) -> Sequence[Mixed]:
        handle = self.dynamic_chunk_sizes
        if handle is None:
            return [self.static_chunk_sizes.value] * count
        for op in () if isinstance(handle.type, ParamType) else state.ops(handle):
            if not gives_index(op):
                failure = self.silenceable(
                    "expected dynamic split point handle to point to a single-result index-typed op"
                )
                raise failure.note("dynamic split point", op.place())
        points = all_sizes(self, handle, state)
        if not self.multiway and len(points) != count:
            raise self.plain_error(
                f"expected the dynamic split point handle to point to as many operations ({len(points)}) "
                f"as the target handle ({count})"
            )
        return points

    def _split(self, op: Op, point: Mixed, rewriter: Rewriter) -> tuple[Op | None, Op | None]:
        with refusals_silenced(self):
            return split.split(op, _loop_of(self, op, self.dimension.value), point, rewriter)


def _loop_of(step: TransformOp, op: Op, loop: int) -> int:
    if not isinstance(op, Structured):
        raise step.silenceable("only applies to structured ops").note("target op", op.place())
    if not 0 <= loop < op.loop_count:
        raise step.silenceable(f"dimension {loop} does not exist in target op").note("target op", op.place())
    return loop


class SizesOp(TransformOp):
    """Gives sizes as parameters, or as handles to ops that compute them. It is written with one type for them all."""

    syntax = CORE.rule("target_op")
    target = field.operand(AN_OP_HANDLE)
    dimension = field.integer()
    target_size = field.integer(where=lambda size: size > 0, description="positive 64-bit signless integer attribute")

    @classmethod
    def read(cls, p: Parser, target: Token, attributes: Attributes | None, type: Type) -> Op:
        signature = p.function_type(type)
        if len(signature.inputs) != 1 or len(signature.results) != 1:
            raise p.op_error("expects a trailing functional type with one argument and one result")
        types = [*signature.results] * len(cls.result_groups)
        return p.create(cls, [p.resolve(target, signature.inputs[0])], types, attributes)

    def write(self, p: Printer) -> str:
        signature = p.functional_type(self.operand_types, self.result_types[:1])
        return f" {p.value(self.target)}{p.attributes(self)} : {signature}"

    def verify(self) -> None:
        if len(set(self.result_types)) > 1:
            raise self.error("expects all results type to be the same")

    @property
    def gives_params(self) -> bool:
        return isinstance(self.result.type, ParamType)

    def static_extent(self, op: Structured) -> int:
        if any(DYNAMIC in type.shape for type in op.operand_types):
            failure = self.silenceable("cannot compute parametric tile sizes for dynamically shaped payload op")
            raise failure.note("payload op", op.place())
        return op.static_loop_sizes[self.dimension.value]

    def entity(self, size: Mixed) -> Entity:
        if isinstance(size, int):
            type = self.result.type
            return IntegerAttr(size, type.integer_type if isinstance(type, IntegerParam) else I64)
        assert size.producer is not None
        return size.producer


class MultitileSizes(SizesOp, EachOp, name="transform.structured.multitile_sizes"):
    consumes = ()
    applies_to = Structured
    low_size, high_size, split_point = (field.result(OP_HANDLE_OR_PARAM) for _ in range(3))
    divisor = field.integer(default=1)

    def apply_to(self, op: Structured, rewriter: Rewriter, state: State) -> Sequence[Entity]:
        loop, target, divisor = _loop_of(self, op, self.dimension.value), self.target_size.value, self.divisor.value
        if self.gives_params or divisor <= 0 or op.static_loop_sizes[loop] == 0:
            sizes = split.two_static_sizes(self.static_extent(op), target, divisor)
        else:
            sizes = split.two_sizes(op, loop, target, divisor, rewriter)
        if sizes is None:
            raise self.silenceable("failed to compute multi-size tiling sizes")
        return [*map(self.entity, sizes)]


class ContinuousTileSizes(SizesOp, name="transform.structured.continuous_tile_sizes"):
    tile_sizes, chunk_sizes = field.result(OP_HANDLE_OR_PARAM), field.result(OP_HANDLE_OR_PARAM)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets = state.ops(self.target)
        if len(targets) != 1:
            raise self.silenceable(f"requires exactly one target (got {len(targets)})")
        (op,) = targets
        if not isinstance(op, Structured):
            raise self.plain_error("expected Linalg Op")
        loop, target = _loop_of(self, op, self.dimension.value), self.target_size.value
        rewriter.before(op)
        rewriter.location = op.location
        lists: Sequence[Sequence[Mixed]]
        if self.gives_params:
            lists = split.falling_static_sizes(self.static_extent(op), target)
        else:
            lists = split.falling_sizes(op, loop, target, rewriter)
        return [[*map(self.entity, sizes)] for sizes in lists]


class SplitReduction(EachOp, name="transform.structured.split_reduction"):
    applies_to = Structured
    target = field.operand(AN_OP_HANDLE)
    init_or_alloc_op, fill_op, split_linalg_op, combining_linalg_op = (field.result(AN_OP_HANDLE) for _ in range(4))
    split_factor, insert_split_dimension = field.integer(default=0), field.integer(default=0)
    inner_parallel, use_scaling_algorithm, use_alloc = field.flag(), field.flag(), field.flag()

    def apply_to(self, op: Structured, rewriter: Rewriter, state: State) -> Sequence[Op]:
        factor, axis = self.split_factor.value, self.insert_split_dimension.value
        with refusals_silenced(self):
            if not self.use_scaling_algorithm:
                return split_reduction(op, factor, axis, rewriter, inner=self.inner_parallel, allocates=self.use_alloc)
            if self.inner_parallel:
                raise self.silenceable("the scaling algorithm has no inner_parallel form")
            return split_reduction_by_scaling(op, factor, axis, rewriter, allocates=self.use_alloc)


def _numbers_field() -> ArrayAttr:
    return field.attribute(
        ArrayAttr,
        default=ArrayAttr(()),
        where=lambda array: all(isinstance(item, IntegerAttr) and item.type is I64 for item in array.items),
        description="64-bit integer array attribute",
    )


def _numbers(array: ArrayAttr) -> list[int]:
    return [item.value for item in array.items if isinstance(item, IntegerAttr)]


class TileReduction(EachOp):
    target = field.operand(AN_OP_HANDLE)
    reduction_dims = _numbers_field()
    failure: str

    @property
    def tiling(self) -> Tiling:
        raise NotImplementedError

    def apply_to(self, op: Op, rewriter: Rewriter, state: State) -> Sequence[Op]:
        if not isinstance(op, Structured):
            raise Silenceable("Operation should implement PartialReductionOpInterface", op.place())
        try:
            tiled = tile_reduction(op, self.tiling, rewriter, _numbers(self.reduction_dims))
        except RefusalError as refused:
            emit("error", op.error(refused.message))
            raise self.silenceable(self.failure) from None
        return [*tiled.fills, tiled.tile, *tiled.merges, tiled.loops[0]]


class TileReductionUsingFor(TileReduction, name="transform.structured.tile_reduction_using_for"):
    syntax = GRAMMAR.rule("reduction_using_for_op")
    format = "$target{ reduction_dims = $reduction_dims} by tile_sizes = $tile_sizes $attributes : $signature"
    fill_op = field.results(AN_OP_HANDLE)
    split_op, combining_op, for_op = (field.result(AN_OP_HANDLE) for _ in range(3))
    tile_sizes = _numbers_field()
    failure = "failed to tile using partial reduction"

    @property
    def tiling(self) -> Tiling:
        return Tiling(_numbers(self.tile_sizes))


class TileReductionUsingForall(TileReduction, name="transform.structured.tile_reduction_using_forall"):
    syntax = GRAMMAR.rule("reduction_using_forall_op")
    format = (
        "$target{ reduction_dims = $reduction_dims} by{ num_threads = $num_threads}{ tile_sizes = $tile_sizes}"
        "{ mapping = $mapping} $attributes : $signature"
    )
    fill_op = field.results(AN_OP_HANDLE)
    split_op, combining_op, forall_op = (field.result(AN_OP_HANDLE) for _ in range(3))
    num_threads, tile_sizes = field.integers(required=False), field.integers(required=False)
    mapping = field.optional_attribute(ArrayAttr, description="Device Mapping array attribute")
    failure = "could not tile reduction"

    @property
    def tiling(self) -> Tiling:
        return Tiling(self.tile_sizes, self.num_threads, in_parallel=True, mapping=self.mapping)
