"""Edits that shrink static sizes, along with all that must change with them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from pyopt.dialects.arith.constant import Constant
from pyopt.dialects.linalg.structured import Structured
from pyopt.families.reshaping import Expand, Regroup
from pyopt.families.slicing import SlicingOp
from pyopt.hunting.reducing.edits import Edit, update_signature
from pyopt.interpreter.functions import functions_of
from pyopt.ir.arrays import dense
from pyopt.ir.attributes import DenseArray, IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.elements import DenseElements, ElementsAttr, ResourceElements
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType, RankedTensorType, VectorType

Axis: TypeAlias = tuple[Value, int]
_RANKED = RankedTensorType, MemRefType, VectorType


class _Shrinking(NamedTuple):
    root: Op
    axes: list[Axis]
    size: int
    moves_constants: bool = False
    """Whether index constants that equal the old size, such as loop bounds, take the new one too."""


def values_in(op: Op) -> list[Value]:
    """Those that it defines, but not those of the ops inside it."""
    return [*op.results, *[value for region in op.regions for block in region.blocks for value in block.arguments]]


def _axes(values: Sequence[Value]) -> list[Axis]:
    return [(value, axis) for value in values if isinstance(value.type, _RANKED) for axis in range(value.type.rank)]


def _size(axis: Axis) -> int:
    return axis[0].type.shape[axis[1]]


def _by_size(axes: Sequence[Axis]) -> dict[int, list[Axis]]:
    found: dict[int, list[Axis]] = {}
    for axis in axes:
        found.setdefault(_size(axis), []).append(axis)
    return found


def _regrouped(op: Regroup) -> Iterator[tuple[Axis, list[Axis]]]:
    """Each collapsed axis, with the expanded ones whose product it is."""
    collapsed, expanded = (op.src, op.result) if isinstance(op, Expand) else (op.result, op.src)
    for axis, group in enumerate(op.groups):
        yield (collapsed, axis), [(expanded, part) for part in group]


def _ties(op: Op) -> Iterator[list[Axis]]:
    """Lists of axes that must keep one size. For an op that does not say, all that have one size now."""
    if isinstance(op, Structured):
        loops: dict[int | None, list[Axis]] = {}
        for value, map in zip(op.operands, op.maps, strict=True):
            for axis, loop in zip(_axes([value]), map.result_dims, strict=False):
                loops.setdefault(loop, []).append(axis)
        loops.pop(None, None)
        yield from loops.values()
        for result, init in zip(op.results, op.inits, strict=False):
            yield from [list(pair) for pair in zip(_axes([result]), _axes([init]), strict=True)]
    elif isinstance(op, Regroup):
        yield from [[whole, *parts] for whole, parts in _regrouped(op) if len(parts) == 1]
    elif op.results or (op.operands and op.next):
        ends = [block.last for region in op.regions for block in region.blocks if block.last]
        yielded = [value for end in ends for value in end.operands]
        yield from _by_size(_axes([*op.operands, *values_in(op), *yielded])).values()


def _tied_axes(root: Op) -> dict[Axis, list[Axis]]:
    """For each axis, all that are tied to it. They share that list."""
    ops = root.walk()
    groups = {axis: [axis] for op in ops for axis in _axes(values_in(op))}
    for first, *others in [tie for op in ops for tie in _ties(op)]:
        for other in others:
            small, large = sorted([groups[first], groups[other]], key=len)
            if small is not large:
                large += small
                groups.update(dict.fromkeys(small, large))
    return groups


def _smaller(size: int) -> list[int]:
    return sorted({new for new in (1, 2, 3, size // 2, size - 1 if size < 16 else size * 3 // 4) if 0 < new < size})


def _of_equal_size(root: Op) -> list[_Shrinking]:
    groups = _by_size(_axes([value for op in root.walk() for value in values_in(op)]))
    sizes = sorted(groups, reverse=True)
    return [_Shrinking(root, groups[size], new, moves_constants=True) for size in sizes for new in _smaller(size)]


def _of_tied_axes(root: Op) -> list[_Shrinking]:
    groups = [group for axis, group in _tied_axes(root).items() if axis == group[0]]
    return [_Shrinking(root, group, new) for group in groups for new in _smaller(max(map(_size, group)))]


def _set_size(axes: Sequence[Axis], size: int) -> None:
    for value, axis in axes:
        type = value.type
        assert isinstance(type, _RANKED)
        shape = [size if at == axis and old != DYNAMIC else old for at, old in enumerate(type.shape)]
        value.type = (
            MemRefType(shape, type.element, type.layout, type.space)
            if isinstance(type, MemRefType)
            else type.with_shape(shape)
        )


def _cropped(data: ElementsAttr, value: Value) -> ElementsAttr:
    if isinstance(data, DenseElements) and data.is_splat:
        return data.reshaped(value.type)
    if isinstance(data, ResourceElements) and data.resource.hex is None:
        return ResourceElements(value.type, data.resource)
    return dense(data.to_numpy()[tuple(map(slice, value.type.shape))], value.type)


def _shrink(shrinkings: Sequence[_Shrinking]) -> None:
    ((root, axes, new_size, moves_constants),) = shrinkings
    ops, tied, old_size = root.walk(), _tied_axes(root), max(map(_size, axes))
    old_shapes = {value: value.type.shape for value, _ in tied}
    _set_size(axes, new_size)
    products = [product for op in ops if isinstance(op, Regroup) for product in _regrouped(op)]
    for whole, parts in products + products[::-1]:
        sizes = [*map(_size, parts)]
        if DYNAMIC not in sizes and math.prod(sizes) < _size(whole):
            _set_size(tied[whole], math.prod(sizes))
    for op in ops:
        touched = _axes([*op.operands, *op.results])
        _update_attributes(op, {old_shapes[value][axis]: _size((value, axis)) for value, axis in touched}.get)
        if moves_constants and isinstance(op, Constant) and op.value is IntegerAttr(old_size, INDEX):
            op.set_attribute("value", IntegerAttr(new_size, INDEX))
    for function in functions_of(root).values():
        update_signature(function)


def _update_attributes(op: Op, resized: Callable[[int, int], int]) -> None:
    if isinstance(op, Constant) and isinstance(op.value, ElementsAttr) and op.value.type is not op.result.type:
        op.set_attribute("value", _cropped(op.value, op.result))
    elif isinstance(op, Expand):
        op.set_attribute("static_output_shape", DenseArray(op.result.type.shape))
    elif isinstance(op, SlicingOp):
        op.set_attribute("static_sizes", DenseArray([resized(size, size) for size in op.static_sizes]))


_edit = partial(Edit, "shrinking shapes", apply=_shrink, one_at_a_time=True)
SHAPE_EDITS = [_edit(_of_equal_size), _edit(_of_tied_axes)]
