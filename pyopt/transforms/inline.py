"""Inlines calls bottom-up over the call graph, and erases the private functions that this leaves unused."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from pyopt.analysis.call_graph import CallGraph, calls_in
from pyopt.analysis.symbol_uses import is_discardable, ops_in_scope, references
from pyopt.dialects.func import DirectCall, Function
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.rewrite.observers import rewritten
from pyopt.transforms.inline_call import can_inline, inline_call

_DEEPEST_NEST = 32
"""A body that holds so many levels of inlined calls waits until the end. Moving it up level by level is quadratic."""


class Inliner:
    def __init__(self, root: Op, optimize: Callable[[Op], None], max_iterations: int, threshold: int) -> None:
        """`threshold` caps a callee's size, as a percentage of its caller's; a negative one lifts the cap."""
        self.root = root
        self.optimize = optimize
        self.max_iterations = max_iterations
        self.threshold = threshold
        self.graph = CallGraph(root)
        self.uses: Counter[Op] = Counter()
        """How many references each symbol has."""
        self.uses_by: dict[Op, Counter[Op]] = {}
        self.dead: dict[Function, None] = {}
        self.levels: Counter[Op] = Counter()
        self.defers_deep_nests = threshold < 0
        for table in root.walk():
            for op in table.body.ops if table.traits & Trait.SYMBOL_TABLE else ():
                self.recount(op)

    def run(self) -> None:
        groups = list(self.graph.bottom_up())
        for group in groups:
            self.settle(group)
        if self.defers_deep_nests:
            self.defers_deep_nests = False
            for group in reversed(groups):
                if any(self.is_deep(callee) for function in group for callee in self.uses_by.get(function, ())):
                    self.settle(group)
        for function in self.dead:
            function.erase()

    def settle(self, group: list[Function]) -> None:
        for _ in range(max(self.max_iterations, 1)):
            group = [function for function in group if function not in self.dead]
            for function in group:
                self.optimize(function)
                self.recount(function)
            if not self.inline_calls_of(group):
                break

    def is_deep(self, symbol: Op) -> bool:
        return self.levels[symbol] >= _DEEPEST_NEST

    def recount(self, holder: Op) -> None:
        symbols = [self.graph.symbols.lookup(op, name) for op in ops_in_scope(holder) for name in references(op)]
        self.uses.subtract(self.uses_by.get(holder, ()))
        self.uses_by[holder] = Counter(filter(None, symbols))
        self.uses.update(self.uses_by[holder])

    def has_uses(self, function: Function, count: int) -> bool:
        """Whether the function is sure to have just so many uses."""
        return self.uses[function] == count and is_discardable(function, self.root)

    def inline_calls_of(self, group: list[Function]) -> bool:
        self.dead.update({function: None for function in group if self.has_uses(function, 0)})
        # With each call go the functions whose inlining exposed it; inlining one of them again would never end.
        calls: list[tuple[Function, DirectCall, tuple[Function, ...]]] = [
            (function, call, ()) for function in group for call in calls_in(function.regions[0].blocks)
        ]
        changed = False
        for caller, call, history in calls:
            callee = None if caller in self.dead else self.graph.callee(call)
            if callee is None or callee in history or not self.should_inline(caller, call, callee):
                continue
            is_last_use = self.has_uses(callee, 1)
            if is_last_use and self.defers_deep_nests and self.is_deep(callee):
                continue
            self.levels[caller] = max(self.levels[caller], self.levels[callee] + 1)
            exposed = inline_call(call, callee, consume=is_last_use)
            calls += [(caller, inner, (*history, callee)) for inner in exposed]
            for counts in self.uses, self.uses_by[caller]:
                counts[callee] -= 1
                counts.update(self.uses_by[callee])
            if is_last_use:
                self.uses.subtract(self.uses_by.pop(callee))
                self.dead[callee] = None
                callee.detach()
            rewritten("inline_call", call)
            changed = True
        return changed

    def should_inline(self, caller: Function, call: DirectCall, callee: Function) -> bool:
        if callee is caller or callee in self.graph.callees[callee] or caller in self.graph.callees[callee]:
            return False
        if self.threshold >= 0:
            ratio = (len(callee.walk()) - 1) * 100 // (len(caller.walk()) - 1)
            if ratio > self.threshold or not self.threshold:
                return False
        return can_inline(call, callee)
