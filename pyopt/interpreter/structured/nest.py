"""A structured op's loop nest at run time, and its operands as the loops see them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from pyopt.dialects.linalg.structured import Structured, scalar_type
from pyopt.interpreter.errors import Conflict, UndefinedBehaviour
from pyopt.interpreter.indexing import evaluate
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.values import Array, Shape, check_size
from pyopt.ir.affine_expr import Add, AffineExpr, Const, Dim, Mul
from pyopt.ir.affine_map import AffineMap

Box = Sequence[slice]
"""A part of the nest: a start and a stop for each loop."""


class Linear(NamedTuple):
    offset: int
    factors: dict[int, int]
    """By loop, none of them zero."""


@cache
def linear_form(expr: AffineExpr) -> Linear | None:
    match expr:
        case Const(value):
            return Linear(value, {})
        case Dim(loop):
            return Linear(0, {loop: 1})
        case Mul(term, Const(scale)) if scale and (form := linear_form(term)):
            return Linear(form.offset * scale, {loop: factor * scale for loop, factor in form.factors.items()})
        case Add(lhs, rhs) if (a := linear_form(lhs)) and (b := linear_form(rhs)):
            sums = {loop: a.factors.get(loop, 0) + b.factors.get(loop, 0) for loop in sorted(expr.dims)}
            return Linear(a.offset + b.offset, sums) if all(sums.values()) else None
    return None


@cache
def determined_loops(map: AffineMap) -> frozenset[int]:
    """The loops whose value can be read off one subscript. Points that differ in one reach different elements."""
    forms = [linear_form(expr) for expr in map.results]
    return frozenset([loop for form in forms if form and len(form.factors) == 1 for loop in form.factors])


def coordinates(box: Box, loop: int) -> Data:
    """The values of a loop, along its own axis."""
    return np.arange(box[loop].start, box[loop].stop).reshape([-1 if axis == loop else 1 for axis in range(len(box))])


class Nest:
    """Building one checks that the operands agree on the loops' sizes and that every access is in bounds."""

    def __init__(self, op: Structured, frame: Frame, operands: Sequence[Array]) -> None:
        self.op, self.frame, self.operands = op, frame, operands
        self.maps = op.maps
        self.sizes = self._loop_sizes()
        self.points = math.prod(self.sizes)
        self.whole: Box = [slice(0, size) for size in self.sizes]
        if self.points:
            self._check_bounds()

    def is_indexed(self, position: int) -> bool:
        """Whether the body sees an element of the operand, and not all of it."""
        type = self.op.operands[position].type
        return scalar_type(type) is not type

    def subscripts(self, map: AffineMap, box: Box) -> tuple[Data, ...]:
        check_size([box[loop].stop - box[loop].start for loop in map.used_dims])
        loops = [coordinates(box, loop) if loop in map.used_dims else None for loop in range(len(box))]
        return tuple(evaluate(self.op, self.frame, map, loops))

    def is_injective(self, position: int) -> bool:
        """Whether points that differ in a loop which the operand's map uses reach different elements."""
        map, shape = self.maps[position], self.operands[position].shape
        if all(self.sizes[loop] == 1 for loop in map.used_dims - determined_loops(map)):
            return True
        count = math.prod([self.sizes[loop] for loop in map.used_dims])
        if count > math.prod(shape):
            return False
        return np.unique(np.ravel_multi_index(self.subscripts(map, self.whole), shape)).size == count

    def _loop_sizes(self) -> Shape:
        sources: dict[int, tuple[int, int]] = {}
        message, conflicts = "", []
        for position, (map, operand) in enumerate(zip(self.maps, self.operands, strict=True)):
            for axis, (loop, size) in enumerate(zip(map.result_dims, operand.shape, strict=False)):
                if loop is not None:
                    expected, source = sources.setdefault(loop, (size, position))
                    if size != expected:
                        conflicts.append((size, expected))
                        message = message or (
                            f"shapes disagree at run time: dimension {axis} of operand #{position} has size {size}, "
                            f"but operand #{source} gives loop d{loop} the size {expected}"
                        )
        if conflicts:
            raise UndefinedBehaviour(self.op, message, conflicts)
        return tuple([sources[loop][0] for loop in range(len(sources))])

    def _check_bounds(self) -> None:
        message = ""
        conflicts: list[Conflict] = []
        for position, (map, operand) in enumerate(zip(self.maps, self.operands, strict=True)):
            for axis, (expr, size) in enumerate(zip(map.results, operand.shape, strict=False)):
                if isinstance(expr, Dim):
                    continue
                low, high = self._extremes(map, expr)
                if low < 0 or high >= size:
                    conflicts.append((low, 0) if low < 0 else (size, high + 1))
                    message = message or (
                        f"index {low if low < 0 else high} is out of bounds "
                        f"for dimension {axis} of operand #{position}, of size {size}"
                    )
        if conflicts:
            raise UndefinedBehaviour(self.op, message, conflicts)

    def _extremes(self, map: AffineMap, expr: AffineExpr) -> tuple[int, int]:
        if form := linear_form(expr):
            reaches = [factor * (self.sizes[loop] - 1) for loop, factor in form.factors.items()]
            return form.offset + sum([min(0, by) for by in reaches]), form.offset + sum([max(0, by) for by in reaches])
        (values,) = self.subscripts(map.with_results([expr]), self.whole)
        return int(values.min()), int(values.max())


class Window:
    """An operand with one axis for each loop: a view of it if its map is linear, or else a gather or scatter."""

    def __init__(self, nest: Nest, map: AffineMap, array: Array) -> None:
        self.nest, self.map = nest, map
        forms = [form for expr in map.results if (form := linear_form(expr))]
        self.is_view = len(forms) == len(map.results)
        self.array = array.rearranged(lambda data: self._view(data, forms)) if self.is_view else array
        self.loops = (
            [loop for loop, size in enumerate(self.array.shape) if size > 1] if self.is_view else sorted(map.used_dims)
        )
        """The loops along which it varies."""

    def _view(self, data: Data, forms: list[Linear]) -> Data:
        """A splat stays small: a loop that moves nowhere in memory gets the size 1."""
        strides = [0] * len(self.nest.sizes)
        for form, stride in zip(forms, data.strides, strict=True):
            for loop, factor in form.factors.items():
                strides[loop] += factor * stride
        shape = [size if stride else 1 for size, stride in zip(self.nest.sizes, strides, strict=True)]
        start: tuple[Any, ...] = (*[slice(form.offset, None) for form in forms], ...)
        return as_strided(data[start], shape, strides)

    def _key(self, box: Box) -> tuple[Any, ...]:
        if self.is_view:
            return (*[part if size > 1 else slice(None) for part, size in zip(box, self.array.shape, strict=True)], ...)
        return self.nest.subscripts(self.map, box)

    def __getitem__(self, box: Box) -> Array:
        return self.array[self._key(box)]

    def __setitem__(self, box: Box, value: Array) -> None:
        self.array[self._key(box)] = value
