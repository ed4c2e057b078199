"""Ops that name a window by offsets, sizes and strides, and the unit axes that such a window may drop."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyopt.families.shaped import GRAMMAR
from pyopt.interfaces.memory import viewed
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import Attributes, DenseArray
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, as_mixed, constant_int, merge_mixed, split_mixed
from pyopt.ir.types import DYNAMIC, Type
from pyopt.syntax.forms import CustomOp

if TYPE_CHECKING:
    from pyopt.rewrite.builder import Builder

    ASlicingOp = TypeVar("ASlicingOp", bound="SlicingOp")

Item = TypeVar("Item")
_PARTS = "offsets", "sizes", "strides"


def static_sizes(items: Iterable[Mixed]) -> tuple[int, ...]:
    return split_mixed(items)[0]


def fold_constants(items: Iterable[Mixed], *, negative: bool = False) -> list[Mixed]:
    """Replace constant values by their numbers. A negative one is replaced only if `negative` is set."""
    numbers = [(constant_int(item), item) for item in items]
    return [item if number in (None, DYNAMIC) or (number < 0 and not negative) else number for number, item in numbers]


def rank_reduction(full: Sequence[int], reduced: Sequence[int]) -> list[int] | None:
    """Unit axes of `full` whose removal gives `reduced`, the last ones where there is a choice; or None."""
    dropped: list[int] = []
    for axis, size in enumerate(full):
        position = axis - len(dropped)
        if position >= len(reduced) or reduced[position] != size:
            if size != 1:
                return None
            dropped.append(axis)
    return dropped if len(full) - len(dropped) == len(reduced) else None


def without_axes(items: Iterable[Item], axes: Sequence[int]) -> list[Item]:
    return [item for axis, item in enumerate(items) if axis not in axes]


class Window(NamedTuple):
    """Along each axis, the positions `offset + i * stride` for `i` below `size`."""

    offsets: Sequence[Mixed]
    sizes: Sequence[Mixed]
    strides: Sequence[Mixed]

    @property
    def shape(self) -> tuple[int, ...]:
        return static_sizes(self.sizes)

    @property
    def has_unit_strides(self) -> bool:
        return all(as_mixed(stride) == 1 for stride in self.strides)

    @property
    def has_zero_offsets(self) -> bool:
        return all(as_mixed(offset) == 0 for offset in self.offsets)

    def covers(self, shape: Sequence[int]) -> bool:
        """Whether it is provably the whole of a static shape, in order."""
        return self.has_zero_offsets and self.has_unit_strides and [*map(as_mixed, self.sizes)] == [*shape]

    def is_surely_inside(self, shape: Sequence[int]) -> bool:
        for limit, *numbers in zip(shape, *[map(constant_int, part) for part in self], strict=True):
            match numbers:
                case int(offset), int(size), int(stride) if size >= 0:
                    if not (0 <= offset < limit and 0 <= offset + max(size - 1, 0) * stride < limit):
                        return False
                case _:
                    return False
        return True

    def overrun(self, shape: Sequence[int]) -> str | None:
        """An error message if the window's static numbers reach outside the shape, otherwise None."""
        for axis, (limit, offset, size, stride) in enumerate(zip(shape, *map(static_sizes, self), strict=True)):
            if DYNAMIC in (limit, offset):
                continue
            if offset >= limit:
                return f"offset {axis} is out-of-bounds: {offset} >= {limit}"
            if DYNAMIC not in (size, stride) and (last := offset + (size - 1) * stride) >= limit:
                return f"slice along dimension {axis} runs out-of-bounds: {last} >= {limit}"
        return None

    def empty_overruns(self, shape: Sequence[int]) -> list[int]:
        """The axes that count as overrun, though the window may take nothing along them."""
        axes = enumerate(zip(shape, *self, strict=True))
        return [
            axis
            for axis, (limit, offset, size, stride) in axes
            if (size == 0 or isinstance(size, Value)) and Window([offset], [size], [stride]).overrun([limit])
        ]

    def fold_constants(self) -> Window | None:
        """The first of the three lists to hold constant values, with numbers in their place; None if none does."""
        for part, items in zip(_PARTS, self, strict=True):
            folded = fold_constants(items, negative=part == "strides")
            if folded != list(items):
                return self._replace(**{part: folded})
        return None

    def split(self) -> tuple[list[list[Value]], Attributes]:
        """The three operand groups and the three attributes that hold it."""
        statics, groups = zip(*map(split_mixed, self), strict=True)
        return list(groups), _window_attributes(statics)


@cache
def _window_attributes(statics: tuple[tuple[int, ...], ...]) -> Attributes:
    return {f"static_{name}": DenseArray(static) for name, static in zip(_PARTS, statics, strict=True)}


def window_fields() -> tuple[list[Value], list[Value], list[Value]]:
    """Declares the operand groups `offsets`, `sizes` and `strides`."""
    offsets, sizes, strides = (field.operands(AN_INDEX, static=f"static_{part}") for part in _PARTS)
    return offsets, sizes, strides


class SlicingOp(CustomOp):
    """A subclass declares its operands, ending in the groups `offsets`, `sizes` and `strides`."""

    offsets: list[Value]
    sizes: list[Value]
    strides: list[Value]
    static_offsets, static_sizes, static_strides = field.integers(), field.integers(), field.integers()

    @classmethod
    def with_window(
        cls: type[ASlicingOp], leading: Sequence[Value], window: Window, result_types: Sequence[Type]
    ) -> ASlicingOp:
        groups, attributes = window.split()
        return cls.from_groups([*[[value] for value in leading], *groups], result_types, attributes)

    @property
    def mixed_offsets(self) -> list[Mixed]:
        return merge_mixed(self.static_offsets, self.offsets)

    @property
    def mixed_sizes(self) -> list[Mixed]:
        return merge_mixed(self.static_sizes, self.sizes)

    @property
    def mixed_strides(self) -> list[Mixed]:
        return merge_mixed(self.static_strides, self.strides)

    @property
    def window(self) -> Window:
        return Window(self.mixed_offsets, self.mixed_sizes, self.mixed_strides)

    def verify_window(self, rank: int, offset_count: int | None = None) -> None:
        """Check the lists' lengths and signs. There is an offset for each axis unless `offset_count` says not."""
        static = self.static_offsets, self.static_sizes, self.static_strides
        for part, numbers, values in zip(_PARTS, static, (self.offsets, self.sizes, self.strides), strict=True):
            if numbers.count(DYNAMIC) != len(values):
                raise self.plain_error(
                    f"expected the number of '{part}' to match the number of dynamic entries in 'static_{part}' "
                    f"({len(values)} vs {numbers.count(DYNAMIC)})"
                )
        counts = rank if offset_count is None else offset_count, rank, rank
        for first in (1,) if len(static[0]) == counts[0] == 1 else (0, 1):
            if len(static[first]) != len(static[first + 1]):
                raise self.plain_error(
                    f"expected mixed {_PARTS[first]} rank to match mixed {_PARTS[first + 1]} rank ({len(static[first])}"
                    f" vs {len(static[first + 1])}) so the rank of the result type is well-formed."
                )
        for part, numbers, count in zip(_PARTS, static, counts, strict=True):
            if len(numbers) != count:
                raise self.plain_error(f"expected {count} {part[:-1]} values, got {len(numbers)}")
        for part, numbers in zip(_PARTS[:2], static, strict=False):
            for number in numbers:
                if number < 0 and number != DYNAMIC:
                    raise self.plain_error(f"expected {part} to be non-negative, but got {number}")

    def unfold_empty_offsets(self, shape: Sequence[int], builder: Builder, before: Op) -> bool:
        """Give as a value each offset at which an empty window may lie, but which the verifier refuses as a number.

        That is an offset at the end of its axis, as any is on an axis of size 0. True if there was one.
        """
        offsets = self.static_offsets
        if len(offsets) != len(shape) or not any(0 <= limit <= at for limit, at in zip(shape, offsets, strict=True)):
            return False
        window = self.window
        axes = window.empty_overruns(shape)
        with builder.excursion():
            builder.before(before)
            spelled = [builder.index(at) if axis in axes else at for axis, at in enumerate(window.offsets)]
        groups, attributes = window._replace(offsets=spelled).split()
        leading = self.operands[: len(self.operands) - len(self.offsets + self.sizes + self.strides)]
        self.set_operands(chain(leading, *groups), (*[1] * len(leading), *map(len, groups)))
        self.set_attribute("static_offsets", attributes["static_offsets"])
        return bool(axes)

    def verify_bounds(self, shape: Sequence[int]) -> None:
        if message := self.window.overrun(shape):
            raise self.plain_error(message)


class SliceForm(SlicingOp):
    syntax = GRAMMAR.rule("slice_op")
    format = "$source$offsets $sizes $strides $attributes : $type(source) to $type(results)"


size_operands.of(SlicingOp)(index_operands)
viewed.of(SliceForm)(lambda op: op.operands[0])
