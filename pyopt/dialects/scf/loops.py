"""Sequential loops."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.scf.flow import GRAMMAR, RegionBranch, Yield, require_end
from pyopt.families.control import Assignments, ControlTransfer, bind, require_block, spell_assignments
from pyopt.interfaces.loops import continuation_condition
from pyopt.interfaces.memory import frees_allocas
from pyopt.interfaces.sizes import size_operands
from pyopt.ir import field
from pyopt.ir.attributes import UNIT, Attributes
from pyopt.ir.constraints import A_BOOL, A_SIGNLESS_INTEGER, AN_INDEX
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, FunctionType, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Argument, Parser, Token, merged
from pyopt.syntax.printer import Printer

_A_BOUND = A_SIGNLESS_INTEGER | AN_INDEX


@GRAMMAR.action
def for_head(
    p: Parser,
    unsigned: object,
    variable: Token,
    lower: Token,
    upper: Token,
    step: Token,
    assignments: Assignments,
    types: list[Type] | None,
    bound_type: Type | None,
) -> tuple[bool, list[Value]]:
    if len(assignments or ()) != len(types or ()):
        raise p.op_error("mismatch in number of loop-carried values and defined values")
    bounds = p.resolve_all((lower, upper, step), bound_type or INDEX)
    return bool(unsigned), bounds + bind(p, assignments, types or (), Argument(variable, bound_type or INDEX))


class For(RegionBranch, name="scf.for"):
    region_count = 1
    syntax = GRAMMAR.rule("for_op")
    lower_bound, upper_bound, step = field.operand(_A_BOUND), field.operand(_A_BOUND), field.operand(_A_BOUND)
    init_args = field.operands()
    unsigned_cmp = field.flag("unsignedCmp")

    @property
    def induction_var(self) -> Value:
        return self.body.arguments[0]

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.body.arguments[1:]

    @classmethod
    def build(cls, lower: Value, upper: Value, step: Value, init_args: Sequence[Value] = ()) -> For:
        """The body has its arguments, and its `scf.yield` only if there is nothing to yield."""
        types = [value.type for value in init_args]
        body = Block([lower.type, *types], () if init_args else [Yield()])
        return cls([lower, upper, step, *init_args], types, None, [Region(body)])

    @classmethod
    def read(cls, p: Parser, head: tuple[bool, list[Value]], body: Region, attributes: Attributes | None) -> Op:
        unsigned, operands = head
        attributes = merged(attributes, unsignedCmp=UNIT if unsigned else None)
        return p.create(cls, operands, [value.type for value in operands[3:]], attributes, [p.terminated(body, Yield)])

    def write(self, p: Printer) -> str:
        variable, lower, upper, step = map(p.value, (self.induction_var, *self.operands[:3]))
        head = f"{' unsigned' if self.unsigned_cmp else ''} {variable} = {lower} to {upper} step {step}"
        if self.results:
            head += f"{spell_assignments(p, ' iter_args', self.iter_args, self.init_args)}"
            head += f" -> ({p.types_of(self.results)})"
        if self.step.type is not INDEX:
            head += f"  : {p.type(self.step.type)}"
        body = p.region(self.regions[0], arguments=False, terminator=bool(self.results))
        return f"{head} {body}{p.attributes(self, 'unsignedCmp')}"

    def edges(self) -> list[ControlTransfer]:
        targets = (self.iter_args, 0), (self.results, None)
        return [
            ControlTransfer(*source, *target) for source in ((self, 3), (self.body.terminator, 0)) for target in targets
        ]

    def verify(self) -> None:
        if not self.lower_bound.type is self.upper_bound.type is self.step.type:
            raise self.error("failed to verify that all of {lowerBound, upperBound, step} have same type")
        require_block(self, 0, "region")
        if len(self.init_args) != len(self.results):
            raise self.error("mismatch in number of loop-carried values and defined values")

    def verify_regions(self) -> None:
        self.require_terminators(Yield)
        carried = "region iter_arg", self.iter_args
        pairs = [(("init", self.init_args), carried), (carried, ("loop result", self.results))]
        if yielded := self.body.terminator.operands:
            pairs.insert(1, (carried, ("yielded value", yielded)))
        for (one, ones), (other, others) in pairs:
            if len(ones) != len(others):
                raise self.error(f"different number of {one}s and {other}s: {len(ones)} != {len(others)}")
        for (one, ones), (other, others) in pairs:
            for index, (a, b) in enumerate(zip(ones, others, strict=True)):
                if a.type is not b.type:
                    raise self.error(
                        f"{index}-th {one} and {index}-th {other} have different type: '{a.type}' != '{b.type}'"
                    )
        super().verify_regions()
        if self.body.argument_types[:1] != [self.step.type]:
            raise self.error("expected induction variable to be same type as bounds and step")

    def is_speculatable(self) -> bool:
        """Only a step of 1 is sure to reach the upper bound."""
        return constant_int(self.step) == 1 and self.is_body_speculatable()


class Condition(CustomOp, name="scf.condition"):
    traits = Trait.PURE | Trait.TERMINATOR
    parents = ("scf.while",)
    syntax = GRAMMAR.rule("condition_op")
    format = "($condition) $attributes{ $typed(args)}"
    condition, args = field.operand(A_BOOL), field.operands()


@GRAMMAR.action
def while_head(p: Parser, assignments: Assignments, type: Type) -> tuple[list[Value], Sequence[Type]]:
    if not isinstance(type, FunctionType):
        raise p.op_error(f"invalid kind of type specified: expected builtin.function, but found '{type}'")
    if (count := len(assignments or ())) != len(type.inputs):
        raise p.op_error(f"expected as many input types as operands (expected {count} got {len(type.inputs)})")
    return bind(p, assignments, type.inputs), type.results


class While(RegionBranch, name="scf.while"):
    region_count = 2
    syntax = GRAMMAR.rule("while_op")
    inits = field.operands()

    @property
    def before(self) -> Block:
        return self.body

    @property
    def after(self) -> Block:
        return self.regions[1].blocks[0]

    @property
    def condition_op(self) -> Condition:
        assert isinstance(self.before.last, Condition)
        return self.before.last

    @classmethod
    def build(cls, result_types: Sequence[Type], inits: Sequence[Value]) -> While:
        """Both blocks have their arguments and no ops."""
        regions = [Region(Block([value.type for value in inits])), Region(Block(result_types))]
        return cls(inits, result_types, None, regions)

    @classmethod
    def read(
        cls,
        p: Parser,
        head: tuple[list[Value], Sequence[Type]],
        before: Region,
        after: Region,
        attributes: Attributes | None,
    ) -> Op:
        return p.create(cls, *head, attributes, [before, after])

    def write(self, p: Printer) -> str:
        inits = spell_assignments(p, " ", self.before.arguments, self.inits)
        type = p.functional_type(self.operand_types, self.result_types)
        regions = f"{p.region(self.regions[0], arguments=False)} do {p.region(self.regions[1])}"
        return f"{inits} : {type} {regions}{p.attributes(self, keyword=True)}"

    def edges(self) -> list[ControlTransfer]:
        return [
            ControlTransfer(self, 0, self.before.arguments, 0),
            ControlTransfer(self.condition_op, 1, self.results),
            ControlTransfer(self.condition_op, 1, self.after.arguments, 1),
            ControlTransfer(self.after.terminator, 0, self.before.arguments, 0),
        ]

    def verify(self) -> None:
        require_block(self, 0, "before")
        require_block(self, 1, "after")
        require_end(self, self.before, Condition, "expects the 'before' region to terminate with 'scf.condition'")
        require_end(self, self.after, Yield, "expects the 'after' region to terminate with 'scf.yield'")


frees_allocas.always(True, For)
size_operands.of(For)(lambda op: [op.lower_bound, op.upper_bound, op.step])
continuation_condition.of(Condition)(lambda op: op.condition)
