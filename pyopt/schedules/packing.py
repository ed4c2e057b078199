"""The transform ops that pack operands, and those that lower packs again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pyopt.dialects.linalg import Structured
from pyopt.dialects.linalg.packing import Pack, UnPack
from pyopt.ir import field
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.types import I1, INDEX
from pyopt.rewrite.observers import decline
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import EachOp, TransformOp, pattern_set
from pyopt.schedules.failures import Silenceable, spell
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, Entity, ParamType, Results, op_handle_to
from pyopt.support.diagnostics import Error
from pyopt.syntax.grammar import Grammar
from pyopt.transforms.layouts import lowering, matmuls, packing
from pyopt.transforms.refusal import RefusalError

GRAMMAR = Grammar("transform_layouts.lark")


@contextmanager
def failing_as(failure: Error, topic: str, target: Op) -> Iterator[None]:
    """Turn a refusal into upstream's failure, with the reason after its message. `--explain` hears it too."""
    try:
        yield
    except RefusalError as refusal:
        decline(topic, refusal.message, target)
        failure.message += f": {refusal.message}"
        raise failure from None


def payload_sizes(op: TransformOp, sizes: Sequence[Mixed], state: State) -> list[Mixed]:
    """Each handle among the sizes stands for its one number, or for the result of its one op."""

    def resolved(handle: Value) -> Mixed:
        if isinstance(handle.type, ParamType):
            numbers = state.integers(handle)
            if len(numbers) != 1:
                raise op.plain_error("requires exactly one parameter associated")
            return numbers[0]
        ops = state.ops(handle)
        if len(ops) != 1:
            raise op.silenceable("handle must be mapped to exactly one payload op")
        if ops[0].result_types != [INDEX]:
            raise op.silenceable("payload op must have exactly 1 index result")
        return ops[0].result

    return [size if isinstance(size, int) else resolved(size) for size in sizes]


def _verify_permutation(op: Op, name: str, numbers: Sequence[int]) -> None:
    if sorted(numbers) != list(range(len(numbers))):
        raise op.error(f'"{name}" is not a valid permutation')


class PackOperands(TransformOp, name="transform.structured.pack"):
    consumes = ("target",)
    syntax = GRAMMAR.rule("pack_op")
    format = "$target packed_sizes = $packed_sizes $attributes : $signature"
    target, packed_sizes = field.operand(AN_OP_HANDLE), field.operands(AN_OP_HANDLE, static="static_packed_sizes")
    packed_op = field.result(AN_OP_HANDLE)
    static_packed_sizes = field.integers(required=False)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets, sizes = state.ops(self.target), merge_mixed(self.static_packed_sizes, self.packed_sizes)
        if not targets:
            return [[]]
        op = targets[0]
        if len(targets) > 1 or not isinstance(op, Structured):
            raise self.silenceable(f"requires target to map to exactly 1 LinalgOp (got {len(targets)})")
        if len(sizes) != op.loop_count:
            raise self.silenceable(
                f"requires number of packed sizes match the number of loops ({len(sizes)} vs {op.loop_count})"
            )
        rewriter.location = op.location
        with failing_as(self.plain_error("data tiling failed"), "pack", op):
            return [[packing.pack(op, payload_sizes(self, sizes, state), rewriter).op]]


class PackGreedily(TransformOp, name="transform.structured.pack_greedily"):
    """An op that cannot be packed is passed on as it is."""

    consumes = ("target",)
    syntax = GRAMMAR.rule("pack_greedily_op")
    format = (
        "$target matmul_packed_sizes = $matmul_packed_sizes"
        "{ matmul_padded_sizes_next_multiple_of = $matmul_padded_sizes_next_multiple_of}"
        " matmul_inner_dims_order = $matmul_inner_dims_order $attributes : $signature"
    )
    target = field.operand(AN_OP_HANDLE)
    matmul_packed_sizes = field.operands(AN_OP_HANDLE, static="static_matmul_packed_sizes")
    packed_op = field.result(AN_OP_HANDLE)
    static_matmul_packed_sizes, matmul_inner_dims_order = field.integers(), field.integers()
    matmul_padded_sizes_next_multiple_of = field.integers(required=False)

    def verify(self) -> None:
        sizes, multiples = self.static_matmul_packed_sizes, self.matmul_padded_sizes_next_multiple_of
        for name in "static_matmul_packed_sizes", "matmul_inner_dims_order", "matmul_padded_sizes_next_multiple_of":
            counts = "0 or 3" if getattr(self, name) is multiples else "exactly 3"
            if len(getattr(self, name)) != 3 and (multiples or counts == "exactly 3"):
                raise self.error(
                    f"attribute '{name}' failed to satisfy constraint: i64 dense array attribute with {counts} elements"
                )
        _verify_permutation(self, "matmul_inner_dims_order", self.matmul_inner_dims_order)
        if any(size and multiple for size, multiple in zip(sizes, multiples, strict=False)):
            raise self.error(
                "at most one of the packed_size and the padded_sizes_next_multiple_of can be nonzero "
                "for the matmul strategy"
            )

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        sizes = payload_sizes(self, merge_mixed(self.static_matmul_packed_sizes, self.matmul_packed_sizes), state)
        blocks = matmuls.Blocks(sizes, self.matmul_inner_dims_order, self.matmul_padded_sizes_next_multiple_of)
        results: list[Entity] = []
        for op in state.ops(self.target):
            if isinstance(op, Structured):
                rewriter.location = op.location
                try:
                    results.append(matmuls.pack_greedily(op, blocks, rewriter).op)
                except RefusalError as refusal:
                    decline("pack", refusal.message, op)
                    results.append(op)
        return [results]


class PackTranspose(TransformOp, name="transform.structured.pack_transpose"):
    consumes = ("relayout", "compute")
    syntax = GRAMMAR.rule("pack_transpose_op")
    format = (
        "$relayout with_compute_op($compute){ outer_perm = $outer_perm}{ inner_perm = $inner_perm}"
        " $attributes : $signature"
    )
    relayout, compute = field.operand(AN_OP_HANDLE), field.operand(AN_OP_HANDLE)
    packed_op, pack_op, un_pack_op = field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    outer_perm, inner_perm = field.integers(required=False), field.integers(required=False)

    def verify(self) -> None:
        _verify_permutation(self, "inner_perm", self.inner_perm)
        _verify_permutation(self, "outer_perm", self.outer_perm)
        if not (self.inner_perm or self.outer_perm):
            raise self.error(' at least one of "inner_perm" or "outer_perm" must be specified')

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        relayouts, computes = state.ops(self.relayout), state.ops(self.compute)
        if not relayouts:
            return [[], [], []]
        if len(relayouts) != 1 or len(computes) != 1:
            raise self.silenceable(
                "requires target to map to exactly 1 packing op and 1 packed op "
                f"(got {len(relayouts)} and {len(computes)})"
            )
        [relayout], [op] = relayouts, computes
        if not isinstance(relayout, (Pack, UnPack)):
            raise self.silenceable("requires target to map to a linalg.pack or linalg.unpack")
        if not isinstance(op, Structured):
            raise self.silenceable("requires a LinalgOp target")
        pack = self._pack_for(relayout, op)
        for each in pack, relayout:
            if len(self.outer_perm) not in (0, each.plain_type.rank):
                raise self.silenceable(f"invalid outer_perm: {spell(relayout)}")
            if len(self.inner_perm) not in (0, len(each.inner_dims_pos)):
                raise self.silenceable(f"invalid inner_perm: {spell(relayout)}")
        rewriter.location = op.location
        with failing_as(self.failed_on(op), "pack", op):
            new = packing.transpose_pack(pack, self.outer_perm, self.inner_perm, rewriter)
        return [[new.op], [new.pack], new.unpacks if isinstance(relayout, UnPack) else []]

    def _pack_for(self, relayout: Pack | UnPack, op: Structured) -> Pack:
        if isinstance(relayout, Pack):
            if relayout.use_count != 1 or relayout.result.users != [op]:
                raise self.silenceable("not a single use by the LinalgOp target")
            return relayout
        if relayout.source.producer is not op:
            raise self.silenceable("not produced by the LinalgOp target")
        pack = op.inits[relayout.source.index].producer
        if not isinstance(pack, Pack) or pack.use_count != 1:
            raise self.silenceable("could not find matching pack op")
        return pack


class LowerPack(EachOp, name="transform.structured.lower_pack"):
    applies_to = Pack
    target = field.operand(op_handle_to("linalg.pack"))
    pad_op = field.result(op_handle_to("tensor.pad"))
    expand_shape_op = field.result(op_handle_to("tensor.expand_shape"))
    transpose_op = field.result(op_handle_to("linalg.transpose"))
    lowerPadLikeWithInsertSlice = field.integer(type=I1, default=1)

    def apply_to(self, op: Pack, rewriter: Rewriter, state: State) -> Sequence[Entity | None]:
        with failing_as(Silenceable("cannot lower to pad + expand + transpose", op.place()), "pack", op):
            return lowering.lower_pack(op, rewriter, as_insertion=bool(self.lowerPadLikeWithInsertSlice.value))


class LowerUnPack(EachOp, name="transform.structured.lower_unpack"):
    applies_to = UnPack
    target = field.operand(op_handle_to("linalg.unpack"))
    empty_op = field.result(op_handle_to("tensor.empty"))
    transpose_op = field.result(op_handle_to("linalg.transpose"))
    collapse_shape_op = field.result(op_handle_to("tensor.collapse_shape"))
    extract_slice_op = field.result(op_handle_to("tensor.extract_slice"))
    lowerUnpadLikeWithExtractSlice = field.integer(type=I1, default=1)

    def apply_to(self, op: UnPack, rewriter: Rewriter, state: State) -> Sequence[Entity | None]:
        return lowering.lower_unpack(op, rewriter, as_slice=bool(self.lowerUnpadLikeWithExtractSlice.value))


pattern_set("linalg.decompose_pack_unpack", "pyopt.transforms.layouts.decomposition:PATTERNS")
