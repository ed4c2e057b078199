"""The transform ops that tile."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from pyopt.dialects import arith, linalg, scf
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.types import I1, INDEX
from pyopt.registry import op_class
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import EachOp, TransformOp
from pyopt.schedules.failures import place_of
from pyopt.schedules.state import State
from pyopt.schedules.tile_sizes import (
    GRAMMAR,
    Written,
    all_sizes,
    gives_index,
    listed_sizes,
    read_clauses,
    split_written,
    verify_list,
)
from pyopt.schedules.types import AN_OP_HANDLE, OP_HANDLE_OR_PARAM, ParamType, Results
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.interface import Tileable, tileable
from pyopt.transforms.tiling.nests import count_tiles
from pyopt.transforms.tiling.tile import Tiling, tile, tiles_of


@contextmanager
def refusals_silenced(op: TransformOp, message: str = "") -> Iterator[None]:
    """Turn a refusal into a failure of this op from which the schedule may recover."""
    try:
        yield
    except RefusalError as refused:
        failure = op.silenceable(message or f"{op.name} failed to apply").note(refused.message, refused.place)
        failure.notes += refused.notes
        raise failure from None


def verify_loop_count(op: Op, expected: int, found: int) -> None:
    if expected != found:
        raise op.error(f"expected number of loops to tile ({expected}) to match number of `loops` results ({found})")


class TileUsingFor(TransformOp, name="transform.structured.tile_using_for"):
    consumes = ("target",)
    syntax = GRAMMAR.rule("tile_using_for_op")
    format = (
        "$target tile_sizes $sizes(dynamic_sizes, static_sizes, scalable_sizes){ interchange = $interchange} "
        "$attributes : $signature"
    )
    target, dynamic_sizes = field.operand(AN_OP_HANDLE), field.operands(OP_HANDLE_OR_PARAM)
    tiled_linalg_op, loops = field.result(AN_OP_HANDLE), field.results(AN_OP_HANDLE)
    static_sizes, interchange = field.integers(required=False), field.integers(required=False)
    scalable_sizes = field.integers(element=I1, required=False)

    @classmethod
    def read_sizes(cls, p: Parser, sizes: Sequence[tuple[Token | int, bool]]) -> tuple[object, ...]:
        return *split_written([size for size, _ in sizes]), [-is_scaled for _, is_scaled in sizes]

    def write_sizes(self, p: Printer) -> str:
        sizes = zip(merge_mixed(self.static_sizes, self.dynamic_sizes), self.scalable_sizes, strict=True)
        return f"[{', '.join(p.mixed([size]) if is_scaled else p.mixed([size])[1:-1] for size, is_scaled in sizes)}]"

    def verify(self) -> None:
        count, flags = len(self.static_sizes), len(self.scalable_sizes)
        if count != flags:
            raise self.error(f"expected same number of sizes ({count}) and scalable sizes ({flags})")
        verify_list(self, "size", self.static_sizes, self.dynamic_sizes)
        verify_loop_count(self, count - self.static_sizes.count(0), len(self.loops))

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets = state.ops(self.target)
        columns = [self._one_for_each(handle, len(targets), state) for handle in self.dynamic_sizes]
        results: list[list[Op]] = [[] for _ in self.results]
        for row, target in enumerate(targets):
            self._require_loops(target, tileable(target))
            dynamic = iter([column[row] for column in columns])
            sizes = [size if isinstance(size, int) else next(dynamic) for size in self._written_sizes]
            with refusals_silenced(self):
                tiled = tile(target, Tiling(partial(self._scaled, sizes), order=self.interchange), rewriter)
            for result, op in zip(results, [tiled.tile.op, *tiled.loops], strict=False):
                result.append(op)
        return results

    @property
    def _written_sizes(self) -> list[Mixed]:
        return merge_mixed(self.static_sizes, self.dynamic_sizes)

    def _require_loops(self, target: Op, tiles: Tileable | None) -> None:
        if tiles is None:
            message = "only ops implementing TilingInterface are supported"
        elif len(self.static_sizes) > len(tiles.iterators):
            message = f"too many tiles provided, expected at most {len(tiles.iterators)} found {len(self.static_sizes)}"
        else:
            return
        raise self.silenceable(message).note("target op", target.place())

    def _one_for_each(self, handle: Value, count: int, state: State) -> list[Mixed]:
        is_param, payload = isinstance(handle.type, ParamType), state.payload(handle)
        if len(payload) != count:
            # Upstream counts the ops of a parameter, which has none, and its tests expect that text.
            found = "parameter values (0)" if is_param else f"dynamic size-producing operations ({len(payload)})"
            detail = f"; the parameter's real count is {len(payload)}" if is_param and payload else ""
            failure = self.silenceable(f"expected as many {found} as target ops ({count}){detail}")
            raise failure.note(f"for this {'parameter' if is_param else 'handle'}", place_of(handle))
        for op in () if is_param else payload:
            if not gives_index(op):
                failure = self.silenceable("expected sizes to be produced by ops with a single index-type result")
                raise failure.note("size producer op", op.place()).note("for this handle", place_of(handle))
        return all_sizes(self, handle, state)

    def _scaled(self, sizes: Sequence[Mixed], builder: Builder) -> list[Mixed]:
        def scaled(size: Mixed) -> Value:
            factors = builder.index(size), builder.add(op_class("vector.vscale")((), [INDEX]))
            return builder.add(arith.MulI.build(*factors))

        return [scaled(size) if is_scaled else size for size, is_scaled in zip(sizes, self.scalable_sizes, strict=True)]


class TileUsingForall(TransformOp, name="transform.structured.tile_using_forall"):
    consumes = ("target",)
    syntax = GRAMMAR.rule("tile_using_forall_op")
    format = (
        "$target$clauses(packed_num_threads, num_threads, static_num_threads, packed_tile_sizes, tile_sizes, "
        "static_tile_sizes){(mapping = $mapping)} $attributes : $signature"
    )
    target = field.operand(AN_OP_HANDLE)
    num_threads, tile_sizes = field.operands(OP_HANDLE_OR_PARAM), field.operands(OP_HANDLE_OR_PARAM)
    packed_num_threads = field.optional_operand(OP_HANDLE_OR_PARAM)
    packed_tile_sizes = field.optional_operand(OP_HANDLE_OR_PARAM)
    tiled_op, forall_op = field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    static_num_threads, static_tile_sizes = field.integers(required=False), field.integers(required=False)
    mapping = field.optional_attribute(ArrayAttr, description="Device Mapping array attribute")

    @classmethod
    def read_clauses(cls, p: Parser, written: Sequence[tuple[str, Written | Token]]) -> tuple[object, ...]:
        def fields(sizes: Written | Token | None) -> tuple[object, ...]:
            return (None, *split_written(sizes)) if isinstance(sizes, list) else (sizes, [], None)

        clauses = read_clauses(p, written, "num_threads", "tile_sizes")
        return *fields(clauses.get("num_threads")), *fields(clauses.get("tile_sizes"))

    @property
    def _lists(self) -> list[tuple[str, Value | None, Sequence[int], Sequence[Value]]]:
        return [
            ("num_threads", self.packed_num_threads, self.static_num_threads, self.num_threads),
            ("tile_sizes", self.packed_tile_sizes, self.static_tile_sizes, self.tile_sizes),
        ]

    def write_clauses(self, p: Printer) -> str:
        return "".join(
            f" {name} {f'*({p.value(packed)})' if packed else p.mixed(merge_mixed(static, handles))}"
            for name, packed, static, handles in self._lists
            if packed or static
        )

    def verify(self) -> None:
        for name, packed, static, handles in self._lists:
            verify_list(self, name, static, handles)
            if packed and static:
                raise self.error(f"{name} and packed_{name} are mutually exclusive")
        if not any(packed or static for _, packed, static, _ in self._lists):
            raise self.error("either (packed_)num_threads or (packed_)tile_sizes must be specified")

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        threads, sizes = (
            all_sizes(self, packed, state) if packed else listed_sizes(self, static, handles, state)
            for _, packed, static, handles in self._lists
        )
        tiles, loops = [], []
        for target in state.ops(self.target):
            if tileable(target) is None:
                raise self.silenceable("only TilingInterface ops are supported").note("target op", target.place())
            with refusals_silenced(self):
                tiled = tile(target, Tiling(sizes, threads, in_parallel=True, mapping=self.mapping), rewriter)
            tiles.append(tiled.tile.op)
            for loop in tiled.loops:
                assert isinstance(loop, scf.Forall)
                count_tiles(loop, rewriter)
                loops.append(loop)
        return tiles, loops


class Scalarize(EachOp, name="transform.structured.scalarize"):
    """Tiles each loop of dynamic size by 1."""

    applies_to = linalg.Structured
    target, scalarized = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply_to(self, op: linalg.Structured, rewriter: Rewriter, state: State) -> Sequence[Op]:
        def sizes(builder: Builder) -> list[Mixed]:
            return [0 if isinstance(size, int) else 1 for size in tiles_of(op).loop_sizes(builder)]

        with refusals_silenced(self):
            return [tile(op, Tiling(sizes), rewriter).tile.op]
