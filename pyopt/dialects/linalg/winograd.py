"""The three transforms of a Winograd convolution F(m, r): tiles of m outputs, from a filter of r taps."""

from __future__ import annotations

from pyopt.dialects.linalg.structured import GRAMMAR, verify_destinations
from pyopt.interfaces.results import DestinationStyle
from pyopt.interfaces.sizes import accepts_refined_operands
from pyopt.interfaces.work import Work, kernel_work
from pyopt.ir import field
from pyopt.ir.constraints import Constraint
from pyopt.ir.types import DYNAMIC, I32, RankedTensorType, Type, shapes_compatible
from pyopt.syntax.forms import CustomOp

_SIZES = [(2, 3), (4, 3), (2, 5)]
_KEYWORDS = [f"F_{m}_{r}" for m, r in _SIZES]
_4D, _6D = (
    Constraint(f"{rank}D tensor of any type values", lambda type, rank=rank: _has_rank(type, rank))  # type: ignore[misc]
    for rank in (4, 6)
)


def _has_rank(type: Type, rank: int) -> bool:
    return isinstance(type, RankedTensorType) and type.rank == rank


class Transform(CustomOp, DestinationStyle):
    syntax = GRAMMAR.rule("winograd_op")
    source_name = ""
    fmr = field.choice(_KEYWORDS, type=I32)

    def __init_subclass__(cls, name: str) -> None:
        super().__init_subclass__(name)
        cls.format = f"$attributes fmr($fmr) ins($typed({cls.source_name})) outs($typed(output)) -> $type(results)"

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def verify(self) -> None:
        source, output = self.operand_types
        if source.element is not output.element:
            raise self.error(f"failed to verify that all of {{{self.source_name}, output}} have same element type")
        expected = self.expected_shape(source.shape, *_SIZES[self.fmr.value])
        if not shapes_compatible(RankedTensorType(expected, output.element), output):
            raise self.error("the output shape is not expected")
        verify_destinations(self)

    def expected_shape(self, source: tuple[int, ...], m: int, r: int) -> list[int]:
        """The output's shape. An axis that is not transformed has tiles of one element."""
        raise NotImplementedError


class WinogradFilterTransform(Transform, name="linalg.winograd_filter_transform"):
    source_name = "filter"
    filter, output = field.operand(_4D), field.operand(_4D)
    transformed = field.result(_4D)

    def expected_shape(self, source: tuple[int, ...], m: int, r: int) -> list[int]:
        filters, height, width, channels = source
        for side, size in ("height", height), ("width", width):
            if size not in (r, 1):
                raise self.error(f"expect filter {side} either equals to r or 1")
        if r not in (height, width):
            raise self.error("expect either filter height or width equals to r")
        return [*[m + r - 1 if size == r else 1 for size in (height, width)], channels, filters]


class WinogradInputTransform(Transform, name="linalg.winograd_input_transform"):
    source_name = "input"
    input, output = field.operand(_4D), field.operand(_6D)
    transformed = field.result(_6D)

    def expected_shape(self, source: tuple[int, ...], m: int, r: int) -> list[int]:
        tiles, counts = [], []
        for size, tile in zip(source[1:3], self.output.type.shape, strict=False):
            tiles.append(m + r - 1 if size == DYNAMIC or tile != 1 else 1)
            counts.append(size if size == DYNAMIC or tile == 1 else max(size - (r - 1), 0) // m)
        return [*tiles, *counts, source[0], source[3]]


class WinogradOutputTransform(Transform, name="linalg.winograd_output_transform"):
    source_name = "value"
    value, output = field.operand(_6D), field.operand(_4D)
    transformed = field.result(_4D)

    def expected_shape(self, source: tuple[int, ...], m: int, r: int) -> list[int]:
        sizes = []
        for side, tile, count in zip(("height", "width"), source[:2], source[2:4], strict=True):
            if DYNAMIC in (tile, count):
                sizes.append(DYNAMIC)
            elif tile in (1, m + r - 1):
                sizes.append(count if tile == 1 else m * count)
            else:
                raise self.error(f"expect input {side} equals to input tile size")
        return [source[4], *sizes, source[5]]


accepts_refined_operands.always(True, Transform)
kernel_work.always(Work(), Transform)
