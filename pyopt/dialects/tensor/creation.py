"""Ops that make a tensor out of sizes and scalars."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.dialects.tensor.common import A_STATIC_TENSOR, GRAMMAR
from pyopt.families.shaped import OneValueForm, verify_dynamic_sizes
from pyopt.interfaces.results import ReifiesShapes
from pyopt.interfaces.sizes import result_sizes, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import Folded, Op, Region, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.mixed import Mixed, merge_mixed, split_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, ComplexType, FloatType, IndexType, IntegerType, RankedTensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.forms import CustomOp


class Sized(CustomOp, ReifiesShapes):
    """Takes one operand for each dynamic size of its result."""

    traits = Trait.PURE | Trait.SPECULATABLE_IF_STATIC
    dynamic_sizes = field.operands(AN_INDEX)
    tensor = field.result(A_RANKED_TENSOR)

    @property
    def mixed_sizes(self) -> list[Mixed]:
        return merge_mixed(self.result.type.shape, self.dynamic_sizes)

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        return [self.mixed_sizes]

    def verify(self) -> None:
        verify_dynamic_sizes(self, self.dynamic_sizes)


class Empty(Sized, name="tensor.empty"):
    syntax = GRAMMAR.rule("empty_op")
    format = "($dynamic_sizes) $attributes : $type(tensor)"

    @classmethod
    def build(cls, sizes: Sequence[Mixed], element: Type, encoding: Attribute | None = None) -> Empty:
        shape, dynamic = split_mixed(sizes)
        return cls(dynamic, [RankedTensorType(shape, element, encoding)])


class Splat(Sized, name="tensor.splat"):
    result_name = "splat"
    syntax = GRAMMAR.rule("splat_op")
    format = "$input{[$dynamic_sizes]} $attributes : $type(tensor)"
    input = field.operand(type=field.element_of("tensor", "operand type matches element type of result"))
    dynamic_sizes = field.operands(AN_INDEX)

    @classmethod
    def build(cls, input: Value, type: Type, dynamic_sizes: Sequence[Value] = ()) -> Splat:
        return cls([input, *dynamic_sizes], [type])

    def fold(self) -> Folded:
        scalar, type = self.input.constant, self.result.type
        if isinstance(scalar, (IntegerAttr, FloatAttr)) and type.is_static:
            return DenseElements.from_elements(type, [scalar])
        return None


class Yield(OneValueForm, name="tensor.yield"):
    traits = Trait.PURE | Trait.TERMINATOR
    parents = ("tensor.generate", "tensor.pad")
    value = field.operand()


def yielded_type(op: Op) -> Type:
    """The type that the op's region yields, once it is checked to be one block that does."""
    if not op.regions[0].blocks:
        raise op.error("region #0 failed to verify constraint: region with 1 blocks")
    last = op.body.terminator
    if not isinstance(last, Yield):
        raise op.error(f"expects regions to end with 'tensor.yield', found '{last.name}'")
    return last.value.type


class Generate(Sized, name="tensor.generate"):
    traits = Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK | Trait.SPECULATABLE_IF_STATIC
    region_count = 1
    result_name = "generated"
    syntax = GRAMMAR.rule("generate_op")
    format = "$dynamic_sizes $region $attributes : $type(tensor)"

    @classmethod
    def build(cls, type: Type, dynamic_sizes: Sequence[Value], region: Region) -> Generate:
        return cls(dynamic_sizes, [type], None, [region])

    def verify_regions(self) -> None:
        yielded, type = yielded_type(self), self.result.type
        if any(argument.type is not INDEX for argument in self.body.arguments):
            raise self.plain_error("all body arguments must be index")
        if len(self.body.arguments) != type.rank:
            raise self.plain_error("must have one body argument per input dimension")
        if yielded is not type.element:
            raise self.error("body must be terminated with a `yield` operation of the tensor element type")


class FromElements(CustomOp, name="tensor.from_elements"):
    traits = Trait.PURE | Trait.SPECULATABLE
    result_name = "from_elements"
    syntax = GRAMMAR.rule("from_elements_op")
    format = "$elements $attributes : $type(tensor)"
    elements = field.operands(type=field.element_of("tensor", "operand types match result element type"))
    tensor = field.result(A_STATIC_TENSOR)

    @classmethod
    def build(cls, elements: Sequence[Value], type: Type | None = None) -> FromElements:
        return cls(elements, [type or RankedTensorType([len(elements)], elements[0].type)])

    def verify_types(self) -> None:
        found, count = len(self.operands), math.prod(self.result.type.shape)
        if found != count:
            raise self.error(f"number of operands and types do not match: got {found} operands and {count} types")

    def fold(self) -> Folded:
        if not isinstance(self.result.type.element, (IntegerType, IndexType, FloatType, ComplexType)):
            return None
        scalars = []
        for value in self.operands:
            scalar = value.constant
            if not isinstance(scalar, (IntegerAttr, FloatAttr, ArrayAttr)):
                return None
            scalars.append(scalar)
        return DenseElements.from_elements(self.result.type, scalars)


result_sizes.of(Sized)(lambda op: op.mixed_sizes)
size_operands.of(Sized)(lambda op: op.dynamic_sizes)
