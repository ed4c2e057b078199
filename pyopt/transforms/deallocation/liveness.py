"""The buffers that are still needed where each block starts."""

from __future__ import annotations

from pyopt.analysis.buffer_origins import buffers_among
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import post_order


def live_buffers(function: Op) -> dict[Block, list[Value]]:
    """For each block of a function without cyclic branches, the buffers from before it that it or a later one uses."""
    live: dict[Block, dict[Value, None]] = {}

    def visit(region: Region) -> None:
        for block in dict.fromkeys([*post_order(region), *region.blocks]):
            needed = [value for successor in block.successors for value in live.get(successor, ())]
            for op in block.ops:
                needed += buffers_among(op.operands)
                for inner in op.regions:
                    visit(inner)
                    needed += live[inner.blocks[0]] if inner.blocks else ()
            live[block] = dict.fromkeys([value for value in needed if value.block is not block])

    visit(function.regions[0])
    positions = {op: position for position, op in enumerate(function.walk())}

    def order(value: Value) -> tuple[int, int]:
        """Block arguments by their number, and then results as they stand in the text."""
        return positions[value.producer] if value.producer else -1, value.index

    return {block: sorted(values, key=order) for block, values in live.items()}
