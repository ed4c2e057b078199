"""Replaces an op by loops over its tiles."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.analysis.size_conflicts import SIZE_CONFLICT, has_size_conflict
from pyopt.dialects import affine
from pyopt.dialects.linalg import PARALLEL
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op, Value
from pyopt.ir.dominance import is_available
from pyopt.ir.mixed import Mixed, as_mixed, constant_int
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import Error, emit
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.indices import S0, S1, alignment, larger
from pyopt.transforms.tiling.interface import Box, Tile, Tileable, has_empty_operand, tileable
from pyopt.transforms.tiling.nests import Body, Cut, Part, for_nest, forall_nest


class Tiling(NamedTuple):
    """How to divide an op's loops. One whose number is 0 or missing is left whole."""

    sizes: Sequence[Mixed] | Callable[[Builder], Sequence[Mixed]] = ()
    """The tile's size along each loop, or a function that inserts the ops that compute them."""
    threads: Sequence[Mixed] = ()
    """In place of sizes, the number of tiles along each loop. It implies `in_parallel`."""
    order: Sequence[int] = ()
    """The op's loops, outermost first."""
    in_parallel: bool = False
    """Whether to make one `scf.forall`, and not a nest of `scf.for`."""
    mapping: Attribute | None = None

    @property
    def makes_forall(self) -> bool:
        return self.in_parallel or bool(self.threads)

    def loops(
        self, rewriter: Rewriter, domain: Box, cuts: Sequence[Cut], inits: Sequence[Value], body: Body
    ) -> list[Op]:
        if self.makes_forall:
            return forall_nest(rewriter, domain, cuts, inits, body, self.mapping)
        return for_nest(rewriter, domain, cuts, inits, body)


class Tiled(NamedTuple):
    tile: Tile
    loops: list[Op]
    """Outermost first."""
    cuts: Sequence[Cut]

    @property
    def results(self) -> Sequence[Value]:
        return self.loops[0].results if self.loops else self.tile.values


def tiles_of(op: Op) -> Tileable:
    found = tileable(op)
    if found is None:
        raise RefusalError(f"'{op.name}' cannot be tiled", op)
    if has_empty_operand(op):
        raise RefusalError("an operand has no elements", op)
    if has_size_conflict(op):
        raise RefusalError(SIZE_CONFLICT, op)
    return found


def plan(tiles: Tileable, tiling: Tiling, rewriter: Rewriter) -> tuple[Box, list[Cut]]:
    """The op's loops and the cuts to make, outermost first. Leaves the rewriter where the loops go."""
    op, count = tiles.op, len(tiles.iterators)
    order = [*tiling.order, *range(len(tiling.order), count)]
    if sorted(order) != list(range(len(order))):
        raise RefusalError("the interchange is not a permutation of the loops", op)
    rewriter.after(op)
    domain = tiles.domain(rewriter)
    numbers = tiling.threads or (tiling.sizes(rewriter) if callable(tiling.sizes) else tiling.sizes)
    cuts = {}
    for loop, number in enumerate(numbers[:count]):
        if as_mixed(number) != 0:
            _require_usable(op, number, rewriter)
            cuts[loop] = _cut(tiles, loop, domain.sizes[loop], number, bool(tiling.threads), rewriter)
    return domain, [cuts[loop] for loop in order if loop in cuts]


def _require_usable(op: Op, number: Mixed, builder: Builder) -> None:
    if (constant_int(number) or 0) < 0:
        raise RefusalError(f"cannot tile by the negative number {constant_int(number)}", op)
    if isinstance(number, Value) and (number.producer is op or not is_available(number, builder.anchor or op)):
        raise RefusalError("a tile size is not computed before the op that it tiles", op)


def _cut(tiles: Tileable, loop: int, extent: Mixed, number: Mixed, counts_tiles: bool, builder: Builder) -> Cut:
    if loop in tiles.indivisible_loops:
        message = f"loop #{loop} is left in one tile, because each result depends on all of it"
        emit("warning", Error(message, tiles.op.place()))
        number = 1 if counts_tiles else larger(builder, 1, extent)
    if not counts_tiles:
        return Cut(loop, extent, number)
    cut = Cut(loop, extent, affine.composed_apply(builder, S0.ceil_div(S1), [extent, number]), number)
    if cut.may_have_spare_threads and not tiles.allows_spare_threads(loop):
        needed = affine.composed_apply(builder, S0.ceil_div(S1), [extent, larger(builder, 1, cut.size)])
        return cut._replace(threads=needed)
    return cut


def alignments(cuts: Sequence[Cut], count: int) -> list[int]:
    """For each loop, a number that divides the offsets of all tiles."""
    found = [0] * count
    for cut in cuts:
        found[cut.loop] = 0 if cut.makes_one_tile else alignment(cut.size)
    return found


def _warn_of_races(tiles: Tileable, cuts: Sequence[Cut]) -> None:
    for cut in sorted(cuts, key=lambda cut: cut.loop):
        is_shared = tiles.iterators[cut.loop] != PARALLEL and cut.loop not in tiles.indivisible_loops
        if is_shared and (cut.threads is None or as_mixed(cut.threads) != 1):
            emit("warning", Error(f"tiling is not thread safe at axis #{cut.loop}", tiles.op.place()))


def build_tiled(op: Op, tiling: Tiling, rewriter: Rewriter) -> Tiled:
    """Insert, after the op, loops that compute its results tile by tile. The op stays."""
    tiles = tiles_of(op)
    rewriter.location = op.location
    domain, cuts = plan(tiles, tiling, rewriter)
    if not cuts:
        copy = rewriter.clone(op)
        return Tiled(Tile(copy, copy.results, []), [], cuts)
    tiles.require_divisible(alignments(cuts, len(domain.sizes)), in_parallel=tiling.makes_forall)
    if tiling.makes_forall:
        _warn_of_races(tiles, cuts)
    else:
        tiles.require_order_kept([(cut.loop, cut.size) for cut in cuts])
    made = []

    def body(box: Box, counters: Sequence[Value], carried: Sequence[Value]) -> list[Part]:
        tiles.write_into(carried)
        made.append(tiles.tile(rewriter, box))
        return [(value, tiles.result_box(rewriter, index, box)) for index, value in enumerate(made[0].values)]

    loops = tiling.loops(rewriter, domain, cuts, tiles.destinations(rewriter), body)
    return Tiled(made[0], loops, cuts)


def tile(op: Op, tiling: Tiling, rewriter: Rewriter) -> Tiled:
    """Replace an op by loops over its tiles.

    Legal if each tile writes a slice of each result. Of several reduction loops the order may change, so floats may
    round differently. Cutting one in parallel makes a race, which gets a warning.
    """
    tiled = build_tiled(op, tiling, rewriter)
    rewriter.replace(op, tiled.results)
    return tiled
