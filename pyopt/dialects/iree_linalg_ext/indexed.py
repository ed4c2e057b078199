"""Gathers and scatters of whole slices."""

from __future__ import annotations

from pyopt.dialects.iree_linalg_ext.base import AN_ARRAY, GRAMMAR, RESULTS, Computation, has_integers, sizes_agree
from pyopt.ir import field
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, I1, Type


class Indexed(Computation):
    """Each row of `indices` says where in the `whole` one of the `slices` lies.

    Its entry `i` is the position along the axis `dimension_map[i]`. The slices' leading axes count the rows.
    """

    dimension_map = field.integers()
    mask: Value | None = None

    @property
    def slices(self) -> Value:
        return self.operands[0]

    @property
    def whole(self) -> Value:
        return self.operands[-1]

    @property
    def batch_rank(self) -> int:
        return self.slices.type.rank - (self.whole.type.rank - len(self.dimension_map))

    def verify_operands(self) -> None:
        slices, whole, indices = self.slices.type, self.whole.type, self.operands[1]
        depth, batch = len(self.dimension_map), slices.shape[: self.batch_rank]
        self.require(slices.element is whole.element, "the slices and the whole to have one element type")
        self.require(has_integers(indices), "indices to be integers")
        self.require(0 < depth <= whole.rank and self.has_valid_map(), "a valid dimension map")
        self.require(0 <= self.batch_rank <= slices.rank <= self.batch_rank + whole.rank, "slices of a fitting rank")
        shapes = [(*batch, depth), batch] if depth == 1 else [(*batch, depth)]
        fits = any(sizes_agree(indices.type.shape, shape) for shape in shapes)
        self.require(fits, "one row of indices for each slice, as long as the dimension map")
        for size, limit in zip(reversed(slices.shape[self.batch_rank :]), reversed(whole.shape), strict=False):
            self.require(limit == DYNAMIC or size <= limit, "the slices to fit in the whole")
        if self.mask is not None:
            fits = has_integers(self.mask) and sizes_agree(self.mask.type.shape, batch)
            self.require(fits, "the mask to have one boolean for each slice")

    def has_valid_map(self) -> bool:
        return sorted(self.dimension_map) == list(range(len(self.dimension_map)))


class Scattering(Indexed):
    """The body takes an element of a slice and the one that it lands on, and gives the new one."""

    region_count = 1
    unique_indices = field.integer(type=I1, default=1)

    def body_signature(self) -> tuple[list[Type], Type]:
        element = self.whole.type.element
        return [element, element], element


_OPERANDS = "ins($source, $indices{, $mask} : $type(source, indices, mask)) outs($typed(outputs))"


class Scatter(Scattering, name="iree_linalg_ext.scatter"):
    syntax = GRAMMAR.rule("scatter_op")
    format = f"$attributes dimension_map = $dimension_map unique_indices($unique_indices) {_OPERANDS} $region{RESULTS}"
    source, indices, mask = field.operand(AN_ARRAY), field.operand(AN_ARRAY), field.optional_operand(AN_ARRAY)
    outputs = field.operand(AN_ARRAY)


class Gather(Indexed, name="iree_linalg_ext.gather"):
    syntax = GRAMMAR.rule("gather_op")
    format = f"$attributes dimension_map = $dimension_map {_OPERANDS}{RESULTS}"
    source, indices, mask = field.operand(AN_ARRAY), field.operand(AN_ARRAY), field.optional_operand(AN_ARRAY)
    outputs = field.operand(AN_ARRAY)

    @property
    def slices(self) -> Value:
        return self.outputs

    @property
    def whole(self) -> Value:
        return self.source
