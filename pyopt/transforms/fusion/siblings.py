"""Fusions that do not put a producer's body into its consumer: side by side, and into a result's layout."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from pyopt.analysis.work import behind_reshapes, is_batched, only_moves_data
from pyopt.dialects.linalg import Generic
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.dominance import in_block_order
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.elementwise import FusionCandidate


class SiblingEdge(FusionCandidate):
    """An edge that carries no value: iteration i of the fused op is iteration i of both."""

    def __init__(self, later: Generic, earlier: Generic) -> None:
        super().__init__(later, 0, earlier)
        self.positions = []

    @cached_property
    def to_producer_loops(self) -> AffineMap:
        return AffineMap.identity(self.consumer.loop_count)

    def obstacle(self) -> str | None:
        first, second = self.producer, self.consumer
        if first.iterators != second.iterators or first.known_loop_sizes != second.known_loop_sizes:
            return "the loops differ"
        for loop, size in enumerate(first.known_loop_sizes):
            if size == DYNAMIC and _axes_of(first, loop).isdisjoint(_axes_of(second, loop)):
                return "a dynamic loop might differ in size"
        return None if is_effect_free(first) and is_effect_free(second) else "a body has effects"


def _axes_of(op: Generic, loop: int) -> set[tuple[object, int]]:
    pairs = zip(op.operands, op.maps, strict=True)
    return {(value, axis) for value, map in pairs for axis, dim in enumerate(map.result_dims) if dim == loop}


def siblings_before(op: Generic, most_uses: int) -> list[Generic]:
    """Earlier generics of the block, nearest first, that read an input of this op or another result of its producer."""
    found: dict[Generic, None] = {}
    for value in op.inputs if op.results else ():
        for related in value.producer.results if value.producer else (value,):
            for user, position in islice(related.uses, most_uses) if related.type.rank else ():
                if isinstance(user, Generic) and user.block is op.block and position < user.input_count:
                    found[user] = None
    return in_block_order([user for user in found if user.results and user.is_before(op)])[::-1]


@pattern(Generic)
def fold_transpose_into_producer(copy: Generic, rewriter: Rewriter) -> bool:
    """transpose(op(outs: fill)) is op(outs: fill) written through the transposed map, if op has no other user."""
    if len(copy.operands) != 2 or len(copy.results) != 1 or not only_moves_data(copy):
        return False
    op, (read, written) = copy.operands[0].producer, copy.maps
    if copy.yielded != copy.body.arguments[:1] or not (read.is_permutation and written.is_permutation):
        return False
    if not isinstance(op, Generic) or len(op.results) != 1 or op.use_count != 1 or op.block is not copy.block:
        return False
    if is_batched(op) and read.bare_dims[:-2] != written.bare_dims[:-2]:
        return decline("fuse", "each batch's result would no longer lie together", copy, op)
    fill = behind_reshapes(op.inits[0])
    if not (isinstance(fill, Generic) and len(fill.operands) == 1 and fill.maps[0].is_permutation):
        return False
    if not (only_moves_data(fill) and copy.is_all_parallel) or fill.reads(0) or not is_effect_free(op):
        return False
    assert read.inverse is not None
    to_new_axes = written.compose(read.inverse)
    if tuple([op.result.type.shape[axis] for axis in to_new_axes.bare_dims]) != copy.result.type.shape:
        return False
    accept("fuse", "transpose, into the producer's result map", copy, op)
    everywhere = [AffineMap.identity(copy.loop_count)]
    init = rewriter.add(Generic.build([], copy.inits, everywhere, copy.iterators, fill.regions[0].clone({})))
    maps = [*op.maps[:-1], to_new_axes.compose(op.maps[-1])]
    rewriter.location = op.location
    rewriter.replace(copy, Generic.build(op.inputs, [init], maps, op.iterators, op.regions[0].take()))
    rewriter.erase(op)
    return True
