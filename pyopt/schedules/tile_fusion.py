"""The transform ops that fuse producers into loops."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir import field
from pyopt.ir.core import Op
from pyopt.ir.effects import is_dead
from pyopt.ir.mixed import constant_int, merge_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import PatternSet, deferred
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import TransformOp, pattern_set
from pyopt.schedules.state import State
from pyopt.schedules.tile_sizes import GRAMMAR, Written, listed_sizes, read_clauses, split_written, verify_list
from pyopt.schedules.tiling import refusals_silenced
from pyopt.schedules.types import AN_OP_HANDLE, OP_HANDLE_OR_PARAM, Results
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer
from pyopt.transforms.tiling.containing import fuse_into, uses_within
from pyopt.transforms.tiling.interface import tileable
from pyopt.transforms.tiling.producers import tile_and_fuse
from pyopt.transforms.tiling.tile import Tiling

_RESHAPE_PATTERNS = "pyopt.transforms.tiling.slices:RESHAPE_PATTERNS"
_CLEANUP = [
    deferred("pyopt.patterns.tensor.slices:EXTRACT_SLICE_PATTERNS", Op),
    deferred("pyopt.transforms.slices.subsets:CONSECUTIVE_PATTERNS", Op),
    deferred(_RESHAPE_PATTERNS, Op),
]

pattern_set("tensor.bubble_up_extract_slice", _RESHAPE_PATTERNS)


class Fuse(TransformOp, name="transform.structured.fuse"):
    consumes = ("target",)
    syntax = GRAMMAR.rule("fuse_op")
    format = (
        "$target$clauses(tile_sizes, static_tile_sizes, tile_interchange, static_tile_interchange) "
        "$attributes : $signature"
    )
    target = field.operand(AN_OP_HANDLE)
    tile_sizes, tile_interchange = field.operands(OP_HANDLE_OR_PARAM), field.operands(OP_HANDLE_OR_PARAM)
    transformed, loops = field.result(AN_OP_HANDLE), field.results(AN_OP_HANDLE)
    static_tile_sizes, static_tile_interchange = field.integers(required=False), field.integers(required=False)
    apply_cleanup, use_forall = field.flag(), field.flag()

    @classmethod
    def read_clauses(cls, p: Parser, written: Sequence[tuple[str, Written | Token]]) -> tuple[object, ...]:
        def fields(sizes: Written | Token | None) -> tuple[object, ...]:
            if sizes is not None and not isinstance(sizes, list):
                raise p.op_error("expected '['")
            return split_written(sizes) if sizes else ([], None)

        clauses = read_clauses(p, written, "tile_sizes", "interchange")
        return *fields(clauses.get("tile_sizes")), *fields(clauses.get("interchange"))

    def write_clauses(self, p: Printer) -> str:
        lists = {
            "tile_sizes": merge_mixed(self.static_tile_sizes, self.tile_sizes),
            "interchange": merge_mixed(self.static_tile_interchange, self.tile_interchange),
        }
        return "".join(f" {keyword} {p.mixed(items)}" for keyword, items in lists.items() if items)

    def verify(self) -> None:
        sizes, order = self.static_tile_sizes, self.static_tile_interchange
        verify_list(self, "tile size", sizes, self.tile_sizes)
        verify_list(self, "interchange", order, self.tile_interchange)
        if len(order) > len(sizes):
            raise self.error(
                f"interchange length exceeds iteration space dimensions ({len(sizes)}), found {self.write_order()}"
            )
        for position, loop in enumerate(order):
            if loop != DYNAMIC and not 0 <= loop < len(sizes):
                raise self.error(f"expects interchange values to be in range [0, {len(sizes)}), found: {loop}")
            if loop != DYNAMIC and loop in order[:position]:
                raise self.error(f"found duplicate interchange value: {loop}")
        expected = 1 if self.use_forall else len(sizes) - sizes.count(0)
        if expected != len(self.loops):
            raise self.error(f"expects {expected} loop results")

    def write_order(self) -> str:
        return str(list(self.static_tile_interchange))

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        sizes = listed_sizes(self, self.static_tile_sizes, self.tile_sizes, state)
        order = [*map(constant_int, listed_sizes(self, self.static_tile_interchange, self.tile_interchange, state))]
        if None in order:
            raise self.silenceable("expected the interchange to hold constants")
        tiling = Tiling(sizes, order=[loop or 0 for loop in order], in_parallel=self.use_forall)
        cleanup = PatternSet(_CLEANUP) if self.apply_cleanup else None
        results: list[list[Op]] = [[] for _ in self.results]
        for target in state.ops(self.target):
            if tileable(target) is None:
                raise self.plain_error("only TilingInterface ops are supported")
            with refusals_silenced(self):
                fused = tile_and_fuse(target, tiling, rewriter, cleanup=cleanup)
            for producer in dict.fromkeys(fused.producers):
                if producer.block and is_dead(producer):
                    rewriter.erase(producer)
            for result, op in zip(results, [fused.tiles[0], *fused.tiled.loops], strict=False):
                result.append(op)
        return results


class FuseIntoContaining(TransformOp, name="transform.structured.fuse_into_containing_op"):
    consumes = ("producer_op",)
    allows_repeated_handles = True
    syntax = GRAMMAR.rule("fuse_into_op")
    format = "$producer_op into $containing_op $attributes : $signature"
    producer_op, containing_op = field.operand(AN_OP_HANDLE), field.operand(AN_OP_HANDLE)
    fused_op, new_containing_op = field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        containers = state.ops(self.containing_op)
        if len(containers) != 1:
            raise self.plain_error(f"requires exactly one containing_op handle (got {len(containers)})")
        container, remaining, fused = containers[0], dict.fromkeys(state.ops(self.producer_op)), []
        while remaining:
            producer = next((op for op in remaining if uses_within(op, container)), None)
            if producer is None or container.contains(producer):
                failure = self.silenceable("could not find next producer to fuse into container")
                raise failure.note("containing op", container.place())
            if uses_within(producer, container) == 1:
                del remaining[producer]
            with refusals_silenced(self):
                moved = fuse_into(producer, container, rewriter)
            fused.append(moved.op)
            if moved.container is not container:
                state.replace_op(container, moved.container)
                rewriter.erase(container)
                container = moved.container
        return fused, [container]
