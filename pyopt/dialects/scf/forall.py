"""`scf.forall`: threads that each insert slices into shared tensors."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.scf.flow import GRAMMAR
from pyopt.families.control import Assignments, HoldsRegions, bind, require_block, spell_assignments
from pyopt.interfaces.loops import combines_in_parallel, parallel_destination, shared_output_init
from pyopt.interfaces.memory import frees_allocas
from pyopt.interfaces.results import DestinationStyle
from pyopt.interfaces.sizes import index_operands, size_operands
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attributes, DenseArray, OpaqueAttr
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.mixed import Mixed, constant_int, merge_mixed, split_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Argument, Parser, Token
from pyopt.syntax.printer import Printer

Ranges = Sequence[Sequence[Mixed]]
"""The lower bounds, the upper bounds and the steps."""
_STATIC_RANGES = "staticLowerBound", "staticUpperBound", "staticStep"


@GRAMMAR.action
def mixed_tuple(p: Parser, *items: Token | int) -> list[Mixed]:
    return p.resolve_mixed(items)


@GRAMMAR.action
def normalized_ranges(p: Parser, upper: list[Mixed]) -> Ranges:
    return [upper]


@GRAMMAR.action
def forall_head(
    p: Parser, variables: list[Token], ranges: Ranges, assignments: Assignments, types: list[Type] | None
) -> tuple[Ranges, list[Value]]:
    if (count := len(assignments or ())) != len(types or ()):
        raise p.op_error(
            f"number of operands and types do not match: got {count} operands and {len(types or ())} types"
        )
    if len(ranges) == 1:
        ranges = [0] * len(variables), ranges[0], [1] * len(variables)
    return ranges, bind(p, assignments, types or (), *[Argument(name, INDEX) for name in variables])


def _split(ranges: Ranges, attributes: Attributes | None) -> tuple[list[list[Value]], Attributes]:
    parts = [split_mixed(items) for items in ranges]
    static = {name: DenseArray(numbers) for name, (numbers, _) in zip(_STATIC_RANGES, parts, strict=True)}
    return [values for _, values in parts], {**(attributes or {}), **static}


class Forall(HoldsRegions, DestinationStyle, name="scf.forall"):
    region_count = 1
    syntax = GRAMMAR.rule("forall_op")
    dynamic_lower_bound = field.operands(AN_INDEX)
    dynamic_upper_bound = field.operands(AN_INDEX)
    dynamic_step = field.operands(AN_INDEX)
    outputs = field.operands(A_RANKED_TENSOR)
    static_lower_bound = field.integers("staticLowerBound")
    static_upper_bound = field.integers("staticUpperBound")
    static_step = field.integers("staticStep")
    mapping = field.optional_attribute(
        ArrayAttr,
        where=lambda array: all(isinstance(item, OpaqueAttr) for item in array.items),
        description="Device Mapping array attribute",
    )

    @property
    def rank(self) -> int:
        return len(self.static_lower_bound)

    @property
    def ranges(self) -> list[list[Mixed]]:
        return [
            merge_mixed(self.static_lower_bound, self.dynamic_lower_bound),
            merge_mixed(self.static_upper_bound, self.dynamic_upper_bound),
            merge_mixed(self.static_step, self.dynamic_step),
        ]

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body.arguments[: self.rank]

    @property
    def shared_outs(self) -> Sequence[Value]:
        """The block arguments that stand for the outputs."""
        return self.body.arguments[self.rank :]

    @property
    def insertions(self) -> list[Op]:
        """The `tensor.parallel_insert_slice` ops of the terminator."""
        return self.body.terminator.body.ops

    @property
    def init_positions(self) -> range:
        return range(sum(self.segments[:3]), len(self.operands))

    def set_ranges(self, ranges: Ranges) -> None:
        groups, self.attributes = _split(ranges, self.attributes)
        self.set_operand_groups([*groups, self.outputs])

    @classmethod
    def build(
        cls,
        lower: Sequence[Mixed],
        upper: Sequence[Mixed],
        step: Sequence[Mixed],
        outputs: Sequence[Value],
        attributes: Attributes | None = None,
    ) -> Forall:
        """The body has its arguments and an empty `scf.forall.in_parallel`."""
        groups, attributes = _split([lower, upper, step], attributes)
        types = [value.type for value in outputs]
        body = Block([*[INDEX] * len(step), *types], [InParallel.build()])
        return cls.from_groups([*groups, outputs], types, attributes, [Region(body)])

    @classmethod
    def read(cls, p: Parser, head: tuple[Ranges, list[Value]], body: Region, attributes: Attributes | None) -> Op:
        ranges, outputs = head
        groups, attributes = _split(ranges, attributes)
        types = [value.type for value in outputs]
        return p.create_grouped(cls, [*groups, outputs], types, attributes, [p.terminated(body, InParallel.build)])

    def write(self, p: Printer) -> str:
        ranges = self.ranges
        lower, upper, step = [f"({p.mixed(items)[1:-1]})" for items in ranges]
        is_normalized = {*map(constant_int, ranges[0])} <= {0} and {*map(constant_int, ranges[2])} <= {1}
        head = f" ({p.values(self.induction_vars)}) "
        head += f"in {upper}" if is_normalized else f"= {lower} to {upper} step {step}"
        if self.results:
            head += spell_assignments(p, " shared_outs", self.shared_outs, self.outputs)
            head += f" -> ({p.types_of(self.results)})"
        body = p.region(self.regions[0], arguments=False, terminator=bool(self.results))
        return f"{head} {body}{p.attributes(self, *_STATIC_RANGES)}"

    def verify(self) -> None:
        require_block(self, 0, "region")
        rank, outputs = self.rank, self.outputs
        if len(self.results) != len(outputs):
            raise self.error(f"produces {len(self.results)} results, but has only {len(outputs)} outputs")
        if len(self.body.arguments) != rank + len(outputs):
            raise self.error(f"region expects {rank} arguments")
        for variable in self.induction_vars:
            if variable.type is not INDEX:
                raise self.error(f"expects {variable.index}-th block argument to be an index")
        for index, (argument, output) in enumerate(zip(self.shared_outs, outputs, strict=True)):
            if argument.type is not output.type:
                raise self.error(f"type mismatch between {index}-th output and corresponding block argument")
        if self.mapping and self.mapping.items:
            masks = sum(str(item).startswith("#gpu.mask") for item in self.mapping.items)
            if len(self.mapping.items) - masks != rank:
                raise self.error("mapping attribute size must match op rank")
            if masks > 1:
                raise self.error('"mapping" supports at most one device masking attribute')
        statics = self.static_lower_bound, self.static_upper_bound, self.static_step
        for noun, static, count in zip(("lower bound", "upper bound", "step"), statics, self.segments, strict=False):
            if len(static) != rank:
                raise self.plain_error(f"expected {rank} {noun} values, got {len(static)}")
            if static.count(DYNAMIC) != count:
                raise self.plain_error(f"expected {static.count(DYNAMIC)} dynamic {noun} values")

    def verify_regions(self) -> None:
        self.require_terminators(InParallel)
        for position, result in zip(self.init_positions, self.results, strict=True):
            if (type := self.operands[position].type) is not result.type:
                raise self.error(
                    f"expected type of operand #{position} ('{type}') "
                    f"to match type of corresponding result ('{result.type}')"
                )


class InParallel(CustomOp, name="scf.forall.in_parallel"):
    traits = Trait.PURE | Trait.TERMINATOR | Trait.SINGLE_BLOCK | Trait.NO_TERMINATOR | Trait.GRAPH
    region_count = 1
    parents = ("scf.forall",)
    syntax = GRAMMAR.rule("in_parallel_op")

    @classmethod
    def build(cls) -> InParallel:
        return cls(regions=[Region(Block())])

    @classmethod
    def read(cls, p: Parser, region: Region, attributes: Attributes | None) -> Op:
        return p.create(cls, (), (), attributes, [region if region.blocks else Region(Block())])

    def write(self, p: Printer) -> str:
        return f" {p.region(self.regions[0], arguments=False)}{p.attributes(self)}"

    def verify(self) -> None:
        require_block(self, 0, "region")
        assert isinstance(self.parent, Forall)
        for op in self.body.ops:
            if not parallel_destination.is_attached(op):
                raise self.error("expected only ParallelCombiningOpInterface ops")
            if len(op.operands) > 1 and parallel_destination(op) not in self.parent.shared_outs:
                raise op.error("may only insert into an output block argument")


@shared_output_init.of(Forall)
def _init_of(op: Forall, argument: Value) -> Value | None:
    return dict(zip(op.shared_outs, op.outputs, strict=True)).get(argument)


combines_in_parallel.always(True, InParallel)
frees_allocas.always(True, Forall)
size_operands.of(Forall)(index_operands)
