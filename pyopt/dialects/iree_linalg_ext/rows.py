"""The ops that work along one axis, on each row by itself: sorts, scans, selections and the FFT."""

from __future__ import annotations

from typing import ClassVar

from pyopt.dialects.iree_linalg_ext.base import AN_ARRAY, GRAMMAR, RESULTS, Computation, has_integers, sizes_agree
from pyopt.ir import field
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, I1, FloatType, Type


class AlongAxis(Computation):
    region_count = 1
    dimension = field.integer()

    def verify_axis(self, rows: Value) -> None:
        self.require(0 <= self.dimension.value < rows.type.rank, f"dimension to be within [0, {rows.type.rank})")

    def other_sizes(self, rows: Value) -> list[int]:
        return [size for axis, size in enumerate(rows.type.shape) if axis != self.dimension.value]


class Sorting(AlongAxis):
    """The body takes two elements of each operand, and says whether the first ones come first."""

    inputs, outputs = field.operands(AN_ARRAY), field.operands(AN_ARRAY)

    @property
    def keys(self) -> list[Value]:
        return self.inputs or self.outputs

    def verify_operands(self) -> None:
        self.require(self.outputs, "at least one `outs` operand")
        self.verify_axis(self.outputs[0])
        elements = [[value.type.element for value in values] for values in (self.keys, self.outputs)]
        self.require(elements[0] == elements[1], "`ins` and `outs` to have the same element types")
        shape = self.outputs[0].type.shape
        self.require(all(sizes_agree(value.type.shape, shape) for value in self.operands), "operands of one shape")

    def body_signature(self) -> tuple[list[Type], Type]:
        return [key.type.element for key in self.keys for _ in range(2)], I1


class Sort(Sorting, name="iree_linalg_ext.sort"):
    syntax = GRAMMAR.rule("sort_op")
    format = (
        "$attributes dimension($dimension){ is_stable($is_stable)}{ ins($typed(inputs))} outs($typed(outputs)) $region"
        + RESULTS
    )
    is_stable = field.integer(type=I1, default=0)

    def verify_operands(self) -> None:
        self.require(self.inputs, "at least one `ins` operand")
        super().verify_operands()


class Scanning(AlongAxis):
    """Running totals. An exclusive scan starts from the accumulator, which ends as the last total."""

    inclusive = field.integer(type=I1)

    def verify_operands(self) -> None:
        self.require(len(self.ins) == 1 and len(self.inits) == 2, "one input, an output and an accumulator")
        input, output, accumulator = self.operands
        self.verify_axis(input)
        self.require(len({value.type.element for value in self.operands}) == 1, "operands of one element type")
        self.require(sizes_agree(input.type.shape, output.type.shape), "input and output of one shape")
        fits = sizes_agree(accumulator.type.shape, self.other_sizes(input))
        self.require(fits, "the accumulator to have the input's shape without the scanned dimension")

    def body_signature(self) -> tuple[list[Type], Type]:
        element = self.operands[0].type.element
        return [element, element], element


class Scan(Scanning, name="iree_linalg_ext.scan"):
    syntax = GRAMMAR.rule("scan_op")
    format = (
        "$attributes dimension($dimension) inclusive($inclusive) ins($input : $type(input)) "
        "outs($output, $accumulator : $type(output, accumulator)) $region" + RESULTS
    )
    input, output, accumulator = field.operand(AN_ARRAY), field.operand(AN_ARRAY), field.operand(AN_ARRAY)
    init_fields = "output", "accumulator"


class Selection(AlongAxis):
    """Finds the best values and their indices. The body says whether its first argument beats its second.

    What `outs` holds at the start competes too, so front ends fill it with the worst value.
    """

    init_fields: ClassVar[tuple[str, ...]] = "best", "best_indices"

    def verify_operands(self) -> None:
        self.require(len(self.ins) in (1, 2) and len(self.inits) in (1, 2), "values, and optionally their indices")
        values, best = self.ins[0], self.inits[0]
        self.verify_axis(values)
        self.require(values.type.element is best.type.element, "input and output values of one element type")
        for pair in self.ins, self.inits:
            self.require(sizes_agree(pair[0].type.shape, pair[-1].type.shape), "values and indices of one shape")
        indices = [*self.ins[1:], *self.inits[1:]]
        self.require(all(map(has_integers, indices)), "indices to be integers")
        self.require(len({value.type.element for value in indices}) < 2, "indices of one element type")
        self.require(sizes_agree(self.output_shape(values), best.type.shape), "the output's shape to fit the input's")

    def output_shape(self, values: Value) -> list[int]:
        return [DYNAMIC if axis == self.dimension.value else size for axis, size in enumerate(values.type.shape)]

    def body_signature(self) -> tuple[list[Type], Type]:
        return [self.operands[0].type.element] * 2, I1


_CANDIDATES = "ins($values{, $indices} : $type(values, indices))"
_BEST = "outs($best{, $best_indices} : $type(best, best_indices))"


class TopK(Selection, name="iree_linalg_ext.topk"):
    syntax = GRAMMAR.rule("topk_op")
    format = f"$attributes dimension($dimension) {_CANDIDATES} {_BEST} $region{RESULTS}"
    values, indices = field.operand(AN_ARRAY), field.optional_operand(AN_ARRAY)
    best, best_indices = field.operand(AN_ARRAY), field.operand(AN_ARRAY)


class TopKV2(Selection, name="iree_linalg_ext.topk_v2"):
    syntax = GRAMMAR.rule("topk_v2_op")
    format = "$attributes dimension($dimension){ $is_sorted} " + f"{_CANDIDATES} {_BEST} $region{RESULTS}"
    values, indices = field.operand(AN_ARRAY), field.optional_operand(AN_ARRAY)
    best, best_indices = field.operand(AN_ARRAY), field.optional_operand(AN_ARRAY)
    is_sorted = field.flag()


class ArgCompare(Selection, name="iree_linalg_ext.arg_compare"):
    syntax = GRAMMAR.rule("arg_compare_op")
    format = f"$attributes dimension($dimension) {_CANDIDATES} {_BEST}{{ index_base($typed(base))}} $region{RESULTS}"
    values, indices = field.operand(AN_ARRAY), field.optional_operand(AN_ARRAY)
    best, best_indices = field.operand(AN_ARRAY), field.operand(AN_ARRAY)
    base = field.optional_operand(AN_INDEX)

    def output_shape(self, values: Value) -> list[int]:
        return self.other_sizes(values)


class Fft(Computation, name="iree_linalg_ext.fft"):
    """One stage of radix-2 butterflies along the last axis, on groups of 2**stage elements."""

    syntax = GRAMMAR.rule("fft_op")
    format = (
        "$attributes ins($stage{, $cosines}{, $sines} : $type(stage, cosines, sines)) "
        "outs($real, $imaginary : $type(real, imaginary)){ : $type(results)}"
    )
    stage, cosines, sines = field.operand(AN_INDEX), field.optional_operand(AN_ARRAY), field.optional_operand(AN_ARRAY)
    real, imaginary = field.operand(AN_ARRAY), field.operand(AN_ARRAY)
    init_fields = "real", "imaginary"

    def verify_operands(self) -> None:
        type = self.real.type
        self.require(type.rank and isinstance(type.element, FloatType), "rows of floats")
        self.require(sizes_agree(type.shape, self.imaginary.type.shape), "real and imaginary parts of one shape")
        self.require(all(value.type.element is type.element for value in self.operands[1:]), "one element type")
        self.require(type.shape[-1] == DYNAMIC or type.shape[-1].bit_count() == 1, "a length that is a power of 2")
        self.require((self.cosines is None) == (self.sines is None), "both coefficient tensors or neither")
