"""Which functions call which."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyopt.dialects.func import DirectCall, Function
from pyopt.ir.core import Block, Op
from pyopt.ir.symbols import SymbolTables


class CallGraph:
    """The functions with bodies inside an op, as they stand when the graph is built."""

    def __init__(self, root: Op) -> None:
        self.symbols = SymbolTables()
        self.callees: dict[Function, dict[Function, None]] = {
            op: {} for op in root.walk() if isinstance(op, Function) and not op.is_declaration
        }
        for function, callees in self.callees.items():
            for op in function.walk():
                if isinstance(op, DirectCall) and (callee := self.callee(op)):
                    callees[callee] = None

    def callee(self, call: DirectCall) -> Function | None:
        target = self.symbols.lookup(call, call.callee)
        return target if isinstance(target, Function) and target in self.callees else None

    def bottom_up(self) -> Iterator[list[Function]]:
        """The groups of mutually recursive functions, callees first (Tarjan's algorithm)."""
        numbers: dict[Function, int] = {}
        lowest: dict[Function, int] = {}
        """For the functions that are in no group yet, in the order they were reached."""
        path: list[tuple[Function, Iterator[Function]]] = []

        def enter(function: Function) -> None:
            numbers[function] = lowest[function] = len(numbers)
            path.append((function, iter(self.callees[function])))

        for start in self.callees:
            if start not in numbers:
                enter(start)
            while path:
                function, callees = path[-1]
                if callee := next((callee for callee in callees if callee not in numbers), None):
                    enter(callee)
                    continue
                path.pop()
                lowest[function] = min(
                    lowest[other] for other in (function, *self.callees[function]) if other in lowest
                )
                if lowest[function] == numbers[function]:
                    group = [lowest.popitem()[0]]
                    while group[-1] is not function:
                        group.append(lowest.popitem()[0])
                    yield group


def calls_in(blocks: Sequence[Block]) -> list[DirectCall]:
    """The calls in the blocks, apart from those of nested functions, in the order that upstream inlines them."""
    calls, pending = [], list(blocks)
    while pending:
        for op in pending.pop().ops:
            if isinstance(op, DirectCall):
                calls.append(op)
            elif not isinstance(op, Function):
                pending += [block for region in op.regions for block in region.blocks]
    return calls
