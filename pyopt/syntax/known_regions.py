"""Builds a region again, without parsing, when its text comes again. Printed models repeat a few bodies many times."""

from __future__ import annotations

import re

from pyopt.ir.core import Block, Region, Value
from pyopt.ir.locations import SourceLocation
from pyopt.support.diagnostics import Source

_VALUE_NAME = re.compile(r"%[\w$.-]+(?:#[0-9]+)?")


def is_plain(region: Region) -> bool:
    """One block in which definitions come before uses, with no regions, branches or written locations."""
    if len(region.blocks) != 1:
        return False
    block = region.blocks[0]
    later: set[Value] = set()
    for op in reversed(block.ops):
        later.update(op.results)
        if op.regions or op.successors or type(op.location) is not SourceLocation or not later.isdisjoint(op.operands):
            return False
    return all(type(argument.location) is SourceLocation for argument in block.arguments)


class KnownRegion:
    """A plain region as data, with offsets counted from its start and values as positions in a list."""

    def __init__(self, region: Region, text: str, start: int, visible: dict[str, Value]) -> None:
        def offset(location: object) -> int:
            assert isinstance(location, SourceLocation)
            return location.offset - start

        self.names = [name.removesuffix("#0") for name in dict.fromkeys(_VALUE_NAME.findall(text))]
        self.meanings = list(map(visible.get, self.names))
        """What each name meant outside the region: None for those that it defines."""
        block = region.blocks[0]
        self.captured = [value for value in self.meanings if value is not None]
        values = [*self.captured, *block.arguments, *[result for op in block.ops for result in op.results]]
        slots = {value: slot for slot, value in enumerate(values)}
        self.arguments = [(argument.type, offset(argument.location)) for argument in block.arguments]
        self.ops = [
            (
                type(op),
                [slots[v] for v in op.operands],
                op.result_types,
                op.attributes,
                op.segments,
                offset(op.location),
            )
            for op in block.ops
        ]

    def fits(self, visible: dict[str, Value]) -> bool:
        return list(map(visible.get, self.names)) == self.meanings

    def build(self, source: Source, start: int) -> Region:
        block = Block()
        values = self.captured + [block.add_argument(t, SourceLocation(source, start + at)) for t, at in self.arguments]
        for kind, slots, types, attributes, segments, at in self.ops:
            operands = [values[slot] for slot in slots]
            op = kind(operands, types, attributes, (), (), segments, SourceLocation(source, start + at))
            block.insert(op)
            values += op.results
        return Region(block)
