"""The shape dialect, as far as front ends use it beside linalg: a value's sizes as a tensor."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import arith
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes, IntegerAttr
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.elements import DenseElements
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, OpaqueType, RankedTensorType, ShapedType, TensorType, Type, shapes_compatible
from pyopt.support.diagnostics import Error
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("shape.lark")

SHAPE, VALUE_SHAPE = OpaqueType("!shape.shape"), OpaqueType("!shape.value_shape")


def is_extent_tensor(type: Type) -> bool:
    return isinstance(type, RankedTensorType) and type.rank == 1 and type.element is INDEX


_EXTENTS = Constraint("shape or extent tensor", lambda type: type is SHAPE or is_extent_tensor(type))
_INDICES = Constraint("tensor of index values", lambda type: isinstance(type, TensorType) and type.element is INDEX)
_HAS_SHAPE = Constraint(
    "shaped of any type values or ", lambda type: isinstance(type, ShapedType) or type is VALUE_SHAPE
)


def _extents(sizes: Sequence[int]) -> DenseElements:
    return DenseElements.from_elements(RankedTensorType([len(sizes)], INDEX), [IntegerAttr(n, INDEX) for n in sizes])


def _misfit(op: Op, inferred: Type) -> Error:
    return op.error(
        f"inferred type(s) '{inferred}' are incompatible with return type(s) of operation '{op.result.type}'"
    )


class ConstShape(CustomOp, name="shape.const_shape"):
    traits = Trait.PURE | Trait.CONSTANT
    syntax = GRAMMAR.rule("const_shape_op")
    extents = field.result(_EXTENTS)
    shape = field.attribute(
        DenseElements, where=lambda data: data.type.element is INDEX, description="index elements attribute"
    )

    @classmethod
    def build(cls, sizes: Sequence[int]) -> ConstShape:
        shape = _extents(sizes)
        return cls((), [shape.type], {"shape": shape})

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None, sizes: list[int], type: Type) -> Op:
        return p.create(cls, (), [type], merged(attributes, shape=_extents(sizes)))

    def write(self, p: Printer) -> str:
        sizes = [size.value for size in self.shape.elements() if isinstance(size, IntegerAttr)]
        return f" {p.attributes(self, 'shape')}{p.mixed(sizes)} : {p.type(self.extents.type)}"

    def verify_types(self) -> None:
        if self.extents.type not in (SHAPE, inferred := RankedTensorType([self.shape.count], INDEX)):
            raise _misfit(self, inferred)

    def fold(self) -> Folded:
        return self.shape


class Query(CustomOp):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("query_op")
    format = "$source $attributes : $type(source) -> $type(results)"
    source: Value


class ShapeOf(Query, name="shape.shape_of"):
    source, extents = field.operand(_HAS_SHAPE), field.result(_EXTENTS)

    def verify_types(self) -> None:
        source = self.source.type
        if source is VALUE_SHAPE and self.extents.type is not SHAPE:
            raise self.error(
                "if at least one of the operands can hold error values then the result must be of type `shape` "
                "to propagate them"
            )
        inferred = RankedTensorType([source.rank if source.has_rank else DYNAMIC], INDEX)
        if self.extents.type is not SHAPE and not shapes_compatible(inferred, self.extents.type):
            raise _misfit(self, inferred)


class ToExtentTensor(Query, name="shape.to_extent_tensor"):
    traits = Trait.PURE | Trait.CAST
    source, extents = field.operand(_EXTENTS), field.result(_INDICES)

    def fold(self) -> Folded:
        shape = self.source.constant
        return shape if isinstance(shape, DenseElements) else None


def _materialize(value: Attribute, type: Type) -> Op | None:
    if isinstance(value, DenseElements) and _EXTENTS.accepts(type):
        return ConstShape((), [type], {"shape": value}) if type in (SHAPE, value.type) else None
    return arith.materialize(value, type)


DIALECT = Dialect(
    materialize=_materialize,
    is_partial=True,
    canonicalizations="pyopt.patterns.shape:PATTERNS",
    execution="pyopt.interpreter.rules.shape",
)
