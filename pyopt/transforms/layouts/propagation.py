"""Moves packs up and unpacks down through generics, so that more of a program runs in the packed layout."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bodies import has_pure_body
from pyopt.analysis.coverage import reaches_every_element
from pyopt.dialects import tensor
from pyopt.dialects.linalg import PARALLEL, Generic
from pyopt.dialects.linalg.packing import Layout, Pack, Relayout, UnPack
from pyopt.ir.affine_expr import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import POISON
from pyopt.ir.core import Value
from pyopt.ir.dominance import is_available
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.interchange import interchange_obstacle
from pyopt.transforms.layouts.padding_values import padding_obstacle, padding_scalar
from pyopt.transforms.layouts.relayouts import divides, packed_empty


class LoopLayout(NamedTuple):
    """One operand's layout, said of the loops, so that each other operand can follow it."""

    tiles: dict[int, Mixed]
    """The tile of each tiled loop, in the order of the new inner loops."""
    order: list[int]
    """The old loop for each outer loop; empty for the identity."""

    def of_operand(self, map: AffineMap) -> tuple[Layout, AffineMap]:
        """The layout of an operand that has this map, and its map afterwards."""
        loops = [loop for loop in self.tiles if loop in map.bare_dims]
        inner = [Dim(map.dim_count + list(self.tiles).index(loop)) for loop in loops]
        outer, axis_order = list(map.results), []
        if self.order:
            outer = [expr.substitute([Dim(place) for place in inverted(self.order)]) for expr in outer]
        if self.order and len(outer) + len(inner) > 1:
            # The axes that loops index directly follow the loops' new order, and the others keep their places.
            direct = [axis for axis, loop in enumerate(map.result_dims) if loop is not None]
            ordered = iter(sorted(direct, key=lambda axis: self.order.index(map.bare_dims[direct.index(axis)])))
            axis_order = [next(ordered) if axis in direct else axis for axis in range(len(outer))]
            outer = permuted(outer, axis_order)
        layout = Layout(
            [map.result_dims.index(loop) for loop in loops], [self.tiles[loop] for loop in loops], axis_order
        )
        return layout, AffineMap(map.dim_count + len(self.tiles), outer + inner)


def reads_by_position(op: Generic) -> bool:
    return any(isinstance(step, tensor.Extract) for step in op.body.ops) or bool(op.index_ops)


def overwrites_init(op: Generic) -> bool:
    """Whether nothing of its one init shows in the result."""
    return not op.reads(op.input_count) and reaches_every_element(op, op.input_count)


def _loop_layout(op: Generic, position: int, relayout: Relayout) -> LoopLayout | None:
    """None unless tiled axes follow parallel loops that every operand has directly and once at most."""
    dims, layout = op.maps[position].result_dims, relayout.layout
    if len(op.results) != 1 or reads_by_position(op) or not has_pure_body(op):
        return None
    tiles = {}
    for axis, tile in zip(layout.tiled_axes, layout.tiles, strict=True):
        loop = dims[axis]
        if loop is None or op.iterators[loop] != PARALLEL or not (isinstance(tile, int) or is_available(tile, op)):
            return None
        if any([expr for expr in map.results if loop in expr.dims] not in ([], [Dim(loop)]) for map in op.maps):
            return None
        tiles[loop] = tile
    if any(dims[axis] is None and axis != place for place, axis in enumerate(layout.outer_order)):
        return None
    moved = [loop for loop in permuted(dims, layout.outer_order) if loop is not None]
    if len(set(moved)) < len(moved):
        return None
    places = iter(moved)
    order = [next(places) if loop in moved else loop for loop in range(op.loop_count)] if moved else []
    return None if interchange_obstacle(op, [*(order or range(op.loop_count)), *tiles]) else LoopLayout(tiles, order)


def _pack_operand(op: Generic, position: int, loops: LoopLayout, rewriter: Rewriter) -> Pack | None:
    """Any padding is poison, which goes only to elements that the unpack drops."""
    operand, (layout, _) = op.operands[position], loops.of_operand(op.maps[position])
    if not (layout.tiled_axes or layout.outer_order):
        return None
    dest = packed_empty(rewriter, operand, layout)
    padding = padding_scalar(rewriter, POISON, operand.type.element)
    return rewriter.insert(Pack.build(operand, dest, layout, padding))


def _packed_generic(op: Generic, inputs: Sequence[Value], init: Value, loops: LoopLayout, rewriter: Rewriter) -> Value:
    maps = [loops.of_operand(map)[1] for map in op.maps]
    iterators = [*permuted(op.iterators, loops.order or range(op.loop_count)), *[PARALLEL] * len(loops.tiles)]
    return rewriter.add(Generic.build(inputs, [init], maps, iterators, op.regions[0].clone({}), op.attributes))


def _pack_inputs(op: Generic, loops: LoopLayout, rewriter: Rewriter) -> list[Value]:
    packs = [_pack_operand(op, position, loops, rewriter) for position in range(op.input_count)]
    return [pack.result if pack else value for pack, value in zip(packs, op.inputs, strict=True)]


@pattern(Pack)
def pack_before_generic(pack: Pack, rewriter: Rewriter) -> bool:
    """pack(generic(x)) is generic'(pack(x)), if the pack pads nothing and the body does not depend on position."""
    op, dest = pack.source.producer, pack.dest
    if not isinstance(op, Generic) or op.use_count != 1 or pack.padding_value or len(dest.uses) != 1:
        return False
    loops = _loop_layout(op, op.input_count, pack)
    empty = dest.producer if isinstance(dest.producer, tensor.Empty) else None
    if loops is None or not all(is_available(value, op) for value in (empty.operands if empty else [dest])):
        return False
    accept("pack", "the pack moved above its producer", pack, op)
    rewriter.before(op)
    if empty:
        dest = rewriter.clone(empty).result
    init = _pack_operand(op, op.input_count, loops, rewriter)
    if not (isinstance(op.inits[0].producer, tensor.Empty) or overwrites_init(op)):
        dest = init.result if init else op.inits[0]
    result = _packed_generic(op, _pack_inputs(op, loops, rewriter), dest, loops, rewriter)
    rewriter.replace(pack, tensor.cast_to(rewriter, result, pack.result.type))
    return True


@pattern(Generic)
def unpack_after_generic(op: Generic, rewriter: Rewriter) -> bool:
    """generic(unpack(x)) is unpack(generic'(x)), if the body is harmless on what the unpack drops."""
    unpacked = [position for position, value in enumerate(op.operands) if isinstance(value.producer, UnPack)]
    unpack = op.operands[unpacked[0]].producer if len(unpacked) == 1 else None
    loops = _loop_layout(op, unpacked[0], unpack) if isinstance(unpack, UnPack) else None
    if loops is None or not isinstance(unpack, UnPack):
        return False
    ragged = [loop for loop, tile in loops.tiles.items() if not divides(tile, op.known_loop_sizes[loop])]
    if obstacle := padding_obstacle(op, ragged, [POISON] * len(op.operands)):
        return decline("pack", obstacle, op, unpack)
    accept("pack", "the unpack moved below its consumer", op, unpack)
    init = _pack_operand(op, op.input_count, loops, rewriter)
    operands = [*_pack_inputs(op, loops, rewriter), init.result if init else op.inits[0]]
    operands[unpacked[0]] = unpack.source
    if init and (isinstance(op.inits[0].producer, tensor.Empty) or overwrites_init(op)):
        operands[-1] = init.dest
    result = _packed_generic(op, operands[:-1], operands[-1], loops, rewriter)
    rewriter.replace(op, UnPack.build(result, init.source, init.layout) if init else result)
    return True
