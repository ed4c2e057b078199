"""Ops that read or write a window of a tensor."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.tensor.common import resized_splat
from pyopt.families.shaped import GRAMMAR, sizes_of
from pyopt.families.slicing import (
    SliceForm,
    SlicingOp,
    Window,
    rank_reduction,
    static_sizes,
    window_fields,
    without_axes,
)
from pyopt.interfaces.loops import combines_in_parallel, parallel_destination
from pyopt.interfaces.results import DestinationStyle, ReifiesShapes
from pyopt.ir import field
from pyopt.ir.constraints import A_RANKED_TENSOR
from pyopt.ir.core import IN_PLACE, Folded, Op, Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.rewrite.builder import Builder, FinishedByBuilder


class Slice(SlicingOp, FinishedByBuilder):
    """Relates a window of the `whole` tensor to a `part` that may leave out unit axes."""

    @property
    def whole(self) -> Value:
        raise NotImplementedError

    @property
    def part(self) -> Value:
        raise NotImplementedError

    @property
    def dropped_axes(self) -> list[int]:
        """The window's axes that the part leaves out: the first ones, where there is a choice."""
        sizes = self.static_sizes
        from_end = rank_reduction(sizes[::-1], self.part.type.shape[::-1]) or []
        return [len(sizes) - 1 - axis for axis in reversed(from_end)]

    @property
    def part_sizes(self) -> list[Mixed]:
        return without_axes(self.mixed_sizes, self.dropped_axes)

    @property
    def computation_point(self) -> Op:
        """The op before which its operands may be computed: nothing else can stand beside a parallel insertion."""
        return self if self.results or self.parent is None else self.parent

    def finish_building(self, builder: Builder) -> None:
        if self.whole.type.has_rank:
            self.unfold_empty_offsets(self.whole.type.shape, builder, self.computation_point)

    def verify_types(self) -> None:
        whole, part = self.whole.type, self.part.type
        self.verify_window(whole.rank)
        expected = whole.with_shape(self.static_sizes)
        if part.rank > expected.rank:
            raise self.plain_error("expected rank to be smaller or equal to the other rank. ")
        if rank_reduction(expected.shape, part.shape) is None:
            raise self.plain_error(f"expected type to be '{expected}' or a rank-reduced version. (size mismatch) ")
        if part.element is not whole.element:
            raise self.plain_error(f"expected element type to be '{whole.element}'")
        self.verify_bounds(whole.shape)


class ExtractSlice(Slice, SliceForm, ReifiesShapes, name="tensor.extract_slice"):
    traits = Trait.PURE
    result_name = "extracted_slice"
    source = field.operand(A_RANKED_TENSOR)
    offsets, sizes, strides = window_fields()
    extracted = field.result(A_RANKED_TENSOR)

    @classmethod
    def build(
        cls,
        source: Value,
        offsets: Sequence[Mixed],
        sizes: Sequence[Mixed],
        strides: Sequence[Mixed],
        type: Type | None = None,
    ) -> ExtractSlice:
        type = type or source.type.with_shape(static_sizes(sizes))
        return cls.with_window([source], Window(offsets, sizes, strides), [type])

    @property
    def whole(self) -> Value:
        return self.source

    @property
    def part(self) -> Value:
        return self.result

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        return [self.part_sizes]

    def fold(self) -> Folded:
        source, type = self.source, self.result.type
        if splat := resized_splat(source, type):
            return splat
        if source.type is type and self.window.covers(type.shape):
            return source
        insert = source.producer
        if isinstance(insert, InsertSlice) and insert.source.type is type and insert.window == self.window:
            return insert.source
        return None

    def is_speculatable(self) -> bool:
        return self.window.is_surely_inside(self.source.type.shape)


class SliceInsertion(Slice):
    syntax = GRAMMAR.rule("insert_slice_op")
    format = "$source into $dest$offsets $sizes $strides $attributes : $type(source) into $type(dest)"
    source, dest = field.operand(A_RANKED_TENSOR), field.operand(A_RANKED_TENSOR)
    offsets, sizes, strides = window_fields()

    @property
    def whole(self) -> Value:
        return self.dest

    @property
    def part(self) -> Value:
        return self.source


class InsertSlice(SliceInsertion, DestinationStyle, ReifiesShapes, name="tensor.insert_slice"):
    traits = Trait.PURE
    result_name = "inserted_slice"
    updated = field.result(A_RANKED_TENSOR, type=field.same_as("dest", "expected result type to match dest type"))

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        return [sizes_of(builder, self.dest)]

    def fold(self) -> Folded:
        source, dest, window = self.source, self.dest, self.window
        if source.type is dest.type and window.covers(dest.type.shape):
            return source
        earlier = dest.producer
        overwrites = earlier is not self and isinstance(earlier, InsertSlice) and earlier.window == window
        if overwrites and earlier and earlier.operands[0].type is source.type:
            self.set_operand(1, earlier.operands[1])
            return IN_PLACE
        extract = source.producer
        if isinstance(extract, ExtractSlice) and extract.source is dest and extract.window == window:
            return dest
        return dest if 0 in map(as_mixed, window.sizes) else None

    def is_speculatable(self) -> bool:
        return self.source.type.is_static and self.window.is_surely_inside(self.dest.type.shape)


class ParallelInsertSlice(SliceInsertion, name="tensor.parallel_insert_slice"):
    def verify(self) -> None:
        if self.parent is None or not combines_in_parallel(self.parent):
            parent = self.parent.name if self.parent else ""
            raise self.plain_error(f"expected InParallelOpInterface parent, got: '{parent}'")


parallel_destination.of(ParallelInsertSlice)(lambda op: op.dest)
