"""Moves the computation of a value into an op that uses it, most often a loop."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.loop_ranges import is_loop
from pyopt.dialects import linalg, scf, tensor
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.core import BlockArgument, Op, Value
from pyopt.ir.dominance import is_available
from pyopt.ir.effects import is_movable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.interface import Tile, Tileable
from pyopt.transforms.tiling.partitions import partitions, same_window
from pyopt.transforms.tiling.producers import carried_values, init_position, leave_trial, tile_for_slice
from pyopt.transforms.tiling.structured import StructuredTiles
from pyopt.transforms.tiling.tile import tiles_of


class Moved(NamedTuple):
    op: Op
    """The producer's tile or copy."""
    container: Op
    """The containing op, or its replacement if that has gained a result."""


def uses_within(producer: Op, container: Op) -> int:
    return sum(container.contains(user) for result in producer.results for user in result.users)


def fuse_into(producer: Op, container: Op, rewriter: Rewriter) -> Moved:
    """Take one of the uses that the container makes of a producer, and compute that value where it is used.

    A slice becomes a tile, and any other use gets a copy. Legal if the producer has no effects.
    """
    rewriter.location = producer.location
    reasons = []
    for attempt in (_tile_at_slice, _tile_in_place, _copy_to_use):
        try:
            return attempt(producer, container, rewriter)
        except RefusalError as refused:
            reasons.append(refused.message)
    error = RefusalError(f"could not fuse '{producer.name}' into '{container.name}'", producer)
    for reason in dict.fromkeys(reasons):
        error.note(reason, producer.place())
    raise error


def _first_slice(values: list[Value], producer: Op, container: Op) -> tensor.ExtractSlice:
    for user in [user for value in values for user in value.users]:
        if isinstance(user, tensor.ExtractSlice) and container.contains(user):
            return user
    raise RefusalError("the container takes no slice of it", producer)


def _tile_at_slice(producer: Op, container: Op, rewriter: Rewriter) -> Moved:
    tiles, slice = tiles_of(producer), _first_slice(producer.results, producer, container)
    source = slice.source
    _share_destinations(tiles, slice)
    rewriter.before(slice)
    try:
        tile = tile_for_slice(tiles, source.index, slice, rewriter)
    except RefusalError:
        if slice.parent and is_loop(slice.parent):
            leave_trial(tiles.op, tiles.operands, rewriter)
        raise
    later_users = _later_users(source, container)
    if later_users and isinstance(container, scf.Forall) and _can_yield(producer, slice, container):
        container = _yield_also(container, source, tile, slice, later_users, rewriter)
    rewriter.replace(slice, tile.values)
    return Moved(tile.op, container)


def _share_destinations(tiles: Tileable, slice: tensor.ExtractSlice) -> None:
    """Have a producer write into what the loop carries, if both start from one tensor and no value can tell."""
    loop, producer = slice.parent, tiles.op
    if loop is None or not isinstance(producer, DestinationStyle):
        return
    inits = list(producer.inits)
    for result, init in enumerate(producer.inits):
        for argument in carried_values(loop):
            is_unchanged = isinstance(loop, scf.Forall) and _is_own_part(loop, argument, slice)
            is_harmless = not tiles.reads_init(result) or (is_unchanged and result == slice.source.index)
            if is_harmless and init in _origins(argument):
                inits[result] = argument
    tiles.write_into(inits)


def _origins(value: Value) -> list[Value]:
    """What a carried value starts as, through each loop that carries it."""
    loop = value.owner.parent if isinstance(value, BlockArgument) else None
    if loop is None or value not in carried_values(loop):
        return []
    init = loop.operands[init_position(loop, value)]
    return [init, *_origins(init)]


def _is_own_part(loop: scf.Forall, shared: Value, slice: tensor.ExtractSlice) -> bool:
    """Whether each thread writes just that window of a shared output."""
    writes = [op for op in loop.insertions if isinstance(op, tensor.SliceInsertion) and op.dest is shared]
    return len(writes) == 1 and same_window(loop, writes[0], slice)


def _later_users(value: Value, container: Op) -> set[Op]:
    if not container.results:
        return set()
    return {user for user in value.users if not container.contains(user) and is_available(container.result, user)}


def _can_yield(producer: Op, slice: tensor.ExtractSlice, loop: scf.Forall) -> bool:
    return isinstance(producer, linalg.Generic) and slice.block is loop.body and partitions(loop, slice)


def _yield_also(
    loop: scf.Forall, value: Value, tile: Tile, slice: tensor.ExtractSlice, users: set[Op], rewriter: Rewriter
) -> scf.Forall:
    """Give the loop one more result, made of the tiles, so that later users do not need the producer."""
    assert isinstance(value.producer, DestinationStyle)
    init = value.producer.inits[value.index]
    lower, upper, step = loop.ranges
    wider = scf.Forall.build(lower, upper, step, [*loop.outputs, init], loop.attributes)
    wider.regions[0].remove(wider.body)
    wider.regions[0].insert(loop.regions[0].take().blocks[0])
    wider.location = loop.location
    rewriter.before(loop)
    rewriter.insert(wider)
    shared = wider.body.add_argument(init.type)
    assert isinstance(tile.op, DestinationStyle)
    start = tile.op.inits[value.index].producer

    def cannot_tell(user: Op) -> bool:
        is_blind = user is start or isinstance(user, tensor.Dim) or isinstance(init.producer, tensor.Empty)
        return is_blind and user is not wider and wider.contains(user)

    rewriter.replace_uses(init, shared, cannot_tell)
    rewriter.at_start(wider.body.terminator.body)
    rewriter.insert(tensor.ParallelInsertSlice.with_window([tile.values[0], shared], slice.window, []))
    for old, new in zip(loop.results, wider.results, strict=False):
        rewriter.replace_uses(old, new)
    rewriter.replace_uses(value, wider.results[-1], users.__contains__)
    return wider


def _tile_in_place(producer: Op, container: Op, rewriter: Rewriter) -> Moved:
    """The producer of a forall's shared output runs in each thread, on that thread's part.

    Legal if the threads write every element once, and read no part but their own.
    """
    tiles = tiles_of(producer)
    starts = [value for value in carried_values(container) if _origins(value)[0].producer is producer]
    if not isinstance(container, scf.Forall) or not starts:
        raise RefusalError("it is not a shared output of the container", producer)
    shared = starts[-1]
    result, slice = _origins(shared)[0].index, _first_slice([shared], producer, container)
    readers = [user for user in shared.users if not isinstance(user, (tensor.Dim, tensor.ParallelInsertSlice))]
    if readers != [slice] or not (_is_own_part(container, shared, slice) and partitions(container, slice)):
        raise RefusalError(
            "the threads do not each read and write one part of their own, and all of it together", producer
        )
    destinations = tiles.destinations(rewriter)
    tiles.write_into([shared if at == result else value for at, value in enumerate(destinations)])
    if isinstance(tiles, StructuredTiles):
        op = tiles.op
        for position, (value, map) in enumerate(zip(op.inputs, op.maps, strict=False)):
            if value is destinations[result] and map is op.maps[op.input_count + result]:
                tiles.operands[position] = shared
    rewriter.before(slice)
    tile = tile_for_slice(tiles, result, slice, rewriter)
    rewriter.replace(slice, tile.values)
    rewriter.set_operand(container, init_position(container, shared), destinations[result])
    return Moved(tile.op, container)


def _copy_to_use(producer: Op, container: Op, rewriter: Rewriter) -> Moved:
    uses = [use for result in producer.results for use in reversed(result.uses) if container.contains(use[0])]
    if not uses or any(user is container for user, _ in uses):
        raise RefusalError("producer op use by containing op cannot be fused by cloning", producer)
    if not is_movable(producer):
        raise RefusalError("it has effects", producer)
    user, position = uses[0]
    rewriter.before(user.computation_point if isinstance(user, tensor.SliceInsertion) else user)
    copy = rewriter.clone(producer)
    rewriter.set_operand(user, position, copy.results[user.operands[position].index])
    return Moved(copy, container)
