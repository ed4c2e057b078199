"""The transform ops that pad a structured op's operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects import bufferization
from pyopt.dialects.linalg import Copy, Structured
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.ir import field
from pyopt.ir.attributes import POISON, ArrayAttr, Attribute, IntegerAttr, StringAttr
from pyopt.ir.core import Op
from pyopt.ir.mixed import Mixed, constant_int, merge_mixed
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import TransformOp
from pyopt.schedules.packing import GRAMMAR, failing_as, payload_sizes
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, OP_HANDLE_OR_PARAM, Results
from pyopt.support.diagnostics import Error, Source
from pyopt.syntax import reader
from pyopt.transforms.layouts import padding

_COPY_BACK: dict[str, padding.CopyBack | None] = {
    bufferization.Materialize.name: lambda source, dest: bufferization.Materialize([source, dest], [dest.type]),
    Copy.name: Copy.build,
    "none": None,
}


def _list_of(accepts: Callable[[Attribute], bool], description: str) -> ArrayAttr:
    return field.attribute(
        ArrayAttr, default=ArrayAttr([]), where=lambda array: all(map(accepts, array.items)), description=description
    )


def _holds_integers(array: Attribute) -> bool:
    return isinstance(array, ArrayAttr) and all(isinstance(item, IntegerAttr) for item in array.items)


def _integer_list() -> ArrayAttr:
    return _list_of(lambda item: isinstance(item, IntegerAttr), "64-bit integer array attribute")


def _parsed(text: str, type: Type) -> Attribute | None:
    for spelling in f"{text} : {type}", text:
        try:
            attribute: Attribute = reader.parse_part(Source(spelling), "attribute")
        except Error:
            continue
        return attribute if attribute.value_type is type else None
    return None


class PaddingOp(TransformOp):
    consumes = ("target",)
    target = field.operand(AN_OP_HANDLE)
    padding_values = _list_of(lambda item: True, "array attribute")

    def apply_to(self, op: Structured, values: Sequence[Attribute], rewriter: Rewriter, state: State) -> padding.Padded:
        raise NotImplementedError

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        padded = []
        for op in state.ops(self.target):
            if not isinstance(op, Structured):
                raise self.silenceable("expected LinalgOp target").note("target op", op.place())
            pairs = zip(self.padding_values.items, op.operand_types, strict=False)
            values = [self._typed(value, scalar_type(type), op) for value, type in pairs]
            rewriter.location = op.location
            with failing_as(self.silenceable("failed to pad op").note("target op", op.place()), "pad", op):
                padded.append(self.apply_to(op, values, rewriter, state))
        pads, copies = [pad for each in padded for pad in each.pads], [copy for each in padded for copy in each.copies]
        results: Results = [[each.op for each in padded], pads, copies]
        return results[: len(self.results)]

    def _typed(self, value: Attribute, type: Type, target: Op) -> Attribute:
        """The value as a scalar of the type. A string is parsed."""
        if value is POISON or value.value_type is type:
            return value
        if isinstance(value, StringAttr):
            if parsed := _parsed(value.value, type):
                return parsed
            fault = f"expects a padding that parses to '{type}', got {value}"
        elif value.value_type is None:
            raise self.error("expects padding values to be typed attributes or poison")
        else:
            fault = f"expects a padding value of type '{type}', got {value}"
        raise self.error(fault).note("when applied to this op", target.place())


class Pad(PaddingOp, name="transform.structured.pad"):
    syntax = GRAMMAR.rule("pad_op")
    format = "$target{ pad_to_multiple_of $pad_to_multiple_of}{ $use_prescribed_tensor_shapes} $attributes : $signature"
    target = field.operand(AN_OP_HANDLE)
    pad_to_multiple_of = field.operands(OP_HANDLE_OR_PARAM, static="static_pad_to_multiple_of")
    padded, pad, copy = field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    static_pad_to_multiple_of = field.integers(required=False)
    padding_dimensions, nofold_flags = _integer_list(), _integer_list()
    transpose_paddings = _list_of(_holds_integers, "array of arrays of i64")
    """Only the hoisting of pads would use these."""
    copy_back_op = field.attribute(StringAttr, default=StringAttr(bufferization.Materialize.name))
    use_prescribed_tensor_shapes = field.flag()

    def verify(self) -> None:
        if not set(self.nofold_flags.value) <= {0, 1}:
            raise self.error(f"expects nofold_flags to contain booleans (0/1), found {self.nofold_flags}")
        loops = self.padding_dimensions
        if min(loops.value, default=0) < 0:
            raise self.error(f"expects padding_dimensions to contain positive integers, found {loops}")
        if len(self.static_pad_to_multiple_of) not in (0, len(loops.items)):
            raise self.error("expects as many multiples as padding_dimensions")
        for order in self.transpose_paddings.items:
            if sorted(order.value) != list(range(len(order.value))):
                raise self.error(f"expects transpose_paddings to be a permutation, found {order}")
        if self.copy_back_op.value not in _COPY_BACK:
            raise self.error("invalid copy_back_op")

    def apply_to(self, op: Structured, values: Sequence[Attribute], rewriter: Rewriter, state: State) -> padding.Padded:
        loops = self.padding_dimensions.value
        sizes = payload_sizes(self, merge_mixed(self.static_pad_to_multiple_of, self.pad_to_multiple_of), state)
        return padding.pad_to_bounds(
            op,
            dict(zip(loops, [self._number(size) for size in sizes] or [1] * len(loops), strict=True)),
            rewriter,
            values=values,
            nofold=self.nofold_flags.value,
            keep_dynamic=self.use_prescribed_tensor_shapes,
            copy_back=_COPY_BACK[self.copy_back_op.value],
        )

    def _number(self, size: Mixed) -> int:
        number = constant_int(size)
        if number is None:
            raise self.silenceable("requires param or handle to be the result of a constant like op")
        return number


class PadToSizes(PaddingOp, name="transform.structured.pad_tiling_interface"):
    syntax = GRAMMAR.rule("pad_to_sizes_op")
    format = "$target to{ padding_sizes $padding_sizes}{ $pad_to_multiple_of} $attributes : $signature"
    target, padding_sizes = (
        field.operand(AN_OP_HANDLE),
        field.operands(OP_HANDLE_OR_PARAM, static="static_padding_sizes"),
    )
    padded, pad = field.result(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    static_padding_sizes = field.integers(required=False)
    pad_to_multiple_of = field.flag()

    def apply_to(self, op: Structured, values: Sequence[Attribute], rewriter: Rewriter, state: State) -> padding.Padded:
        sizes = payload_sizes(self, merge_mixed(self.static_padding_sizes, self.padding_sizes), state)
        return padding.pad_to_sizes(op, sizes, rewriter, values=values, as_multiples=self.pad_to_multiple_of)
