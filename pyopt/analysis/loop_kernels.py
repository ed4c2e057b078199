"""Nests of loops around scalar loads and stores, which is what a kernel is once it has been lowered."""

from __future__ import annotations

import math
from collections.abc import Mapping

from pyopt.analysis.cost import Cost, bytes_of, is_kernel
from pyopt.analysis.loop_ranges import is_loop
from pyopt.analysis.work import is_heavy
from pyopt.dialects import memref
from pyopt.dialects.affine import accesses
from pyopt.dialects.func import DirectCall
from pyopt.interfaces.scalars import is_arithmetic
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Trait


def kernel_loops(op: Op) -> list[Op]:
    """The loops of such a nest, outermost first, if the op is one. Only constants may stand between them."""
    loops: list[Op] = []
    ops = [op]
    while len(ops) == 1 and is_loop(ops[0]) and len(ops[0].regions) == 1 and not ops[0].results:
        loops.append(ops[0])
        ops = [inner for inner in ops[0].body.ops[:-1] if not inner.traits & Trait.CONSTANT]
    inside = [nested for inner in ops for nested in inner.walk()]
    holds_more = any(is_loop(inner) or is_kernel(inner) or isinstance(inner, DirectCall) for inner in inside)
    return [] if holds_more or not any(isinstance(inner, (memref.Store, accesses.Store)) for inner in ops) else loops


def nest_cost(innermost: Op, trips: Mapping[Value, int | None]) -> Cost:
    """`trips` has the trip count of each counter. An element that is stored many times counts once."""
    inside = innermost.walk()[1:]
    scalars = [*filter(is_arithmetic, inside)]
    if not scalars and not any(isinstance(op, (memref.Load, accesses.Load)) for op in inside):
        return Cost()  # It is a fill.
    counters = {counter: {counter} for counter in trips}

    def counters_behind(values: list[Value]) -> set[Value]:
        return {counter for value in values for counter in counters.get(value, ())}

    def points(spanned: Mapping[Value, object] | set[Value]) -> int:
        return math.prod([count for counter in spanned if (count := trips[counter]) is not None])

    written = 0
    for op in inside:
        counters.update(dict.fromkeys(op.results, counters_behind(op.operands)))
        if isinstance(op, (memref.Store, accesses.Store)):
            written += points(counters_behind(op.indices)) * bytes_of(op.value.type)
    runs = points(trips)
    return Cost(1, written, runs * len(scalars), runs * sum(map(is_heavy, scalars)), int(None in trips.values()))
