"""Which values a program needs, followed through branches, regions and calls."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.analysis.constants import ConstantPropagation
from pyopt.analysis.control_flow import fed_inputs, region_edges
from pyopt.dialects.func import Func, FunctionReturn
from pyopt.ir.branching import Branching
from pyopt.ir.core import Op, Use, Value
from pyopt.ir.effects import is_effect_free, is_removable
from pyopt.ir.interned import Memo


class NeededValues:
    """A value is needed if code that can run uses it for an effect, a branch, an entry point's result or another."""

    def __init__(self, root: Op) -> None:
        constants = ConstantPropagation(root)
        callers = constants.callers
        self.reached = constants.reached
        self.internal = {
            function: calls
            for function, calls in callers.calls.items()
            if isinstance(function, Func) and function not in callers.entry_points
        }
        """The functions whose signatures may change, and their calls."""
        self.callees = {call: function for function, calls in self.internal.items() for call in calls}
        self.fed: Memo[Op, dict[Use, list[Value]] | None]
        self.fed = Memo(lambda op: None if op is root or (edges := region_edges(op)) is None else fed_inputs(edges))
        self._needs: dict[Op | Value, list[Op | Value]] = {}
        self._pending: list[Op | Value] = []
        for op in root.walk()[1:]:
            if op.block in self.reached:
                self._visit(op)
        self._needed: set[Op | Value] = set()
        while self._pending:
            item = self._pending.pop()
            if item not in self._needed:
                self._needed.add(item)
                self._pending += self._needs.get(item, ())

    def __contains__(self, value: Value) -> bool:
        return value in self._needed

    def any_of(self, values: Iterable[Value]) -> bool:
        return not self._needed.isdisjoint(values)

    def _link(self, consumers: Iterable[Op | Value], source: Op | Value) -> None:
        for consumer in consumers:
            self._needs.setdefault(consumer, []).append(source)

    def _pass(self, sources: Iterable[Value], targets: Iterable[Value]) -> None:
        for source, target in zip(sources, targets, strict=True):
            self._link([target], source)

    def _visit(self, op: Op) -> None:
        parent = op.parent
        assert parent is not None
        if op in self.callees:
            self._pass(op.operands, self.callees[op].body.arguments)
        elif isinstance(op, FunctionReturn) and parent in self.internal:
            for call in self.internal[parent]:
                self._pass(op.operands, call.results)
        elif isinstance(op, Branching):
            for block, values in op.destinations:
                self._pass(values, block.arguments)
            self._pending += steering_operands(op)
        elif op.next is None and (fed := self.fed[parent]) is not None:
            for position, value in enumerate(op.operands):
                self._link(fed.get((op, position), [parent]), value)
        else:
            self._visit_computation(op)

    def _visit_computation(self, op: Op) -> None:
        fed = self.fed[op] if op.regions else None
        for position, value in enumerate(op.operands):
            self._link((fed or {}).get((op, position), [op]), value)
        self._link(op.results, op)
        if not (is_removable(op) if fed is None else is_effect_free(op)):
            self._pending.append(op)


def steering_operands(branch: Branching) -> list[Value]:
    passed = {at for number in range(len(branch.successors)) for at in branch.successor_operand_range(number)}
    return [value for position, value in enumerate(branch.operands) if position not in passed]
