"""Dynamic sizes, in the arrangements that bring out different faults."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from pyopt.checking.roles import Size
from pyopt.interpreter.values import Shape
from pyopt.ir.affine_expr import Const
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import DenseArray, FloatAttr, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.elements import DenseElements
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX

Layout = Literal["distinct", "any", "equal", "some ones", "a zero", "longer", "past a tile", "whole tiles"]
_USUAL_TILE, _LARGEST_TILE = 32, 2048
_MAX_POINTS, _MAX_ELEMENTS = 1 << 22, 1 << 17


def constants_of(function: Op) -> Iterator[int | float]:
    """Its scalars and splats."""
    for op in function.walk():
        value = op.attributes.get("value") if op.traits & Trait.CONSTANT else None
        if isinstance(value, DenseElements) and value.is_splat:
            value = value.splat
        if isinstance(value, (IntegerAttr, FloatAttr)):
            yield value.value


def _index_numbers(op: Op) -> Iterator[int]:
    for attribute in op.attributes.values():
        if isinstance(attribute, IntegerAttr) and attribute.type is INDEX:
            yield attribute.value
        elif isinstance(attribute, AffineMap):
            yield from (part.value for expr in attribute.results for part in expr.walk() if isinstance(part, Const))
        elif isinstance(attribute, DenseArray):
            yield from (number for number in attribute.values if isinstance(number, int))


def tile_sizes(functions: Sequence[Op]) -> list[int]:
    """The numbers that may be a tile's size or a loop's step, largest first."""
    numbers = {abs(number) for function in functions for op in function.walk() for number in _index_numbers(op)}
    return sorted([number for number in numbers if 4 <= number <= _LARGEST_TILE], reverse=True) or [_USUAL_TILE]


def choose_sizes(
    rng: np.random.Generator,
    layout: Layout,
    variables: Sequence[Size],
    shapes: Sequence[Sequence[Size]],
    tiles: Sequence[int],
    turn: int,
) -> Shape:
    """A size for each variable. `shapes` are the arguments', and `turn` varies what is not random."""
    count = len(variables)
    if layout == "distinct":
        return tuple([2 + (1 + position + turn) % 6 for position in range(count)])
    sizes: list[int] = [4] * count if layout == "equal" else rng.integers(2, 8 if count < 6 else 5, count).tolist()

    def lengthen(position: int, size: int) -> None:
        """Unless that makes the run costly."""
        longer = dict(zip(variables, sizes, strict=True)) | {variables[position]: size}
        counts = [math.prod([size if isinstance(size, int) else longer[size] for size in shape]) for shape in shapes]
        dynamic = [elements for elements, shape in zip(counts, shapes, strict=True) if variables[position] in shape]
        others = math.prod([size for size in longer.values() if size > 8])
        if max(dynamic, default=0) <= _MAX_ELEMENTS and others <= _MAX_POINTS:
            sizes[position] = size

    if layout == "longer":
        lengthen(int(rng.integers(count)), int(rng.integers(17, 40)))
    elif layout == "some ones":
        for position in rng.integers(count, size=(count + 1) // 2):
            sizes[position] = 1
    elif layout == "a zero":
        sizes[rng.integers(count)] = 0
    elif "tile" in layout:
        tile = tiles[turn % len(tiles)]
        for position in rng.permutation(count).tolist():
            lengthen(position, tile if layout == "whole tiles" else tile + 1)
            lengthen(position, 2 * tile if layout == "whole tiles" else 2 * tile + 3)
    return tuple(sizes)
