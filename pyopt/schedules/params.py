"""Ops that make, compare and attach parameters."""

from __future__ import annotations

import operator

from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attribute, IntegerAttr, TypeAttr
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, QueryOp, TransformOp
from pyopt.schedules.failures import place_of
from pyopt.schedules.state import State
from pyopt.schedules.types import A_PARAM, A_VALUE_HANDLE, AN_OP_HANDLE, ANY_HANDLE, ParamType, Results

_COMPARISONS = {
    "eq": (operator.eq, "equal to"),
    "ne": (operator.ne, "not equal to"),
    "lt": (operator.lt, "less than"),
    "le": (operator.le, "less than or equal to"),
    "gt": (operator.gt, "greater than"),
    "ge": (operator.ge, "greater than or equal to"),
}


class Constant(QueryOp, name="transform.param.constant"):
    syntax = GRAMMAR.rule("param_constant_op")
    format = "$value $attributes -> $type(param)"
    value, param = field.attribute(Attribute), field.result(A_PARAM)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        return [[self.value]]


class NumAssociations(QueryOp, name="transform.num_associations"):
    target, count = field.operand(ANY_HANDLE), field.result(A_PARAM)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        return [[IntegerAttr(len(state.payload(self.target)))]]

    def verify(self) -> None:
        assert isinstance(self.count.type, ParamType)
        self.count.type.check(IntegerAttr(0), self.place())


class GetType(QueryOp, name="transform.get_type"):
    syntax = GRAMMAR.rule("get_type_op")
    format = "{ $elemental} $value $attributes : $signature"
    value, type_param = field.operand(A_VALUE_HANDLE), field.result(A_PARAM)
    elemental = field.flag()

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        types = [value.type for value in state.values(self.value)]
        return [[TypeAttr(type.element if self.elemental else type) for type in types]]


class Compare(QueryOp, name="transform.match.param.cmpi"):
    traits = Trait.SAME_TYPES
    syntax = GRAMMAR.rule("param_cmpi_op")
    format = "$predicate $param, $reference $attributes : $type(param)"
    param, reference = field.operand(A_PARAM), field.operand(A_PARAM)
    predicate = field.choice(list(_COMPARISONS), type=I32)

    def apply(self, rewriter: Rewriter, state: State) -> None:
        params, references = state.params(self.param), state.params(self.reference)
        if len(params) != len(references):
            raise self.silenceable(f"parameters have different payload lengths ({len(params)} vs {len(references)})")
        holds, relation = list(_COMPARISONS.values())[self.predicate.value]
        for number, (param, reference) in enumerate(zip(params, references, strict=True)):
            if not isinstance(param, IntegerAttr) or not isinstance(reference, IntegerAttr):
                raise self.plain_error("non-integer parameter value not expected")
            if param.type is not reference.type:
                raise self.plain_error(f"mismatching integer attribute types in parameter #{number}")
            if not holds(param.value, reference.value):
                failure = self.silenceable(f"expected parameter to be {relation} {reference.value}, got {param.value}")
                raise failure.note(f"value # {number} associated with the parameter defined here", place_of(self.param))


class Annotate(TransformOp, name="transform.annotate"):
    syntax = GRAMMAR.rule("annotate_op")
    format = "$target $key $attributes{ = $param} : $type(target){, $type(param)}"
    target, param = field.operand(AN_OP_HANDLE), field.optional_operand(A_PARAM)
    key = field.string("name")

    def apply(self, rewriter: Rewriter, state: State) -> None:
        targets, values = state.ops(self.target), state.params(self.param) if self.param else [UNIT]
        if len(values) not in (1, len(targets)):
            raise self.silenceable(
                f"parameter and target have different payload lengths ({len(values)} vs {len(targets)})"
            )
        for number, target in enumerate(targets):
            rewriter.set_attribute(target, self.key.value, values[number % len(values)])

    def verify(self) -> None:
        if not self.key.value:
            raise self.error("expects the name of an attribute")
