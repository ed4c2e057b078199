"""Runs functions, op by op, through the rules that `evaluates` registers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, Literal, NamedTuple, NoReturn, TypeVar

import numpy as np

from pyopt import registry
from pyopt.analysis.signatures import passed_types
from pyopt.dialects.ub import Unreachable
from pyopt.interfaces.memory import accessed_element
from pyopt.interpreter.errors import Conflict, OverLimit, UndefinedBehaviour, Unsupported, require_equal
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.numpy_rules import numpy_rule
from pyopt.interpreter.values import Array, Buffer, check_size, running_shape
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dialect import Dialect, load
from pyopt.ir.interned import Memo
from pyopt.ir.mixed import Mixed
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, BufferType, ShapedType, Type
from pyopt.support.recursion import deep_recursion

Rule = Callable[..., Any]
"""Takes the op, the frame and the operands' values. Gives one value, a list of them, or None for no results.

A branch gives the position of the successor to take.
"""
ARule = TypeVar("ARule", bound=Rule)

Strategy = Literal["fast", "forward", "backward", "reference"]
"""How structured ops run.

fast: on whole arrays, reducing in any order. forward: likewise, but reducing in loop order, so that it rounds as
the reference does. backward: commutative reductions go in reverse, and casts that may be contracted do not round.
reference: element by element.
"""


class Execution(NamedTuple):
    rule: Rule
    is_lanewise: bool
    """Whether the rule takes each scalar operand as an array over a loop nest, and respects `Frame.active`."""
    rounds: bool
    """Whether it rounds what it computes from floats, so that another way to compute it may give other last bits."""


RULES: dict[str, Execution] = {}
"""By op name, so that registering a rule loads no op class."""
MAX_CALL_DEPTH = 1000


def evaluates(*ops: type[Op] | str, lanewise: bool = False, rounds: bool = False) -> Callable[[ARule], ARule]:
    """Register the rule for these ops, given by class or name. "linalg.*" serves the dialect's other ops."""
    names = [op if isinstance(op, str) else op.name for op in ops]

    def register(rule: ARule) -> ARule:
        RULES.update(dict.fromkeys(names, Execution(rule, lanewise, rounds)))
        return rule

    return register


@cache
def _load_rules(dialect: Dialect) -> None:
    rules = load(dialect.execution)
    if isinstance(rules, Mapping):
        for kind, rule in rules.items():
            evaluates(kind, lanewise=bool(kind.traits & Trait.ELEMENTWISE), rounds=True)(numpy_rule(rule))


def _find_execution(name: str) -> Execution | None:
    namespace = name.partition(".")[0]
    if dialect := registry.find_dialect(namespace):
        _load_rules(dialect)
    return RULES.get(name) or RULES.get(f"{namespace}.*")


def find_rule(name: str) -> Rule | None:
    execution = _find_execution(name)
    return execution.rule if execution else None


def may_round(op: Op) -> bool:
    """Whether its execution rule says that it rounds. The checker excuses no other op's last bits."""
    execution = _find_execution(op.name)
    return execution is not None and execution.rounds and not _has_unknown_properties(op)


def no_rule(op: Op, *_: object) -> NoReturn:
    raise Unsupported(f"'{op.name}' cannot be executed", op.place())


def _has_unknown_properties(op: Op) -> bool:
    """Such an op has the name of one that pyopt knows, but may mean something else."""
    return bool(op.traits & Trait.UNREGISTERED) and registry.find_op(op.name) is not None


def _all_scalars(types: Iterable[Type]) -> bool:
    return not any(isinstance(type, ShapedType) for type in types)


def runs_on_lanes(op: Op) -> bool:
    """Whether the op itself can work on arrays in place of scalars."""
    if _has_unknown_properties(op):
        return False
    if op.traits & Trait.TERMINATOR:
        return not op.traits & Trait.UNREGISTERED and not op.regions
    gives_scalars = op.traits & Trait.CONSTANT or _all_scalars(op.result_types)
    execution = _find_execution(op.name)
    return bool(execution and execution.is_lanewise and gives_scalars)


def is_lanewise(op: Op) -> bool:
    """Whether every op of this one's body can work on arrays in place of scalars."""

    def accepts(inner: Op) -> bool:
        element = accessed_element(inner)
        if element and isinstance(element.container.type, BufferType) and not op.results:
            return False  # It might read what another point writes.
        return runs_on_lanes(inner)

    return _all_scalars(op.body.argument_types) and all(map(accepts, op.walk()[1:]))


class Step(NamedTuple):
    op: Op
    rule: Rule
    last_uses: list[Value]
    """What can be forgotten once the op has run."""


def _schedule(rule_of: Callable[[Op], Rule], block: Block) -> list[Step]:
    steps = [Step(op, rule_of(op), []) for op in block.ops]
    if block.region is not None and len(block.region.blocks) == 1:
        last_step: dict[Value, Step] = {}
        for step in steps:
            for op in step.op.walk():
                last_step.update({value: step for value in op.operands if value in last_step})
            last_step.update(dict.fromkeys(step.op.results, step))
        for value, step in last_step.items():
            step.last_uses.append(value)
    return steps[:-1]


class Machine:
    """Remembers what it learns about the IR, which must not change while the machine is in use."""

    def __init__(self, strategy: Strategy = "fast", max_steps: int | None = None) -> None:
        self.strategy = strategy
        self.max_steps = self.step_limit = max_steps
        self.short_circuits = False
        """Whether `x or true` and `x and false` are defined though x is not. That is true of an uninitialised x, and
        is one allowed value for poison. A check must leave it off, since it would hide a rewrite that adds poison."""
        self.steps = 0
        self.work = 0
        """Roughly how many elements the structured ops of this run have computed."""
        self.depth = 0
        self.globals: dict[Op, Any] = {}
        self.printed: list[str | tuple[Array, Type]] = []
        """What the last run printed: text, and values with their types."""
        self.unfreed: dict[int, Op] = {}
        """By address, the op behind each allocation on the heap. After a run, those that it returns are left out."""
        self.passed: list[Array | Buffer] = []
        """The arguments of the last run."""
        self.symbols = SymbolTables()
        self.schedules = Memo(partial(_schedule, self.rule_of))
        self._derived: dict[tuple[Callable[..., Any], Op], Any] = {}

    def rule_of(self, op: Op) -> Rule:
        """A subclass may wrap the rule, to watch the op or to change what it does."""
        return no_rule if _has_unknown_properties(op) else find_rule(op.name) or no_rule

    def before_summing(self, combiner: Op, terms: Array, count: int) -> Array:
        """For a subclass to change: the terms, or one factor of each, that are about to be combined all at once."""
        return terms

    def derived(self, compute: Callable[[Any], Any], op: Op) -> Any:
        """`compute(op)`, worked out once."""
        key = compute, op
        if key not in self._derived:
            self._derived[key] = compute(op)
        return self._derived[key]

    def run(self, function: Op, arguments: Sequence[Array], max_steps: int | None = None) -> list[Array]:
        """The function's results, followed by the final contents of its memref arguments. Globals start afresh."""
        self.step_limit = max_steps or self.max_steps
        self.steps, self.work, self.depth, self.globals = 0, 0, 0, {}
        self.printed, self.unfreed = [], {}
        pairs = zip(arguments, self.derived(passed_types, function), strict=True)
        passed = [Buffer.holding(array, type) if isinstance(type, BufferType) else array for array, type in pairs]
        self.passed = passed
        with np.errstate(all="ignore"), deep_recursion():
            try:
                results = self.call(function, passed)
            except RecursionError:
                raise OverLimit("calls nest too deeply for Python's stack", function.place()) from None
        if any(isinstance(value, Op) for value in results):
            raise Unsupported("a result that is a function cannot be shown or compared", function.place())
        for value in results:
            if isinstance(value, Buffer):
                self.unfreed.pop(value.allocation.whole.address, None)
        outputs = results + [value for value in passed if isinstance(value, Buffer)]
        return [value.final_contents() if isinstance(value, Buffer) else value for value in outputs]

    def call(self, function: Op, arguments: Sequence[Any]) -> list[Any]:
        if self.depth == MAX_CALL_DEPTH:
            raise OverLimit(f"calls nest more than {MAX_CALL_DEPTH} deep", function.place())
        self.depth += 1
        results = Frame(self).run_region(function.regions[0], arguments)
        self.depth -= 1
        return results


class Frame:
    """The values of one call."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.values: dict[Value, Any] = {}
        self.point: Callable[[int], Data] | None = None
        """Inside a structured op, the value or values of each loop."""
        self.active: Data | None = None
        """Inside a body that runs on whole arrays, the points whose branch this is. None is all of them."""

    def __getitem__(self, value: Value) -> Any:
        return self.values[value]

    def run_block(self, block: Block, arguments: Iterable[Any] = ()) -> list[Any]:
        """Run up to the terminator, and give its operands."""
        self.run_steps(block, arguments, self.machine.schedules[block])
        return [self.values[value] for value in block.terminator.operands]

    def run_steps(self, block: Block, arguments: Iterable[Any], steps: Sequence[Step]) -> None:
        machine, values = self.machine, self.values
        values.update(zip(block.arguments, arguments, strict=True))
        machine.steps += len(steps) + 1
        if machine.step_limit is not None and machine.steps > machine.step_limit:
            raise OverLimit(f"still running after {machine.step_limit} steps", block.terminator.place())
        for op, rule, last_uses in steps:
            try:
                outcome = rule(op, self, *[values[value] for value in op.operands])
            except Unsupported as error:
                error.place = error.place or op.place()
                raise
            except MemoryError:
                raise OverLimit(f"'{op.name}' ran out of memory", op.place()) from None
            if op.results:
                for result, value in zip(op.results, outcome if type(outcome) is list else [outcome], strict=True):
                    if isinstance(result.type, ShapedType) and value.shape != result.type.shape:
                        _require_type(op, value.shape, result.type)
                    values[result] = value
            for value in last_uses:
                del values[value]

    def run_region(self, region: Region, arguments: Iterable[Any] = ()) -> list[Any]:
        """Follow the branches until a terminator leaves the region."""
        block = region.blocks[0]
        while True:
            operands, branch = self.run_block(block, arguments), block.terminator
            if not branch.successors:
                if branch.traits & Trait.UNREGISTERED or isinstance(branch, Unreachable):
                    (find_rule(branch.name) or no_rule)(branch, self)
                return operands
            taken = (find_rule(branch.name) or no_rule)(branch, self, *operands)
            block = branch.successors[taken or 0]
            arguments = [operands[position] for position in branch.successor_operand_range(taken or 0) or ()]

    @contextmanager
    def at(self, point: Callable[[int], Data] | None, active: Data | None = None) -> Iterator[None]:
        saved = self.point, self.active
        self.point, self.active = point, active
        yield
        self.point, self.active = saved

    def forbid(self, op: Op, where: Data | None, message: str, conflicts: Sequence[Conflict] = ()) -> None:
        """Stop if `where` holds at a point that is really being executed."""
        if where is not None and np.any(where if self.active is None else where & self.active):
            raise UndefinedBehaviour(op, message, conflicts)

    def integer(self, op: Op, item: Mixed) -> int:
        """A size, bound or condition that decides what `op` does, and so has to be defined."""
        if isinstance(item, int):
            return item
        array: Array = self.values[item]
        self.forbid(op, array.undefined, "depends on an uninitialised or poison value")
        return int(array.data.item())

    def integers(self, op: Op, items: Iterable[Mixed]) -> list[int]:
        return [self.integer(op, item) for item in items]

    def sizes(self, op: Op, items: Iterable[Mixed]) -> list[int]:
        sizes = self.integers(op, items)
        if negative := [(size, 1) for size in sizes if size < 0]:
            raise UndefinedBehaviour(op, f"has a negative size in {sizes}", negative)
        check_size(sizes)
        return sizes


def _require_type(op: Op, shape: Sequence[int], type: Type) -> None:
    if not type.has_rank:
        return
    if len(shape) != type.rank:
        if isinstance(type.element, ShapedType):
            raise Unsupported(f"values of type '{type}' cannot be executed", op.place())
        raise UndefinedBehaviour(op, f"result has rank {len(shape)}, but its type is '{type}'")
    expected = [
        found if stated == DYNAMIC else stated for found, stated in zip(shape, running_shape(type), strict=True)
    ]
    require_equal(op, "result", shape, expected)
