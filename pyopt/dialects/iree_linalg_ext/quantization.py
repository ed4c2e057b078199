"""Affine quantisation: real = (stored - zero_point) * scale. The arithmetic is done in the scale's type."""

from __future__ import annotations

from pyopt.dialects.iree_linalg_ext.base import AN_ARRAY, GRAMMAR, RESULTS, Mapped
from pyopt.families.properties import properties
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Value
from pyopt.ir.types import FloatType, IntegerType

_OPERANDS = (
    " $attributes ins($input, $scale{, $zero_point} : $type(input, scale, zero_point)) outs($typed(outputs))" + RESULTS
)


class Quantization(Mapped):
    syntax = GRAMMAR.rule("quantization_op")
    input, scale, zero_point = field.operand(AN_ARRAY), field.operand(), field.optional_operand()
    outputs = field.operand(AN_ARRAY)
    zp_unsigned = field.flag()

    def verify_sides(self, real: Value, stored: Value, is_unsigned: bool, limits: list[IntegerAttr | None]) -> None:
        self.verify_maps()
        self.require(self.maps[0].is_permutation and self.maps[-1].is_permutation, "input and output to use every loop")
        are_floats = all(isinstance(value.type.element, FloatType) for value in (real, self.scale))
        self.require(are_floats, "the real values and the scale to be floats")
        storage = stored.type.element
        self.require(isinstance(storage, IntegerType), "the stored values to be integers")
        assert isinstance(storage, IntegerType)
        if self.zero_point is not None:
            self.require(isinstance(self.zero_point.type.element, IntegerType), "the zero point to be an integer")
        lowest = 0 if is_unsigned else -(1 << storage.width) // 2
        bounds = [limit.value for limit in limits if limit]
        fits = bounds == sorted(bounds) and all(lowest <= bound < lowest + (1 << storage.width) for bound in bounds)
        self.require(fits, f"quant_min <= quant_max, both within the range of '{storage}'")


class Quantize(Quantization, name="iree_linalg_ext.quantize_affine"):
    """clamp(roundeven(real / scale) + zero_point, quant_min, quant_max)"""

    property_names = "indexing_maps", "quant_min", "quant_max", "storage_unsigned", "zp_unsigned"
    format = properties(property_names) + _OPERANDS
    quant_min, quant_max, storage_unsigned = field.integer(), field.integer(), field.flag()

    def verify_operands(self) -> None:
        self.verify_sides(self.input, self.outputs, self.storage_unsigned, [self.quant_min, self.quant_max])


class Dequantize(Quantization, name="iree_linalg_ext.dequantize_affine"):
    property_names = "indexing_maps", "quant_min", "quant_max", "input_unsigned", "zp_unsigned"
    format = properties(property_names) + _OPERANDS
    quant_min, quant_max = field.optional(field.integer()), field.optional(field.integer())
    input_unsigned = field.flag()

    def verify_operands(self) -> None:
        self.verify_sides(self.outputs, self.input, self.input_unsigned, [self.quant_min, self.quant_max])
