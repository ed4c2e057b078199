"""Tiles a reduction into partial results that are independent, and combines them after the loops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import affine, linalg, tensor
from pyopt.families.slicing import static_sizes
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.combiners import combiners
from pyopt.transforms.tiling.indices import S0, S1
from pyopt.transforms.tiling.interface import Box, resolved
from pyopt.transforms.tiling.nests import Cut, Part
from pyopt.transforms.tiling.structured import Reached
from pyopt.transforms.tiling.tile import Tiling, alignments, plan, tiles_of


class PartialReduction(NamedTuple):
    fills: list[Op]
    tile: Op
    merges: list[Op]
    loops: list[Op]


def tile_reduction(
    op: linalg.Structured, tiling: Tiling, rewriter: Rewriter, reduced: Sequence[int] = ()
) -> PartialReduction:
    """Give each result one more axis for each of the `reduced` loops that is cut, and reduce those axes at the end.

    In sequence, the new axis has a place for each position in a tile. In parallel it has one for each thread.
    Legal if each result is accumulated by an associative and commutative op. It regroups, so floats round differently.
    """
    steps, tiles = combiners(op), tiles_of(op)
    rewriter.location = op.location
    reduced = reduced or [loop for loop, kind in enumerate(op.iterators) if kind == linalg.REDUCTION]
    domain, cuts = plan(tiles, tiling, rewriter)
    by_loop = {cut.loop: cut for cut in cuts}
    if any(op.iterators[loop] == linalg.PARALLEL for loop in by_loop):
        raise RefusalError("tiling parallel dimensions is not supported with partial reduction tiling strategies", op)
    spread = [loop for loop in dict.fromkeys(reduced) if loop in by_loop]
    if not spread or (tiling.makes_forall and len(spread) < len(cuts)):
        raise RefusalError("the loops to cut are not the reduction loops to keep apart", op)
    tiles.require_divisible(alignments(cuts, op.loop_count))
    maps = [map.with_results([*map.results, *[Dim(loop) for loop in spread]]) for map in op.maps[op.input_count :]]
    sizes = [
        _places(rewriter, by_loop[loop], tiling) if loop in spread else resolved(rewriter, extent)
        for loop, extent in enumerate(domain.sizes)
    ]
    fills = [
        step.start(rewriter, _storage(rewriter, [sizes[loop] for loop in map.bare_dims], init))
        for step, map, init in zip(steps, maps, op.inits, strict=True)
    ]
    made: list[Op] = []

    def body(box: Box, counters: Sequence[Value], carried: Sequence[Value]) -> list[Part]:
        def parts_of(maps: Sequence[AffineMap]) -> list[Box]:
            places = box
            for cut, counter in zip(cuts, counters, strict=True):
                if cut.loop in spread:
                    places = places.along(cut.loop, *_place(rewriter, cut, counter, box, tiling))
            return [Box(*[[side[loop] for loop in map.bare_dims] for side in places]) for map in maps]

        parts = parts_of(maps)
        reached = Reached(rewriter, box, op.maps)
        inputs, _ = reached.slices(op.inputs, op.maps[: op.input_count], op.input_count)
        inits = []
        for value, part in zip(carried, parts, strict=True):
            shape = static_sizes(part.sizes[: -len(spread)] if tiling.makes_forall else part.sizes)
            inits.append(rewriter.add(tensor.ExtractSlice.build(value, *part.window, value.type.with_shape(shape))))
        if tiling.makes_forall:
            tile = tiles.smaller_op(rewriter, [*inputs, *inits])
        else:
            iterators = [linalg.PARALLEL if loop in spread else kind for loop, kind in enumerate(op.iterators)]
            all_maps = [*op.maps[: op.input_count], *maps]
            tile = rewriter.insert(linalg.Generic.build(inputs, inits, all_maps, iterators, op.regions[0].clone({})))
        assert isinstance(tile, linalg.Structured)
        made.append(reached.relocate(rewriter, tile))
        return [(value, parts_of([map])[0]) for value, map in zip(made[0].results, maps, strict=True)]

    loops = tiling.loops(rewriter, domain, cuts, [fill.result for fill in fills], body)
    merges: list[Op] = [
        rewriter.insert(linalg.Reduce.build([partial], [init], range(init.type.rank, partial.type.rank), step.region()))
        for partial, init, step in zip(loops[0].results, op.inits, steps, strict=True)
    ]
    rewriter.replace(op, [merge.result for merge in merges])
    return PartialReduction(fills, made[0], merges, loops)


def _storage(builder: Builder, sizes: list[Mixed], init: Value) -> Value:
    """An empty tensor whose first sizes are static just where the init's are."""
    for axis, size in enumerate(init.type.shape):
        sizes[axis] = builder.index(sizes[axis]) if size == DYNAMIC else size
    return builder.add(tensor.Empty.build(sizes, init.type.element))


def _places(builder: Builder, cut: Cut, tiling: Tiling) -> Mixed:
    """How many partial results are kept apart along a loop."""
    if not tiling.makes_forall:
        return cut.size
    return cut.threads or affine.composed_apply(builder, S0.ceil_div(S1), [resolved(builder, cut.extent), cut.size])


def _place(builder: Builder, cut: Cut, counter: Value, box: Box, tiling: Tiling) -> tuple[Mixed, Mixed]:
    """The offset and size of those that one tile adds to."""
    if not tiling.makes_forall:
        return 0, box.sizes[cut.loop]
    return counter if cut.threads else affine.composed_apply(builder, S0 // S1, [counter, cut.size]), 1
