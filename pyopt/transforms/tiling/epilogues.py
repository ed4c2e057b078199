"""Tiles a contraction together with the elementwise ops that follow it, so that no value is computed twice."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.work import is_contraction
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Fill, Structured
from pyopt.ir.affine_expr import Const
from pyopt.ir.core import Op, Value
from pyopt.ir.dominance import in_block_order
from pyopt.ir.effects import is_effect_free
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline, rewritten
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.interface import Tile
from pyopt.transforms.tiling.producers import FUSED, TOPIC, fuse_slice, source_outside
from pyopt.transforms.tiling.tile import Tiled, Tiling, build_tiled

Group = dict[Structured, tuple[int, ...]]
"""The ops of one loop nest, consumers first, each with its own loop for each loop of the nest."""


class _Outcome:
    """Misses are reported at the end, because a remark about an op that has gone is dropped."""

    def __init__(self) -> None:
        self.misses: dict[tuple[Op, Op], str] = {}
        """For a reader and a producer, why they were not fused."""
        self.tiles: dict[Op, Op] = {}
        """What stands for each op that was tiled."""


def tile_contractions(root: Op, sizes: Sequence[int], *, in_parallel: bool = False) -> None:
    """`sizes` are for the last axes of each result. Reductions are not cut, so every value stays exactly the same."""
    outcome = _Outcome()
    for op in root.walk():
        if op.block and isinstance(op, Structured) and _is_contraction(op):
            try:
                _tile_with_epilogue(op, sizes, in_parallel, outcome)
            except RefusalError as refused:
                decline("tile", refused.message, op)
            else:
                rewritten("tile_with_epilogue", op)
    for (reader, producer), reason in outcome.misses.items():
        decline(TOPIC, reason, outcome.tiles.get(reader, reader), outcome.tiles.get(producer, producer))


def _is_contraction(op: Structured) -> bool:
    if op.on_buffers and not op.is_all_parallel and op.input_count > 1:
        return decline("tile", "it works on memrefs, and only tensors are fused", op)
    return is_contraction(op)


def _readers(op: Op) -> list[Op]:
    return [user for user in dict.fromkeys(op.result.users) if not isinstance(user, tensor.Dim)]


def _kept_readers(op: Op) -> set[Op]:
    """Those that keep a fill alive outside the loops, if they are not in them."""
    return set(_readers(op)) if isinstance(op, Fill) else set()


def _unfit(op: Op, block_mate: Op) -> str | None:
    """Why the op cannot stand in a nest with another, whatever it reads."""
    if isinstance(op, (tensor.ExpandShape, tensor.CollapseShape)):
        return "a reshape stands between them"
    if not isinstance(op, Structured):
        return f"'{op.name}' is not a structured op"
    if op.block is not block_mate.block:
        return "they are in different blocks"
    if len(op.results) != 1:
        return f"'{op.name}' has {len(op.results)} results"
    if not op.maps[-1].is_projected_permutation:
        return f"the result of '{op.name}' has a computed subscript"
    return None if is_effect_free(op) else f"the body of '{op.name}' has effects"


def _not_elementwise(reader: Op, producer: Op) -> str | None:
    if reason := _unfit(reader, producer):
        return reason
    assert isinstance(reader, Structured)
    if not reader.is_all_parallel:
        return "the reader is a reduction, which needs more than one tile"
    maps = [map for value, map in zip(reader.operands, reader.maps, strict=True) if value is producer.result]
    sizes = reader.known_loop_sizes
    if any(sizes[loop] != 1 for map in maps for loop in range(reader.loop_count) if loop not in map.bare_dims):
        return "the reader takes an element more than once, or through a computed subscript"
    return None


def _end_of_epilogue(contraction: Structured, outcome: _Outcome) -> Structured:
    """The last elementwise op through which everything that the contraction computes must pass."""
    end = latest = contraction
    waiting: dict[Op, None] = {}
    while True:
        for reader in _readers(latest):
            if reason := _not_elementwise(reader, latest):
                outcome.misses.update(_misses(latest, reader, reason))
                return end
            waiting[reader] = None
        if not waiting:
            return end
        following = in_block_order(waiting)[0]
        assert isinstance(following, Structured)
        del waiting[following]
        latest = following
        end = end if waiting else latest


def _misses(producer: Op, obstacle: Op, reason: str) -> dict[tuple[Op, Op], str]:
    if obstacle.traits & Trait.TERMINATOR:
        others = [reader for reader in _readers(producer) if reader is not obstacle]
        return {(reader, producer): "its result is also returned" for reader in others}
    return {(obstacle, producer): reason}


def _loops_of(producer: Op, group: Group) -> tuple[int, ...]:
    """The producer's loop for each loop of the nest. Raises unless each tile has a part of it to itself."""
    if reason := _unfit(producer, next(iter(group))):
        raise RefusalError(reason, producer)
    assert isinstance(producer, Structured)
    found = set()
    for user, position in producer.result.uses:
        if isinstance(user, tensor.Dim) or (isinstance(producer, Fill) and user not in group):
            continue  # A fill costs no more in each tile than a slice of it would.
        if not isinstance(user, Structured) or user not in group or not group.keys() >= _kept_readers(user):
            raise RefusalError("its result is also used outside the loops", producer)
        map = user.maps[position]
        axes = zip(map.results, producer.result.type.shape, strict=True)
        if not map.with_results(
            [expr for expr, size in axes if (expr, size) != (Const(0), 1)]
        ).is_projected_permutation:
            raise RefusalError("it is read through a computed subscript, so tiles could overlap", producer)
        if not set(group[user]) <= map.used_dims:
            raise RefusalError("several tiles read the same part of it, and each would compute that again", producer)
        found.add(tuple([producer.maps[-1].bare_dims[map.result_dims.index(loop)] for loop in group[user]]))
    if len(found) != 1:
        raise RefusalError("a tile reads two different parts of it", producer)
    return found.pop()


def _group(end: Structured, loops: tuple[int, ...], outcome: _Outcome) -> Group:
    """The op and the producers that can join it. Each is judged after all of its readers."""
    group: Group = {end: loops}
    waiting: dict[Op, Op] = {}
    newest: Op | None = end
    while True:
        for value in newest.operands if newest else ():
            if isinstance(value.producer, Structured) and value.producer.block is end.block:
                waiting.setdefault(value.producer, newest or end)
        if not waiting:
            return group
        producer, newest = in_block_order(waiting)[-1], None
        reader = waiting.pop(producer)
        assert isinstance(producer, Structured)
        try:
            group[producer] = _loops_of(producer, group)
            newest = producer
        except RefusalError as refused:
            outcome.misses[reader, producer] = refused.message


def _cuts(end: Structured, sizes: Sequence[int]) -> dict[int, int]:
    """The tile size of each loop that needs more than one tile, in the order of the result's axes."""
    pairs = reversed(list(zip(reversed(end.maps[-1].bare_dims), reversed(sizes), strict=False)))
    extents = end.known_loop_sizes
    return {loop: size for loop, size in pairs if size and (extents[loop] == DYNAMIC or extents[loop] > size)}


def _tile_with_epilogue(contraction: Structured, sizes: Sequence[int], in_parallel: bool, outcome: _Outcome) -> None:
    if reason := _unfit(contraction, contraction):
        raise RefusalError(reason, contraction)
    for end in dict.fromkeys([_end_of_epilogue(contraction, outcome), contraction]):
        cuts = _cuts(end, sizes)
        if not cuts:
            raise RefusalError("its result fits in one tile", contraction)
        group = _group(end, tuple(cuts), outcome)
        if contraction in group:
            break
    accept("tile", f"in tiles of {' x '.join(map(str, cuts.values()))}", contraction)
    for producer in list(group)[1:]:
        accept(TOPIC, FUSED, next(filter(group.__contains__, _readers(producer))), producer)
    rewriter = Rewriter()
    order = [*cuts, *[loop for loop in range(end.loop_count) if loop not in cuts]]
    tiling = Tiling([cuts.get(loop, 0) for loop in range(end.loop_count)], order=order, in_parallel=in_parallel)
    tiled = build_tiled(end, tiling, rewriter)
    rewriter.replace(end, tiled.results)
    outcome.tiles[end] = tiled.tile.op
    slices: dict[Value, list[tensor.ExtractSlice]] = {}
    _note_slices(tiled.tile.slices, tiled, slices, rewriter)
    for producer in list(group)[1:]:
        tile = _fuse_once(producer, in_block_order(slices.pop(producer.result)), tiled, rewriter)
        outcome.tiles[producer] = tile.op
        _note_slices(tile.slices, tiled, slices, rewriter)


def _note_slices(
    made: Sequence[Op], tiled: Tiled, slices: dict[Value, list[tensor.ExtractSlice]], rewriter: Rewriter
) -> None:
    """File new slices under what they slice. That of an empty tensor is a small empty tensor."""
    for slice in made:
        assert isinstance(slice, tensor.ExtractSlice)
        if isinstance(slice.source.producer, tensor.Empty):
            rewriter.before(slice)
            type = slice.result.type
            rewriter.replace(slice, tensor.Empty.build(slice.mixed_sizes, type.element, tensor.encoding_of(type)))
        else:
            slices.setdefault(source_outside(slice.source, tiled.loops)[0], []).append(slice)


def _fuse_once(producer: Structured, slices: Sequence[tensor.ExtractSlice], tiled: Tiled, rewriter: Rewriter) -> Tile:
    """Replace slices that all hold the same part by one tile, and erase the producer if nothing else reads it."""
    first = slices[0]
    for slice in slices:
        if slice.source is not producer.result:
            rewriter.set_operand(first, 0, slice.source)
    tile = fuse_slice(producer.result, first, source_outside(first.source, tiled.loops)[1], tiled.loops[0], rewriter)
    for slice in slices:
        rewriter.before(slice)
        rewriter.replace(slice, tensor.cast_to(rewriter, tile.values[0], slice.result.type))
    if not _readers(producer):
        rewriter.replace(producer, producer.inits)  # Only `dim` still asks about it.
    return tile
