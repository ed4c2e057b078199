"""A window on a buffer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce

from pyopt.dialects.memref.layout import is_strided, plus, relaid, space_of, strided, times
from pyopt.families.buffers import layout_of
from pyopt.families.slicing import SliceForm, Window, rank_reduction, static_sizes, window_fields, without_axes
from pyopt.interfaces.sizes import result_sizes
from pyopt.ir import field
from pyopt.ir.attributes import StridedLayout
from pyopt.ir.constraints import A_MEMREF
from pyopt.ir.core import Folded, Value
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, MemRefType, Type
from pyopt.rewrite.builder import Builder, FinishedByBuilder


def window_type(source: Type, window: Window, dropped: Sequence[int] = ()) -> MemRefType:
    """The type of a window on a strided buffer, less some of its unit axes."""
    layout, (offsets, sizes, steps) = strided(source), map(static_sizes, window)
    offset = reduce(plus, map(times, offsets, layout.strides), layout.offset)
    strides = without_axes(map(times, layout.strides, steps), dropped)
    return relaid(source, without_axes(sizes, dropped), StridedLayout(strides, offset))


def _dropped_axes(full: Type, reduced: Type) -> list[int] | None:
    """Unit axes of `full` whose removal leaves the strides of `reduced`, the first ones where there is a choice."""
    strides, wanted = strided(full).strides, strided(reduced).strides
    dropped: list[int] = []
    left = list(zip(reduced.shape, wanted, strict=True))
    for axis in reversed(range(full.rank)):
        if left and left[-1] == (full.shape[axis], strides[axis]):
            left.pop()
        else:
            dropped.insert(0, axis)
    if not left and all(full.shape[axis] == 1 for axis in dropped):
        return dropped
    # Upstream also accepts a type whose sizes leave out other axes than its strides do.
    dropped = _surplus_unit_axes(full.shape, strides, wanted)
    return dropped if without_axes(strides, dropped) == list(wanted) else None


def _surplus_unit_axes(shape: Sequence[int], strides: Sequence[int], wanted: Sequence[int]) -> list[int]:
    """The first unit axes whose strides occur more often than they are wanted."""
    surplus, dropped = Counter(strides) - Counter(wanted), []
    for axis, stride in enumerate(strides):
        if shape[axis] == 1 and surplus[stride]:
            surplus[stride] -= 1
            dropped.append(axis)
    return dropped


class SubView(SliceForm, FinishedByBuilder, name="memref.subview"):
    traits = Trait.PURE
    result_name = "subview"
    source = field.operand(A_MEMREF)
    offsets, sizes, strides = window_fields()
    view = field.result(A_MEMREF)

    @classmethod
    def build(
        cls,
        source: Value,
        offsets: Sequence[Mixed],
        sizes: Sequence[Mixed],
        strides: Sequence[Mixed],
        shape: Sequence[int] | None = None,
    ) -> SubView:
        """`shape` is that of the result, if it leaves out unit axes."""
        window = Window(offsets, sizes, strides)
        dropped = () if shape is None else rank_reduction(window.shape, shape) or ()
        return cls.with_window([source], window, [window_type(source.type, window, dropped)])

    @property
    def dropped_axes(self) -> list[int]:
        """Where several choices give the result's type, this is upstream's, which goes by the source's strides."""
        source, type = self.source.type, self.view.type
        if type.rank == source.rank:
            return []
        full, wanted = window_type(source, self.window), strided(type).strides
        dropped = _surplus_unit_axes(full.shape, strided(source).strides, wanted)
        kept = without_axes(zip(full.shape, strided(full).strides, strict=True), dropped)
        return dropped if kept == list(zip(type.shape, wanted, strict=True)) else _dropped_axes(full, type) or []

    @property
    def mixed_result_sizes(self) -> list[Mixed]:
        """The result's sizes. Only unit axes are dropped, so the dynamic sizes keep their order."""
        return merge_mixed(self.view.type.shape, self.sizes)

    def finish_building(self, builder: Builder) -> None:
        source = self.source.type
        if source.has_rank and self.unfold_empty_offsets(source.shape, builder, self):
            layout = StridedLayout(strided(self.view.type).strides, strided(window_type(source, self.window)).offset)
            self.view.type = relaid(self.view.type, self.view.type.shape, layout)

    def verify_types(self) -> None:
        source, type = self.source.type, self.view.type
        self.verify_window(source.rank)
        if space_of(source) is not space_of(type):
            raise self.plain_error(
                f"different memory spaces specified for base memref type '{source}' and subview memref type '{type}'"
            )
        if not is_strided(source):
            raise self.plain_error(f"base type '{source}' is not strided")
        full = window_type(source, self.window)
        mismatch = f"expected result type to be '{full}' or a rank-reduced version. (mismatch of result"
        if type.rank > full.rank:
            raise self.plain_error(f"expected result rank to be smaller or equal to the source rank, but got '{type}'")
        if rank_reduction(full.shape, type.shape) is None:
            raise self.plain_error(f"{mismatch} sizes), but got '{type}'")
        if type.element is not full.element:
            raise self.plain_error(f"expected result element type to be '{full.element}', but got '{type}'")
        if not is_strided(type) or strided(type).offset != strided(full).offset or _dropped_axes(full, type) is None:
            raise self.plain_error(f"{mismatch} layout), but got '{type}'")
        self.verify_bounds(source.shape)

    def fold(self) -> Folded:
        """A window that has the static type of its source is the source; so is the whole of another window."""
        source, type, window = self.source, self.view.type, self.window
        if source.type is not type:
            return None
        layout = strided(type)
        if type.is_static and (not layout_of(type) or DYNAMIC not in (layout.offset, *layout.strides)):
            return source
        outer = source.producer
        is_whole = isinstance(outer, SubView) and outer.mixed_sizes == window.sizes
        return source if is_whole and window.has_zero_offsets and window.has_unit_strides else None

    def is_speculatable(self) -> bool:
        return self.window.is_surely_inside(self.source.type.shape)


result_sizes.of(SubView)(lambda op: op.mixed_result_sizes)
