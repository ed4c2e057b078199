"""Moves a slice above the op that makes its source, so that only the slice is computed."""

from __future__ import annotations

from pyopt.analysis.bodies import has_pure_body
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.interface import Box
from pyopt.transforms.tiling.structured import StructuredTiles
from pyopt.transforms.unit_dims.dropping import drop_loops
from pyopt.transforms.unit_dims.ranks import Slices


class _SizedAtTheOp(StructuredTiles):
    def loop_sizes(self, builder: Builder) -> list[Mixed]:
        """IREE asks for them just before the whole op, which shows in the order of the output."""
        with builder.excursion():
            builder.before(self.op)
            return super().loop_sizes(builder)


def slice_bubbling(control: Control) -> Pattern:
    @pattern(tensor.ExtractSlice)
    def slice_before_generic(op: tensor.ExtractSlice, rewriter: Rewriter) -> bool:
        """f(x)[window] is f(x[window]), if the strides are 1, each subscript is a loop and the body has no effects."""
        producer = op.source.producer
        if not isinstance(producer, Generic) or len(producer.results) != 1:
            return False
        if not (op.window.has_unit_strides and all(map.is_projected_permutation for map in producer.maps)):
            return decline("fuse", "the slice is strided, or a map is not a projected permutation", op, producer)
        if reason := control(op, 0) if has_pure_body(producer) else "the producer's body has effects":
            return decline("fuse", reason, op, producer)
        try:
            tile = _SizedAtTheOp(producer).tile_of_result(rewriter, 0, Box(op.mixed_offsets, op.mixed_sizes)).op
        except RefusalError as refusal:
            return decline("fuse", refusal.message, op, producer)
        accept("fuse", "slice, moved above its producer", op, producer)
        assert isinstance(tile, Generic)
        part = tile.result
        if dropped := [producer.maps[-1].bare_dims[axis] for axis in op.dropped_axes]:
            narrow = drop_loops(tile, dropped, Slices(), rewriter)
            if narrow:
                part = narrow.result
            else:
                window = [0] * part.type.rank, op.mixed_sizes, op.mixed_strides
                part = rewriter.add(tensor.ExtractSlice.build(part, *window, op.result.type))
        rewriter.replace(op, tensor.cast_to(rewriter, part, op.result.type))
        return True

    return slice_before_generic
