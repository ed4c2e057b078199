"""Sparse conditional constant propagation: which blocks can run, and which values are always one constant."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyopt import registry
from pyopt.analysis.callers import Callers
from pyopt.analysis.control_flow import possible_targets, region_edges, taken_successor
from pyopt.dialects.func import FunctionReturn
from pyopt.families.control import ControlTransfer
from pyopt.ir.attributes import Attribute
from pyopt.ir.branching import Branching
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.interned import Memo
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.rewrite import folding


class Known(NamedTuple):
    """A constant, and the dialect of the op that folded to it."""

    value: Attribute
    dialect: str

    def build(self, type: Type) -> Op | None:
        """A detached op that gives it."""
        dialect = registry.find_dialect(self.dialect)
        return dialect.materialize(self.value, type) if dialect and dialect.materialize else None


class ConstantPropagation:
    """Assumes that nothing runs until control is seen to reach it, and that a value is constant until it differs."""

    def __init__(self, root: Op) -> None:
        self.callers = Callers(root)
        self.reached: set[Block] = set()
        self.facts: dict[Value, Known | None] = {}
        """None for a value that varies. One that is missing is never computed."""
        self._root = root
        self._edges = Memo(region_edges)
        self._returned: dict[Op, list[Value]] = {}
        """Stand-ins that gather what each function returns."""
        self._followers: dict[Value, dict[Value, None]] = {}
        self._pending: deque[Op] = deque()
        self._changed: list[Value] = []
        self._enter_blindly(root)
        while self._pending or self._changed:
            if self._changed:
                self._announce(self._changed.pop())
            else:
                self._visit(self._pending.popleft())

    def _announce(self, value: Value) -> None:
        for follower in self._followers.get(value, ()):
            self._join(follower, self.facts[value])
        self._pending += [user for user, _ in value.uses if user.block in self.reached]

    def _join(self, value: Value, fact: Known | None) -> None:
        if value in self.facts:
            old = self.facts[value]
            if old is None or (fact is not None and fact.value is old.value):
                return
            fact = None
        self.facts[value] = fact
        self._changed.append(value)

    def _vary(self, values: Iterable[Value]) -> None:
        for value in values:
            self._join(value, None)

    def _flow(self, sources: Sequence[Value], targets: Sequence[Value]) -> None:
        """From now on, each target may be whatever its source is."""
        for source, target in zip(sources, targets, strict=True):
            self._followers.setdefault(source, {})[target] = None
            if source in self.facts:
                self._join(target, self.facts[source])

    def _reach(self, block: Block) -> None:
        if block not in self.reached:
            self.reached.add(block)
            self._pending += block.ops

    def _enter_blindly(self, op: Op) -> None:
        for region in op.regions:
            for entry in region.blocks[:1]:
                self._vary(entry.arguments)
                self._reach(entry)

    def _returned_by(self, function: Op, like: Sequence[Value]) -> list[Value]:
        if function not in self._returned:
            self._returned[function] = [Value(value.type) for value in like]
        return self._returned[function]

    def _selector(self, op: Op) -> Attribute | None:
        fact = self.facts.get(op.operands[0]) if op.operands else None
        return fact.value if fact else None

    def _visit(self, op: Op) -> None:
        if op in self.callers.calls:
            if op in self.callers.entry_points:
                self._enter_blindly(op)
        elif callee := self.callers.callees.get(op):
            self._flow(op.operands, callee.body.arguments)
            self._reach(callee.body)
            self._flow(self._returned_by(callee, op.results), op.results)
        elif op.successors:
            self._visit_branch(op)
        elif op.regions and (edges := self._edges[op]) is not None:
            self._follow_edges(op, op, edges)
        elif op.regions:
            self._enter_blindly(op)
            self._vary(op.results)
        elif op.results:
            self._evaluate(op)
        if op.next is None and not op.successors and (parent := op.parent):
            if isinstance(op, FunctionReturn):
                self._flow(op.operands, self._returned_by(parent, op.operands))
            elif parent is not self._root and (edges := self._edges[parent]) is not None:
                self._follow_edges(parent, op, edges)

    def _visit_branch(self, op: Op) -> None:
        self._vary(op.results)
        if not isinstance(op, Branching):
            for block in op.successors:
                self._vary(block.arguments)
                self._reach(block)
        elif len(op.successors) == 1 or not op.operands or op.operands[0] in self.facts:
            selector = self._selector(op)
            taken = None if selector is None else taken_successor(op, selector)
            for block, values in op.destinations:
                if taken is None or block is op.successors[taken]:
                    self._flow(values, block.arguments)
                    self._reach(block)

    def _follow_edges(self, op: Op, source: Op, edges: list[ControlTransfer]) -> None:
        if source.operands and source.operands[0] not in self.facts and self._is_selecting(source, edges):
            return
        targets = possible_targets(op, source, self._selector(source))
        if targets is None:
            targets = [*range(len(op.regions)), None]
        fed = {input for edge in edges for input in edge.inputs}
        self._vary([result for result in op.results if result not in fed])
        for edge in edges:
            if edge.source is source and edge.region in targets:
                self._flow(edge.passed, edge.inputs)
        for entry in [block for target in targets if target is not None for block in op.regions[target].blocks[:1]]:
            self._vary([argument for argument in entry.arguments if argument not in fed])
            self._reach(entry)

    @staticmethod
    def _is_selecting(source: Op, edges: list[ControlTransfer]) -> bool:
        """Whether its first operand steers, and is not just passed on."""
        return all(edge.start for edge in edges if edge.source is source)

    def _evaluate(self, op: Op) -> None:
        if any(value not in self.facts for value in op.operands):
            if op.parent and op.parent.traits & (Trait.GRAPH | Trait.UNREGISTERED):
                self._vary(op.results)  # It may be waiting for itself.
            return
        if all(self.facts.get(result, op) is None for result in op.results):
            return
        outcomes = [op.result.constant] if op.traits & Trait.CONSTANT else self._try_fold(op)
        for result, outcome in zip(op.results, outcomes, strict=True):
            if isinstance(outcome, Value) and outcome in op.operands:
                self._join(result, self.facts[outcome])  # The op is visited again if that changes.
            elif isinstance(outcome, Value):
                self._flow([outcome], [result])
            else:
                self._join(result, None if outcome is None else Known(outcome, op.dialect))

    def _try_fold(self, op: Op) -> Sequence[Value | Attribute | None]:
        known = {value: fact.value for value in op.operands if (fact := self.facts[value])}
        return folding.fold_assuming(op, known) or [None] * len(op.results)
