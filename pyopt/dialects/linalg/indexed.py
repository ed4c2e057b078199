"""Named ops with a fixed loop nest, each described in index notation.

`"nwfWc: nwc,Wcf,nwf"` lists the loops in order, then each operand's subscripts. A loop that the last
operand lacks is a reduction. A capital is a window loop: the first operand reads `w` at
`w * stride + W * dilation`.
"""

from __future__ import annotations

from functools import cache
from typing import ClassVar

from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.loops import Maps
from pyopt.dialects.linalg.named import MEMOIZED_MAPS, Named
from pyopt.dialects.linalg.structured import PARALLEL, REDUCTION
from pyopt.interfaces.scalars import added_product
from pyopt.ir import field
from pyopt.ir.affine_expr import AffineExpr, Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import I64, RankedTensorType


@cache
def window_loops(notation: str) -> tuple[tuple[int, int], ...]:
    """For each spatial axis, its output loop and its window loop."""
    loops = notation.partition(":")[0]
    return tuple([(loops.index(letter.lower()), loops.index(letter)) for letter in loops if letter.isupper()])


@cache
def notation_iterators(notation: str) -> tuple[str, ...]:
    loops, output = notation.partition(":")[0], notation.rpartition(",")[2]
    return tuple([PARALLEL if letter in output else REDUCTION for letter in loops])


@cache
def notation_maps(notation: str, strides: Attribute | None = None, dilations: Attribute | None = None) -> Maps:
    loops, operands = notation.split(": ")
    image, *others = [AffineMap.projection(len(loops), map(loops.index, axes)) for axes in operands.split(",")]
    subscripts: list[AffineExpr] = [Dim(loop) for loop in range(len(loops))]
    for axis, (output, window) in enumerate(window_loops(notation)):
        subscripts[output] = Dim(output) * _step(strides, axis) + Dim(window) * _step(dilations, axis)
    return image.substitute(subscripts, (), len(loops)), *others


def _step(steps: Attribute | None, axis: int) -> int:
    step = steps.element(axis) if isinstance(steps, DenseElements) else None
    return step.value if isinstance(step, IntegerAttr) else 1


def steps_attribute(steps: list[int]) -> DenseElements:
    """The value of `strides` or `dilations`."""
    return DenseElements.from_bits(RankedTensorType([len(steps)], I64), steps)


def steps_field(count: int) -> DenseElements | None:
    return field.optional_attribute(
        DenseElements,
        where=lambda steps: steps.type.element is I64 and steps.type.shape == (count,),
        description=f"64-bit signless int elements attribute of shape [{count}]",
    )


class Indexed(Named):
    notation: ClassVar[str]

    @property
    def maps(self) -> Maps:
        return notation_maps(self.notation)

    @property
    def iterators(self) -> tuple[str, ...]:
        return notation_iterators(self.notation)

    def implied_attributes(self) -> Attributes:
        return {} if "indexing_maps" in self.inherent else {MEMOIZED_MAPS: ArrayAttr(self.maps)}


def _before_casts(value: Value) -> Op | None:
    op = value.producer
    while op is not None and len(op.operands) == 1:
        op = op.operands[0].producer
    return op


class Contraction(Indexed):
    """`out += a * b`"""

    arity, formula = 2, staticmethod(bodies.multiply_add)

    def verify_regions(self) -> None:
        if not all(map.is_projected_permutation for map in self.maps):
            raise self.plain_error("expected indexing maps to be projected permutations")
        if added_product(_before_casts(self.yielded[0]), _before_casts) is None:
            raise self.plain_error("expected add/mul op in the body")


class SlidingWindow(Indexed):
    """Slides a window, whose shape the second input gives, over the first input."""

    @property
    def maps(self) -> Maps:
        if "strides" not in self.inherent:
            return notation_maps(self.notation)
        return notation_maps(self.notation, self.attributes.get("strides"), self.attributes.get("dilations"))

    def verify(self) -> None:
        super().verify()
        maps, memoized = self.maps, self.attributes.get(MEMOIZED_MAPS)
        if isinstance(memoized, ArrayAttr) and memoized.items != maps:
            if memoized.items[:1] != maps[:1]:
                raise self.plain_error("unexpected input index map for convolutions")
            raise self.plain_error("expected output/filter indexing maps to be projected permutations")
        if not all(maps[0].used_dims.issuperset(pair) for pair in window_loops(self.notation)):
            raise self.plain_error("unexpected loop dimension for convolution op")


class Convolution(SlidingWindow):
    pass


class Pooling(SlidingWindow):
    pass
