"""Which ops may run between which, in a function with loops and branches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import block_dominates, dominated_spans
from pyopt.ir.interned import Memo
from pyopt.ir.traits import Trait
from pyopt.transforms.bufferize.buffer_types import owner_of
from pyopt.transforms.bufferize.flow import Flow


def blocks_around(block: Block | None) -> Iterator[Block]:
    """The block, the block of the op that holds it, and so on."""
    while block is not None:
        yield block
        block = block.parent.block if block.parent else None


def regions_around(block: Block | None) -> Iterator[Region]:
    return (outer.region for outer in blocks_around(block) if outer.region)


def block_in(region: Region | None, inner: Block | None) -> Block | None:
    """The block of the region that is or holds `inner`."""
    return next((block for block in blocks_around(inner) if block.region is region), None)


def reaches(start: Block, goal: Block, avoided: Block | None = None) -> bool:
    """Whether one or more branches lead from `start` to `goal`, never entering `avoided`."""
    pending, seen = list(start.successors), {avoided}
    while pending:
        block = pending.pop()
        if block not in seen:
            if block is goal:
                return True
            seen.add(block)
            pending += block.successors
    return False


def _chooses_a_region(op: Op | None) -> bool:
    return op is not None and len(op.regions) > 1 and bool(op.traits & Trait.RUNS_REGIONS_ONCE)


def _is_unordered(region: Region) -> bool:
    """Whether the order of the text may not be that of execution, among its blocks or beside its sibling regions."""
    op = region.parent
    return len(region.blocks) > 1 or (op is not None and len(op.regions) > 1 and not _chooses_a_region(op))


class _Layout:
    """How far the order in which a region's blocks are written is that of execution."""

    def __init__(self, region: Region) -> None:
        self.blocks = blocks = list(region.blocks)
        self.positions = {block: position for position, block in enumerate(blocks)}
        self.dominated = dominated = dominated_spans(region)
        self.is_forward = len(dominated) == len(blocks) and all(
            self.positions[successor] > position
            for position, block in enumerate(blocks)
            for successor in block.successors
        )
        """Every block is reached, and every branch goes to a later one."""
        self.leaders: set[Block] = set()
        """The blocks that dominate all later ones."""
        lowest, highest = len(blocks), 0
        for block in reversed(blocks) if self.is_forward else ():
            span = dominated[block]
            lowest, highest = min(lowest, span.start), max(highest, span.start)
            if lowest in span and highest in span:
                self.leaders.add(block)
        self.chain_length = next((at for at, block in enumerate(blocks) if block not in self.leaders), len(blocks))
        """So many blocks at the start are leaders."""


class Order:
    """Numbers the ops as they are written. An op's span holds its own number and those of the ops inside it."""

    def __init__(self, root: Op, flow: Flow) -> None:
        self.root = root
        self.flow = flow
        self.spans: dict[Op, range] = {}
        self._layouts = Memo(_Layout)
        self._repeats = Memo(flow.repeats)
        ops = root.walk()
        for number, op in zip(count(len(ops) - 1, -1), reversed(ops)):
            inner = [block.last for region in op.regions for block in region.blocks if block.last] if op.regions else ()
            self.spans[op] = range(number, self.spans[inner[-1]].stop if inner else number + 1)

    def span(self, op: Op) -> range:
        """An op around the root, or before it, counts as the root."""
        return self.spans.get(op) or self.spans[self.root]

    def holds(self, outer: Op, inner: Op) -> bool:
        return outer is not inner and outer in self.spans and self.spans[inner].start in self.spans[outer]

    def happens_before(self, first: Op, second: Op) -> bool:
        """Whether `first` is over when `second` starts, on any path that has both and takes no loop."""
        if first.block is second.block:
            return first.is_before(second)
        for op in (first, *first.ancestors()):
            if op.contains(second) or op.block is None or op.block.region is None:
                return False
            for other in (second, *second.ancestors()):
                if other.block is op.block:
                    return op.is_before(other)
                if other.block and other.block.region is op.block.region:
                    if block_dominates(self._layouts[op.block.region].dominated, op.block, other.block):
                        return True
                    break
        return False

    def is_defined_before(self, first: Value, second: Value) -> bool:
        """Whether `first` is surely older than `second`."""
        if second.producer is None or first.block is not second.block:
            return False
        return first.producer is None or first.producer.is_before(second.producer)

    def are_exclusive(self, first: Op, second: Op) -> bool:
        """Whether they are in different regions of an op that runs only one."""
        for region in regions_around(first.block):
            if region.parent and self.holds(region.parent, second):
                return _chooses_a_region(region.parent) and region not in regions_around(second.block)
        return False

    def _loops_without(self, op: Op, definition: Value) -> list[Op]:
        """The loops that may repeat the op while the definition stays, innermost first."""
        loops, home = [], set(regions_around(definition.block))
        for region in regions_around(op.block):
            if region in home:
                break
            if region.parent and self._repeats[region]:
                loops.append(region.parent)
        return loops

    def may_alternate(self, read: Op, write: Op, definitions: Sequence[Value]) -> bool:
        """Whether a loop may run the write and then the read again, with no new definition between."""
        for definition in definitions:
            if definition.block is read.block:
                continue
            loops = self._loops_without(read, definition)
            if loops and (loops[-1] is write or self.holds(loops[-1], write)):
                return True
            for here in blocks_around(read.block):
                may_cycle = here.successors and here.region and not self._layouts[here.region].is_forward
                if may_cycle and (there := block_in(here.region, write.block)):
                    home = block_in(here.region, definition.block)
                    if reaches(here, there, home) and reaches(there, here, home):
                        return True
        return False

    def may_follow(self, write: Op, definition: Value, read: Op) -> bool:
        """Whether the write may come after the definition."""
        if producer := definition.producer:
            return not (self.happens_before(write, producer) or self.holds(producer, write))
        home = definition.block
        assert home is not None
        there, here = block_in(home.region, write.block), block_in(home.region, read.block)
        if there is None or there is home:
            return there is home
        return reaches(home, there) and (here is None or here is there or reaches(there, here, home))

    def exposure(self, read: Op, definitions: Sequence[Value]) -> list[range]:
        """Numbers that include those of all writes that may come between one of the definitions and the read."""
        start = min([self.span(owner_of(definition)).start for definition in definitions])
        found = [range(start, self.spans[read].stop)]
        around_read = list(regions_around(read.block))
        for block in blocks_around(read.block):
            if block.region and _is_unordered(block.region):
                found += self._out_of_order(block, definitions)
        for definition in definitions:
            if definition.block is not read.block:
                found += map(self.span, self._loops_without(read, definition))
            for region in regions_around(definition.block):
                if (op := region.parent) and op in self.spans:
                    # An outer op writes before its regions run, but has a lower number than all inside.
                    found += [self.spans[op][:1]] if op.operands else []
                    is_left = region not in around_read and (len(op.regions) > 1 or len(region.blocks) > 1)
                    found += [self.spans[op]] if is_left else []
        return list(dict.fromkeys(filter(None, found)))

    def _out_of_order(self, block: Block, definitions: Sequence[Value]) -> list[range]:
        """Where, in the op that holds the block, a write may come between the definitions and a read in the block."""
        region = block.region
        assert region is not None and region.parent is not None
        whole, homes = self.span(region.parent), [block_in(region, value.block) for value in definitions]
        if region.parent not in self.spans:
            return [whole]
        layout, first, last = self._layouts[region], block, block
        if layout.is_forward and None not in homes:
            position = min(layout.positions[home] for home in (block, *homes) if home)
            if len(set(homes)) > 1 and layout.blocks[position] not in layout.leaders:
                position += 1  # What precedes one definition there need not precede the others.
            first = layout.blocks[0 if position <= layout.chain_length else position]
            last = layout.blocks[-1] if block in layout.leaders else block
        elif any(home is not block for home in homes):
            return [whole]
        assert first.first is not None and last.last is not None
        return [range(whole.start, self.spans[first.first].start), range(self.spans[last.last].stop, whole.stop)]
