"""What a whole program costs: each kernel at its concrete sizes, as often as loops and calls run it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product, zip_longest

from pyopt.analysis.callers import Callers
from pyopt.analysis.control_flow import region_edges
from pyopt.analysis.cost import Cost, is_kernel, kernel_cost, total
from pyopt.analysis.loop_kernels import kernel_loops, nest_cost
from pyopt.analysis.loop_ranges import is_loop, loop_ranges
from pyopt.analysis.signatures import passed_types
from pyopt.analysis.sizing import GivenSizes, Sizes
from pyopt.dialects import scf
from pyopt.dialects.affine import loops as affine
from pyopt.dialects.func import FunctionReturn
from pyopt.dialects.linalg import Structured
from pyopt.interfaces.loops import shared_output_init
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Block, Op, Value
from pyopt.support.diagnostics import Error

Costs = dict[Op, Cost]

_MOST_STEPS = 200_000
"""How many ops may be followed one iteration at a time, in loops whose iterations differ."""


def kernel_costs(root: Op, given: GivenSizes | None = None) -> Costs:
    """For each kernel, the cost of all its runs. Both sides of a branch count, and a function that nothing calls."""
    return CostWalk(root, given or GivenSizes()).costs


def cost_of(root: Op, given: GivenSizes | None = None) -> Cost:
    return total(kernel_costs(root, given).values())


def check_sizes(root: Op, given: GivenSizes) -> None:
    """Each given shape must suit that argument of some function."""
    signatures = [passed_types(function) for function in Callers(root).calls]
    for position, shape in given.shapes.items():
        types = [signature[position] for signature in signatures if position < len(signature)]
        if not any(given.fits(position, type) for type in types):
            found = f"it is {types[0]}" if types else "no function has that argument"
            raise Error(f"arg{position} cannot have the shape {'x'.join(map(str, shape))}: {found}")


def add_costs(costs: Costs, more: Costs, times: int | None = 1) -> None:
    """An unknown number of times counts as once, and makes the figures lower bounds."""
    for op, cost in more.items():
        scaled = cost._replace(dynamic=1) if times is None else Cost(*[figure * times for figure in cost])
        costs[op] = total([costs.get(op, Cost()), scaled])


class CostWalk:
    """Follows a program with its sizes as they are at run time, and leaves the `costs` of the ops that count."""

    def __init__(self, root: Op, given: GivenSizes) -> None:
        self.callers, self.given, self.sizes = Callers(root), given, Sizes()
        self.steps = 0
        self.active: list[Op] = []
        self.visited: set[Op] = set()
        self.known_calls: dict[object, tuple[Costs, list[Value]]] = {}
        self.costs: Costs = {}
        if root not in self.callers.calls:
            self.op(root, self.costs)
        # A function that another one calls counts through those calls, even if it is public.
        calls, entry_points = self.callers.calls, self.callers.entry_points
        for function in sorted(calls, key=lambda function: (function not in entry_points, bool(calls[function]))):
            if function not in self.visited:
                for argument, type in zip(function.body.arguments, passed_types(function), strict=True):
                    self.sizes.facts[argument] = given.shape_for(argument.index, type)
                add_costs(self.costs, self.function(function))

    def function(self, function: Op) -> Costs:
        self.visited.add(function)
        self.active.append(function)
        costs = self.blocks(function.regions[0].blocks)
        self.active.pop()
        return costs

    def blocks(self, blocks: Sequence[Block]) -> Costs:
        costs: Costs = {}
        for block in blocks:
            for op in block.ops:
                self.op(op, costs)
        return costs

    def op(self, op: Op, costs: Costs) -> None:
        self.steps += 1
        self.sizes.evaluate(op)
        if is_kernel(op):
            loops = self.sizes.loop_sizes(op) if isinstance(op, Structured) else ()
            add_costs(costs, {op: kernel_cost(op, self.sizes.shape, loops)})
        elif op in self.callers.callees:
            self.call(op, self.callers.callees[op], costs)
        elif isinstance(op, scf.While):
            self.while_loop(op, costs)
        elif op.regions and (nest := kernel_loops(op)):
            self.loop_kernel(nest, costs)
        elif op.regions and is_loop(op):
            self.counted_loop(op, costs)
        elif op.regions and op not in self.callers.calls and not isinstance(op, Structured):
            add_costs(costs, self.blocks([block for region in op.regions for block in region.blocks]))
            self.merge_results(op)

    def loop_kernel(self, nest: Sequence[Op], costs: Costs) -> None:
        trips: dict[Value, int | None] = {}
        for loop in nest:
            ranges = self.ranges(loop)
            trips.update(zip_longest(loop.body.arguments, map(_length, ranges or ())))
            self.sizes.facts.update(dict.fromkeys(loop.body.arguments))
        if (cost := nest_cost(nest[-1], trips)).kernels:
            add_costs(costs, {nest[0]: cost})

    def merge_results(self, op: Op) -> None:
        """A result is known if all the ways to it agree."""
        edges = [edge for edge in region_edges(op) or () if edge.region is None]
        for at, result in enumerate(edges[0].inputs if edges else ()):
            facts = {self.sizes.fact(edge.passed[at]) for edge in edges}
            self.sizes.facts[result] = facts.pop() if len(facts) == 1 else None

    def call(self, call: Op, callee: Op, costs: Costs) -> None:
        if callee in self.active:
            return
        key = callee, *map(self.sizes.fact, call.operands)
        if key not in self.known_calls:
            self.sizes.assign(callee.body.arguments, call.operands)
            inside, returned = self.function(callee), [Value(type) for type in call.result_types]
            if isinstance(end := callee.body.last, FunctionReturn):
                self.sizes.assign(returned, end.operands)
            self.known_calls[key] = inside, returned
        inside, returned = self.known_calls[key]
        add_costs(costs, inside)
        self.sizes.assign(call.results, returned)

    def ranges(self, loop: Op) -> list[range] | None:
        ends = [[self.sizes.number(end) for end in range_[1:]] for range_ in loop_ranges(loop)]
        if isinstance(loop, affine.For):
            lower, upper = (
                self.bound(loop.lower_map, loop.lower_operands),
                self.bound(loop.upper_map, loop.upper_operands),
            )
            ends = [[max(lower, default=None), min(upper, default=None), loop.step.value]]
        found = [range(low, high, step) for low, high, step in ends if low is not None and high is not None and step]
        return found if ends and len(found) == len(ends) else None

    def bound(self, map: AffineMap, operands: Sequence[Value]) -> list[int]:
        numbers = [number for value in operands if (number := self.sizes.number(value)) is not None]
        return (map.evaluate(numbers) or []) if len(numbers) == len(operands) else []

    def enter(self, loop: Op) -> list[Value]:
        """Starts the first iteration, with its counters unknown. Gives the arguments that the loop carries."""
        for argument in loop.body.arguments:
            init = shared_output_init(loop, argument)
            self.sizes.facts[argument] = self.sizes.fact(init) if init else None
        for edge in region_edges(loop) or ():
            if edge.source is loop and edge.region == 0:
                self.sizes.assign(edge.inputs, edge.passed)
                return list(edge.inputs)
        return []

    def any_iteration(self, loop: Op, regions: Sequence[Sequence[Block]]) -> Costs:
        """The cost of the body, given only what every iteration keeps as it is."""
        carried, facts = self.enter(loop), self.sizes.facts
        while True:
            costs: Costs = {}
            for blocks in regions:
                add_costs(costs, self.blocks(blocks))
                if isinstance(end := blocks[0].last, scf.Condition) and isinstance(loop, scf.While):
                    self.sizes.assign(loop.after.arguments, end.args)
            pairs = zip(carried, regions[-1][0].terminator.operands, strict=False)
            changing = [old for old, new in pairs if facts[old] is not None and facts[old] != self.sizes.fact(new)]
            if not changing:
                return costs
            facts.update(dict.fromkeys(changing))

    def counted_loop(self, loop: Op, costs: Costs) -> None:
        ranges, steps_before = self.ranges(loop), self.steps
        trips = None if ranges is None else math.prod(map(_length, ranges))
        each = self.any_iteration(loop, [loop.regions[0].blocks])
        is_affordable = self.steps + (trips or 0) * (self.steps - steps_before) < _MOST_STEPS
        if ranges is None or not is_affordable or not any(cost.dynamic for cost in each.values()):
            add_costs(costs, each, trips)
            self.merge_results(loop)
            return
        carried = self.enter(loop)
        for point in product(*ranges):
            for variable, number in zip(loop.body.arguments, point, strict=False):
                self.sizes.facts[variable] = IntegerAttr(number, variable.type)
            add_costs(costs, self.blocks([loop.body]))
            self.sizes.assign(carried, loop.body.terminator.operands[: len(carried)])
        self.sizes.assign(loop.results[: len(carried)], carried)

    def while_loop(self, loop: scf.While, costs: Costs) -> None:
        """Follows it for as long as its condition is known."""
        self.enter(loop)
        followed: Costs = {}
        while self.steps < _MOST_STEPS:
            add_costs(followed, self.blocks([loop.before]))
            goes_on = self.sizes.number(loop.condition_op.condition)
            if goes_on is None:
                break
            self.sizes.assign(loop.after.arguments if goes_on else loop.results, loop.condition_op.args)
            if not goes_on:
                add_costs(costs, followed)
                return
            add_costs(followed, self.blocks([loop.after]))
            self.sizes.assign(loop.before.arguments, loop.after.terminator.operands)
        add_costs(costs, self.any_iteration(loop, [[loop.before], [loop.after]]), None)
        self.merge_results(loop)


def _length(span: range) -> int:
    """`len` overflows on a range of 64-bit bounds."""
    return max(0, -((span.start - span.stop) // span.step))
