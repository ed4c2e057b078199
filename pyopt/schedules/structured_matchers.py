"""`transform.match.structured`, and the tests of a structured op that stand inside it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar

from pyopt.analysis.bodies import is_elementwise
from pyopt.analysis.loop_roles import contraction_loops, convolution_loops
from pyopt.dialects.linalg import PARALLEL, REDUCTION, Structured
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr, StringAttr
from pyopt.ir.constraints import instance
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import FloatType, IntegerType, bit_width
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, QueryOp, TransformOp, array_of
from pyopt.schedules.blocks import BlockOp, Yield, failure_mode, suppresses
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.matchers import SingleMatcher
from pyopt.schedules.navigation import PositionsOp
from pyopt.schedules.state import State
from pyopt.schedules.types import (
    A_PARAM,
    A_VALUE_HANDLE,
    ANY_HANDLE,
    AffineMapParam,
    Entity,
    OpHandleType,
    ParamType,
    Results,
    ValueHandleType,
)
from pyopt.support.spelling import quote

_OP_OR_VALUE = instance("transform operation or value handle", OpHandleType, ValueHandleType)


def _numbers(numbers: Iterable[int]) -> list[IntegerAttr]:
    return [IntegerAttr(number) for number in numbers]


class MatchYield(Yield, name="transform.match.structured.yield"): ...


class MatchStructured(SingleMatcher, BlockOp, name="transform.match.structured"):
    syntax = GRAMMAR.rule("match_structured_op")
    format = "{ failures($failure_propagation_mode)} $target : $short_signature $keyword_attributes $region"
    implied_terminator = MatchYield
    outputs = field.results(ANY_HANDLE)
    failure_propagation_mode = field.optional(failure_mode())

    def match(self, op: Op, state: State) -> Results:
        with state.entering(self.body, [[]] if not isinstance(op, Structured) else [[op]]):
            try:
                if not isinstance(op, Structured):
                    raise self.silenceable("expected a Linalg op")
                for test in self.body.ops[:-1]:
                    assert isinstance(test, TransformOp)
                    state.run(test)
            except Silenceable as failure:
                if not suppresses(self.failure_propagation_mode):
                    failure.results = ()
                    raise
            return [state.payload(handle) for handle in self.body.terminator.operands]

    def verify(self) -> None:
        self.verify_blocks("body_region", MatchYield)
        if len(self.body.arguments) != 1:
            raise self.error("expected one body argument")
        if not isinstance(self.body.arguments[0].type, OpHandleType):
            raise self.error("expected body argument to implement TransformHandleTypeInterface")
        for op in self.body.ops[:-1]:
            if not isinstance(op, TransformOp) or not op.is_matcher:
                error = self.error("expects nested operations to implement MatchOpInterface")
                raise error.note("offending operation", op.place())


class Predicate(SingleMatcher):
    """Tests the op that the `match.structured` around it has accepted."""

    format = "$target $attributes : $signature"

    def verify(self) -> None:
        if not isinstance(self.parent, MatchStructured):
            raise self.error(f"expects parent op to be '{MatchStructured.name}'")
        if self.target is not self.parent.body.arguments[0]:
            raise self.error("expected predicate to apply to the surrounding structured op")
        super().verify()


class _Count(Predicate):
    count = field.result(A_PARAM)


class Rank(_Count, name="transform.match.structured.rank"):
    def match(self, op: Structured, state: State) -> Results:
        return [_numbers([op.loop_count])]


class NumInputs(_Count, name="transform.match.structured.num_inputs"):
    def match(self, op: Structured, state: State) -> Results:
        return [_numbers([op.input_count])]


class NumInits(_Count, name="transform.match.structured.num_inits"):
    def match(self, op: Structured, state: State) -> Results:
        return [_numbers([len(op.inits)])]


class ContractionDims(Predicate, name="transform.match.structured.classify_contraction_dims"):
    batch, m, n, k = (field.result(A_PARAM) for _ in range(4))

    def match(self, op: Structured, state: State) -> Results:
        if not (loops := contraction_loops(op)):
            raise self.silenceable("could not infer contraction dimensions")
        return list(map(_numbers, loops))


class ConvolutionDims(Predicate, name="transform.match.structured.classify_convolution_dims"):
    batch, output_image, output_channel, filter_loop, input_channel, depth, strides, dilations = (
        field.result(A_PARAM) for _ in range(8)
    )

    def match(self, op: Structured, state: State) -> Results:
        if not (loops := convolution_loops(op)):
            raise self.silenceable("could not infer convolution dimensions")
        return list(map(_numbers, loops))


class Body(Predicate, name="transform.match.structured.body"):
    format = "$target $attributes : $type(target)"
    reduction_position = field.optional(field.integer())
    passthrough, elementwise = field.flag(), field.flag()
    contraction = field.optional(array_of(StringAttr, "string array attribute"))

    def match(self, op: Structured, state: State) -> None:
        if self.reduction_position:
            fault = "" if _has_one_combiner(op, self.reduction_position.value) else "could not match reduction"
        elif self.passthrough:
            fault = "" if op.yielded == op.body.arguments[: op.input_count] else "not a passthrough"
        elif self.elementwise:
            fault = "" if is_elementwise(op) else "not elementwise"
        elif self.contraction:
            fault = (reason := _contraction_fault(op.body, self.contraction.value)) and f"contraction: {reason}"
        else:
            raise self.plain_error("unknown body condition")
        if fault:
            raise self.silenceable(fault)

    def verify(self) -> None:
        super().verify()
        if sum(name in self.attributes for name in self.inherent) > 1:
            raise self.error(f"only one of {{{', '.join(map(quote, self.inherent))}}} is allowed")
        if self.contraction and len(self.contraction.items) != 2:
            raise self.error('expects "contraction" to contain two elements')


def _has_one_combiner(op: Structured, position: int) -> bool:
    """Whether what is yielded there is one binary op of the running value, and of something free of all of them."""
    running = op.body.arguments[op.input_count :]
    if not 0 <= position < len(running):
        return False
    combiner = op.yielded[position].producer
    if combiner is None or running[position].users != [combiner] or len(combiner.operands) != 2:
        return False
    pending = [value for value in combiner.operands if value is not running[position]]
    for value in pending:
        if value.producer and value.block is op.body:
            pending += [operand for operand in value.producer.operands if operand not in pending]
    return is_effect_free(combiner) and combiner.use_count == 1 and not any(value in running for value in pending)


def _before_unary_ops(value: Value) -> Value:
    while (op := value.producer) and len(op.operands) == 1 and is_effect_free(op):
        value = op.operands[0]
    return value


def _binary_op(value: Value) -> Op | None:
    op = _before_unary_ops(value).producer
    return op if op and len(op.results) == 1 and len(op.operands) == 2 else None


def _contraction_fault(body: Block, names: Sequence[str]) -> str:
    """Why the body is not `c + a * b` with these two ops for `*` and `+`."""
    if len(body.arguments) != 3:
        return "expected block with 3 arguments"
    if len(body.terminator.operands) != 1:
        return "expected terminator with 1 operand"
    if not (total := _binary_op(body.terminator.operands[0])):
        return "expected reduction op to be binary"
    first, second = map(_before_unary_ops, total.operands)
    if body.arguments[2] not in (first, second):
        return "expected reduction to take block argument #2 as one of the operands (modulo unary casts)"
    if not (product := _binary_op(first if first.producer else second)):
        return "expected elementwise op to be binary"
    if [product.name, total.name] != names:
        return "expected reduction/elementwise op kind not satisfied"
    if set(map(_before_unary_ops, product.operands)) != set(body.arguments[:2]):
        return "expected elementwise op to apply to block arguments (modulo unary casts)"
    return ""


class _AtPositions(Predicate, PositionsOp):
    syntax = GRAMMAR.rule("positions_op")
    format = "$target[$positions(listed, is_inverted, is_all)] $attributes : $short_signature"
    things: ClassVar[str]

    def positions_in(self, op: Op, count: int) -> list[int]:
        try:
            return self.positions(count)
        except Silenceable as failure:
            raise failure.note(f"while considering {self.things} of this payload operation", op.place()) from None

    def verify(self) -> None:
        super().verify()
        if len(self.results) > 1:
            raise self.error(f"result group starting at #0 requires 0 or 1 element, but found {len(self.results)}")


class Dims(_AtPositions, name="transform.match.structured.dim"):
    things = "dimensions"
    sizes = field.results(A_PARAM)
    listed = field.integers("raw_dim_list")
    parallel, reduction = field.flag(), field.flag()

    def match(self, op: Structured, state: State) -> Results:
        loops = self.positions_in(op, op.loop_count)
        wanted = PARALLEL if self.parallel else REDUCTION if self.reduction else None
        for loop in loops:
            if wanted not in (None, op.iterators[loop]):
                raise self.silenceable(f"expects dimension #{loop} to be {wanted}")
        return [_numbers(op.static_loop_sizes[loop] for loop in loops) for _ in self.results]

    def verify(self) -> None:
        if self.parallel and self.reduction:
            raise self.error("cannot request the same dimension to be both parallel and reduction")
        super().verify()


class _Operands(_AtPositions):
    """Its result's type chooses what it gives: the operands, their producers or their maps."""

    noun: ClassVar[str]
    found = field.results(_OP_OR_VALUE | instance("", AffineMapParam))
    listed = field.integers("raw_position_list")
    permutation, projected_permutation = field.flag(), field.flag()

    def candidates(self, op: Structured) -> range:
        raise NotImplementedError

    def match(self, op: Structured, state: State) -> Results:
        candidates, found = self.candidates(op), list[Entity]()
        for position in self.positions_in(op, len(candidates)):
            value, map = op.operands[candidates[position]], op.maps[candidates[position]]
            if self.permutation and not map.is_permutation:
                raise self.silenceable(f"the indexing map for {self.noun} #{position} is not a permutation")
            if self.projected_permutation and not map.is_projected_permutation:
                raise self.silenceable(f"the indexing map for {self.noun} #{position} is not a projected permutation")
            for type in self.result_types:
                entity = (
                    map if isinstance(type, ParamType) else value.producer if isinstance(type, OpHandleType) else value
                )
                if entity is None:
                    raise self.silenceable(f"{self.noun} #{position} is not produced by an operation")
                found.append(entity)
        return [found for _ in self.results]

    def verify(self) -> None:
        if self.permutation and self.projected_permutation:
            raise self.error('"permutation" and "projected_permutation" are mutually exclusive')
        if len(self.listed) > 1 and self.results:
            raise self.error("cannot bind multiple inputs/inits to the same value")
        super().verify()


class Inputs(_Operands, name="transform.match.structured.input"):
    noun, things = "input", "DPS inputs"

    def candidates(self, op: Structured) -> range:
        return range(op.input_count)


class Inits(_Operands, name="transform.match.structured.init"):
    noun, things = "output(init)", "DPS inits (outputs)"

    def candidates(self, op: Structured) -> range:
        return op.init_positions


class Result(Predicate, name="transform.match.structured.result"):
    syntax = GRAMMAR.rule("structured_result_op")
    format = "$target[$position]{ $any_user}{ $single} $attributes : $signature"
    found = field.result(_OP_OR_VALUE)
    position = field.integer()
    any_user, single = field.flag("any"), field.flag()

    def match(self, op: Structured, state: State) -> Results:
        position = self.position.value
        if not -len(op.results) <= position < len(op.results):
            raise self.silenceable(
                f"position {position} overflows the number of results(ints) of the payload operation"
            )
        result = op.results[position]
        if isinstance(self.found.type, ValueHandleType):
            return [[result]]
        if not result.uses:
            raise self.silenceable(f"no users of the result #{position}")
        if self.single and len(result.uses) > 1:
            raise self.silenceable("more than one result user with single user requested")
        return [result.users[:1]]

    def verify(self) -> None:
        super().verify()
        if (self.any_user or self.single) != isinstance(self.found.type, OpHandleType):
            raise self.error("expects either the any/single keyword or the type value handle result type")
        if self.any_user and self.single:
            raise self.error("'any' and 'single' are mutually exclusive")


class ElementalBitwidth(QueryOp, name="transform.match.structured.elemental_bitwidth"):
    target, width = field.operand(A_VALUE_HANDLE), field.result(A_PARAM)

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        values = state.values(self.target)
        if len(values) != 1:
            raise self.plain_error(
                "SingleValueMatchOpTrait requires the value handle to point to a single payload value"
            )
        if not isinstance(element := values[0].type.element, (IntegerType, FloatType)):
            raise self.silenceable(f"unsupported type for bitwidth extraction: '{values[0].type}'")
        return [_numbers([bit_width(element)])]
