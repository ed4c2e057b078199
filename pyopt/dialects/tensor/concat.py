"""Joining tensors along one axis."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import affine, arith
from pyopt.dialects.tensor.common import GRAMMAR
from pyopt.dialects.tensor.sizes import Dim
from pyopt.families.shaped import dim_of
from pyopt.interfaces.results import ReifiesShapes
from pyopt.ir import affine_expr, field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import A_RANKED_TENSOR
from pyopt.ir.core import Folded, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, RankedTensorType, Type, shapes_compatible
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp


class Concat(CustomOp, ReifiesShapes, name="tensor.concat"):
    traits = Trait.PURE | Trait.SPECULATABLE_IF_STATIC
    result_name = "concat"
    syntax = GRAMMAR.rule("concat_op")
    format = "dim($dim) $inputs $attributes : $signature"
    inputs, joined = field.operands(A_RANKED_TENSOR), field.result(A_RANKED_TENSOR)
    dim = field.integer()

    @classmethod
    def build(cls, axis: int, inputs: Sequence[Value], type: Type | None = None) -> Concat:
        return cls(inputs, [type or cls.infer_type(axis, inputs)], {"dim": IntegerAttr(axis)})

    @staticmethod
    def infer_type(axis: int, inputs: Sequence[Value]) -> Type:
        sizes_by_axis = list(zip(*[value.type.shape for value in inputs], strict=True))
        shape = [next((size for size in sizes if size != DYNAMIC), DYNAMIC) for sizes in sizes_by_axis]
        shape[axis] = DYNAMIC if DYNAMIC in sizes_by_axis[axis] else sum(sizes_by_axis[axis])
        return RankedTensorType(shape, inputs[0].type.element)

    @property
    def axis(self) -> int:
        return self.dim.value

    def verify(self) -> None:
        inputs, type = self.operand_types, self.result.type
        if not inputs:
            raise self.error("requires at least one input")
        if any(input.rank != type.rank for input in inputs):
            raise self.error("rank of concatenated inputs must match result rank")
        if any(input.element is not type.element for input in inputs):
            raise self.error("inputs and result element type must match")
        if not 0 <= self.axis < type.rank:
            raise self.error("concatenation dim must be less than the tensor rank")
        for axis in range(type.rank):
            if axis != self.axis and len({input.shape[axis] for input in inputs} - {DYNAMIC}) > 1:
                raise self.error(f"static concatenation size mismatch along non-concatenated dimension {axis}")
        inferred = self.infer_type(self.axis, self.operands)
        if not shapes_compatible(inferred, type):
            raise self.error(f"result type '{type}'does not match inferred shape '{inferred}' static sizes")

    def fold(self) -> Folded:
        return self.operands[0] if self.operand_types == self.result_types else None

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        sizes: list[Mixed] = [*self.result.type.shape]
        for axis, size in enumerate(self.infer_type(self.axis, self.operands).shape):
            if axis == self.axis or sizes[axis] != DYNAMIC:
                continue
            if size == DYNAMIC:
                sizes[axis] = builder.add(Dim.build(self.operands[0], builder.add(arith.index(axis))))
            else:
                sizes[axis] = builder.add(arith.index(size))
        if sizes[self.axis] == DYNAMIC:
            lengths = [dim_of(builder, input, self.axis) for input in self.operands]
            total = sum(map(affine_expr.Dim, range(len(lengths))), start=affine_expr.Const(0))
            sizes[self.axis] = builder.index(affine.composed_apply(builder, total, lengths))
        return [sizes]
