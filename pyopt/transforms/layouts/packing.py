"""Runs a structured op on packed operands: loop i becomes a loop over tiles and a loop within one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import affine
from pyopt.dialects.linalg import Generic, Index, Structured
from pyopt.dialects.linalg.packing import Layout, Pack, UnPack
from pyopt.ir.affine_expr import Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Value
from pyopt.ir.dominance import is_available
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import permuted
from pyopt.transforms.interchange import interchange_obstacle
from pyopt.transforms.layouts.padding_values import harmless_padding, padding_obstacle, padding_scalar, zero_of
from pyopt.transforms.layouts.relayouts import divides, new_pack, packed_empty
from pyopt.transforms.refusal import RefusalError


class Packed(NamedTuple):
    op: Generic
    packs: list[Pack | None]
    """One for each operand; None where it follows no packed loop."""


class Transposed(NamedTuple):
    op: Generic
    pack: Pack
    unpacks: list[UnPack]


def _tiled_loops(tiles: Sequence[Mixed]) -> list[int]:
    return [loop for loop, tile in enumerate(tiles) if constant_int(tile) != 0]


def check_packing(op: Structured, tiles: Sequence[Mixed]) -> list[Attribute]:
    """Refuse where `pack` would, and otherwise give each operand's padding."""
    if not op.results:
        raise RefusalError("only an op on tensors can be packed", op)
    loops = _tiled_loops(tiles)
    for loop in loops:
        tile = tiles[loop]
        if (constant_int(tile) or 0) < 0:
            raise RefusalError(f"the tile of loop {loop} is negative", op)
        if isinstance(tile, Value) and not is_available(tile, op):
            raise RefusalError(f"the tile of loop {loop} is computed after the op", op)
        for map in op.maps:
            if [expr for expr in map.results if loop in expr.dims] not in ([], [Dim(loop)]):
                raise RefusalError(f"loop {loop} must index each operand directly, and once at most", op)
    order = [*range(op.loop_count), *loops]
    if order != sorted(order) and (obstacle := interchange_obstacle(op, order)):
        raise RefusalError(obstacle, op)
    ragged = [loop for loop in loops if not divides(tiles[loop], op.known_loop_sizes[loop])]
    values = harmless_padding(op, ragged)
    if values is None:
        zeros = [zero_of(operand.type.element) for operand in op.operands]
        raise RefusalError(f"the last tile needs padding, but {padding_obstacle(op, ragged, zeros)}", op)
    return values


def pack(op: Structured, tiles: Sequence[Mixed], rewriter: Rewriter) -> Packed:
    """op(x, y) is unpack(op'(pack(x), pack(y))). There is one tile size for each loop, and 0 leaves the loop whole.

    A packed loop must index operands directly. Partial tiles need a padding that changes no result, and a
    reduction that gets a new order must allow that.
    """
    paddings, loops = check_packing(op, tiles), _tiled_loops(tiles)
    rewriter.before(op)
    packs: list[Pack | None] = []
    maps = []
    for operand, map, padding in zip(op.operands, op.maps, paddings, strict=True):
        own = [loop for loop in loops if loop in map.used_dims]
        inner = [Dim(op.loop_count + loops.index(loop)) for loop in own]
        maps.append(AffineMap(op.loop_count + len(loops), [*map.results, *inner]))
        layout = Layout([map.result_dims.index(loop) for loop in own], [tiles[loop] for loop in own])
        packs.append(_pack_operand(operand, layout, padding, rewriter) if own else None)

    operands = [made.result if made else operand for made, operand in zip(packs, op.operands, strict=True)]
    iterators = [*op.iterators, *permuted(op.iterators, loops)]
    count, outer_count = op.input_count, op.loop_count
    new = rewriter.insert(Generic.build(operands[:count], operands[count:], maps, iterators, op.regions[0].take()))
    results = [
        rewriter.add(UnPack.build(result, made.source, made.layout)) if made else result
        for result, made in zip(new.results, packs[count:], strict=True)
    ]
    rewriter.replace(op, results)
    for inner_loop, loop in enumerate(loops, outer_count):
        _restore_index(new, loop, inner_loop, tiles[loop], rewriter)
    return Packed(new, packs)


def _pack_operand(operand: Value, layout: Layout, padding: Attribute, rewriter: Rewriter) -> Pack:
    dest = packed_empty(rewriter, operand, layout)
    is_static = operand.type.is_static and None not in map(constant_int, layout.tiles)
    is_full = is_static and not layout.has_partial_tile(operand.type, dest.type)
    scalar = None if is_full else padding_scalar(rewriter, padding, operand.type.element)
    return rewriter.insert(Pack.build(operand, dest, layout, scalar))


def _restore_index(op: Generic, outer: int, inner: int, tile: Mixed, rewriter: Rewriter) -> None:
    """index(i) = index(outer) * tile + index(inner)"""
    for index in [index for index in op.index_ops if index.dim.value == outer]:
        with rewriter.excursion():
            rewriter.before(index)
            parts = [rewriter.add(Index.build(loop)) for loop in (outer, inner)]
            whole = affine.composed_apply(rewriter, Dim(0) * Symbol(0) + Dim(1), [*parts, tile])
            rewriter.replace(index, rewriter.index(whole))


def transpose_pack(pack: Pack, outer: Sequence[int], inner: Sequence[int], rewriter: Rewriter) -> Transposed:
    """Reorder the outer axes and the tile's axes of a pack whose one use is by a structured op. () keeps an order.

    The op's map makes up for it. If the pack is an init, only unpacks may read that result, and they change too.
    """
    [(op, position)] = pack.result.uses
    assert isinstance(op, Structured)
    readers = list(op.results[position - op.input_count].uses) if position >= op.input_count else []
    unpacks = [user for user, operand in readers if isinstance(user, UnPack) and operand == 0]
    if len(unpacks) < len(readers):
        raise RefusalError("an op other than an unpack reads the packed result", op)
    rank, count = pack.source.type.rank, len(pack.inner_dims_pos)
    if any(unpack.dest.type.rank != rank for unpack in unpacks):
        raise RefusalError("the result is unpacked to another rank than its init was packed from", op)
    outer, inner = outer or range(rank), inner or range(count)

    def reordered(layout: Layout) -> Layout:
        axes, tiles = permuted(layout.tiled_axes, inner), permuted(layout.tiles, inner)
        return Layout(axes, tiles, permuted(layout.order(rank), outer))

    rewriter.before(pack)
    operands, maps = list(op.operands), list(op.maps)
    operands[position] = new_pack(rewriter, pack.source, reordered(pack.layout), pack.padding_value)
    new_pack_op = operands[position].producer
    assert isinstance(new_pack_op, Pack)
    axes = [*outer, *[rank + axis for axis in inner]]
    maps[position] = maps[position].with_results(permuted(maps[position].results, axes))
    rewriter.before(op)
    inputs, inits = operands[: op.input_count], operands[op.input_count :]
    new = Generic.build(inputs, inits, maps, op.iterators, op.regions[0].take())
    rewriter.replace(op, new)
    new_unpacks = []
    for unpack in unpacks:
        rewriter.before(unpack)
        new_unpacks.append(unpack.rebuilt(unpack.source, unpack.dest, reordered(unpack.layout)))
        rewriter.replace(unpack, new_unpacks[-1])
    rewriter.replace(pack, new_pack_op)
    return Transposed(new, new_pack_op, new_unpacks)
