"""The orders in which operands are offered their place. Of two that conflict, the later gets the copy."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.transforms.bufferize.buffer_types import is_tensor
from pyopt.transforms.bufferize.flow import Flow
from pyopt.transforms.bufferize.order import block_in


def analysis_order(root: Op, flow: Flow) -> list[Op]:
    heuristic = flow.options.analysis_heuristic
    if heuristic == "bottom-up-from-terminators":
        return list(dict.fromkeys([*_feeding_terminators(root, flow), *reversed(root.walk())]))
    ops = [op for op in root.walk_post_order() if flow.has_tensors(op)]
    if heuristic == "fuzzer":
        return _shuffled(ops, flow.options.analysis_fuzzer_seed)
    return ops if heuristic == "top-down" else ops[::-1]


def _feeding_terminators(root: Op, flow: Flow) -> dict[Op, None]:
    """Each region's terminator, and then the ops in whose buffers its operands are made."""
    found: dict[Op, None] = {}
    for end in root.walk_post_order():
        if not end.traits & Trait.TERMINATOR or end.successors or end.block is None:
            continue
        found[end] = None
        pending = [value for value in end.operands if is_tensor(value)]
        while pending:
            value = pending.pop()
            if value.producer and value.producer not in found and root.contains(value.producer):
                found[value.producer] = None
                if block_in(end.block.region, value.block):
                    pending += [alias.source for alias in flow.sources(value)]
    return found


def _shuffled(ops: list[Op], seed: int) -> list[Op]:
    """The order that upstream draws from this seed. NumPy's legacy generator is seeded as C++'s `mt19937` is."""
    from numpy.random import RandomState

    draws = RandomState(seed % 2**32).randint(2**32, size=len(ops), dtype="uint32").tolist()
    for position, draw in enumerate(draws):
        other = position + draw % (len(ops) - position)
        ops[position], ops[other] = ops[other], ops[position]
    return ops
