"""Which parts of two programs are written alike."""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.dialects.linalg.structured import Structured
from pyopt.ir.core import Op, Value


def values_read(op: Op) -> list[Value]:
    """Its operands and what its regions use from outside, but no operand of which only the shape counts."""
    operands = [value for at, value in enumerate(op.operands) if not isinstance(op, Structured) or op.reads(at)]
    return operands + [value for inner in op.walk()[1:] for value in inner.operands if not op.defines(value)]


def _outline(root: Op) -> Iterator[object]:
    """All that the op says, except which values it takes from outside."""
    ops = root.walk()
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [value for op in ops for value in op.results] + [value for block in blocks for value in block.arguments]
    numbers = {item: number for number, item in enumerate((*values, *blocks))}
    yield [value.type for value in values], [len(block.ops) for block in blocks]
    for op in ops:
        uses = [numbers.get(value, value.type) for value in op.operands], [numbers.get(to) for to in op.successors]
        yield op.name, op.attributes, op.segments, uses, [len(region.blocks) for region in op.regions]


def written_alike(a: Op, b: Op) -> bool:
    return all(left == right for left, right in zip(_outline(a), _outline(b), strict=True))


def common_ending(old: Op, new: Op) -> list[tuple[Value, Value]]:
    """The pairs of values from which two functions go on to their results by the same ops, nearest the end first."""
    if len(old.regions[0].blocks) > 1 or len(new.regions[0].blocks) > 1:
        return []
    pairs = list(dict.fromkeys(zip(old.body.terminator.operands, new.body.terminator.operands, strict=False)))
    seen = {value for value, _ in pairs}
    for old_value, new_value in pairs:
        a, b = old_value.producer, new_value.producer
        if a and b and old_value.index == new_value.index and written_alike(a, b):
            for pair in zip(values_read(a), values_read(b), strict=True):
                if pair[0] not in seen:
                    seen.add(pair[0])
                    pairs.append(pair)
    return pairs
