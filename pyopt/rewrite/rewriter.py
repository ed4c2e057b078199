"""Every edit that a pattern may make, each reported to the driver in upstream's order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import post_order
from pyopt.ir.locations import UNKNOWN, Location
from pyopt.rewrite import folding
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import listeners

_LONGEST_REVISITED_BODY = 48


def _locate_new_ops(values: Sequence[Value], location: Location) -> None:
    """Give a location to the ops without one that compute these values."""
    pending = list(values) if location is not UNKNOWN else []
    while pending:
        producer = pending.pop().producer
        if producer is not None and producer.location is UNKNOWN:
            for op in producer.walk():
                op.location = location if op.location is UNKNOWN else op.location
                pending += op.operands


class FoldedByRewriter(Op):
    """An op whose fold settles only some of its results, and so builds ops. Every greedy rewrite applies it."""

    def fold_with(self, rewriter: Rewriter) -> bool:
        """Answers as a pattern does."""
        raise NotImplementedError


class Rewriter(Builder):
    """Tells the run's listeners of each edit. A driver extends `inserted`, `modified` and `erased`."""

    def inserted(self, op: Op) -> None:
        for listener in listeners():
            listener.inserted(op)

    def modified(self, op: Op) -> None:
        """Call this after changing an op in place by other means."""
        for listener in listeners():
            listener.modified(op)

    def erased(self, op: Op) -> None:
        """Called for each op just before it is erased, innermost and last first."""

    def requeue(self, op: Op) -> None:
        """Treat an op as newly made, as it would be had it been cloned and not moved."""

    def postpone(self, block: Block) -> None:
        """Leave a body's ops until the next iteration, as upstream does when it clones them into a detached op."""

    def revisit(self, block: Block, *, as_clone: bool = True) -> None:
        """Requeue a body that has moved to a new op.

        Where upstream clones it, its ops come next; where upstream moves it, those already queued keep their places.
        Past a length where only the seams can still change, doing either would make a chain of rewrites quadratic.
        """
        ops: list[Op] = []
        op = block.first
        while op is not None:
            if len(ops) > _LONGEST_REVISITED_BODY:
                return
            ops += op.walk() if op.regions else (op,)
            op = op.next
        queue = self.requeue if as_clone else self.inserted
        for op in ops:
            queue(op)

    def set_operand(self, op: Op, index: int, value: Value) -> None:
        op.set_operand(index, value)
        self.modified(op)

    def set_operands(self, op: Op, values: Iterable[Value], segments: tuple[int, ...] | None = None) -> None:
        op.set_operands(values, segments)
        self.modified(op)

    def set_attribute(self, op: Op, name: str, value: Attribute | None) -> None:
        op.set_attribute(name, value)
        self.modified(op)

    def replace_uses(self, old: Value, new: Value, where: Callable[[Op], bool] | None = None) -> None:
        """Redirect the uses of `old`, or only those whose user `where` accepts."""
        for user, index in list(reversed(old.uses)):
            if where is None or where(user):
                user.set_operand(index, new)
                self.modified(user)

    def replace(self, op: Op, new: Op | Value | Sequence[Value]) -> None:
        """Erase `op` in favour of values, or of another op's results; a detached op is inserted first."""
        if isinstance(new, Op):
            if new.block is None and self.block is None:
                self.before(op)
            new = (new if new.block else self.insert(new)).results
        values = (new,) if isinstance(new, Value) else new
        if len(values) != len(op.results):
            raise op.error(f"has {len(op.results)} results, so {len(values)} values cannot replace it")
        if self.location is UNKNOWN:
            _locate_new_ops(values, op.location)
        for listener in listeners():
            listener.replaced(op, values)
        for old, value in zip(op.results, values, strict=True):
            value.name = value.name or (old.name if value.producer else None)
            self.replace_uses(old, value)
        self.drop(op)

    def replace_by_fold(self, op: Op, folded: Sequence[Value | Attribute]) -> bool:
        """Replace the op by what it folds to; False, with nothing changed, if its dialect cannot build a constant."""
        replacement = folding.materialize(op, folded)
        if replacement is None:
            return False
        values, constants = replacement
        self.before(op)
        for constant in constants:
            self.insert(constant)
        self.replace(op, values)
        return True

    def erase(self, op: Op) -> None:
        """Erase an op that nothing uses any more."""
        op.require_unused()
        self.drop(op)

    def drop(self, op: Op) -> None:
        """Erase an op whose users are going too, in whatever order."""
        if self.anchor is op:
            self.anchor = op.next
        if op.regions:
            self._erase_regions(op)
        for listener in listeners():
            listener.erased(op)
        self.erased(op)
        op.set_operands(())
        if op.successors:
            op.set_successors(())
        op.detach()

    def _erase_regions(self, op: Op) -> None:
        for region in reversed(op.regions):
            blocks = region.blocks
            if len(blocks) > 1:
                blocks = list(dict.fromkeys(post_order(region) + blocks))
            for block in blocks:
                self._erase_contents(block)

    def _erase_contents(self, block: Block) -> None:
        while block.last is not None:
            self.drop(block.last)

    def erase_block(self, block: Block) -> None:
        self._erase_contents(block)
        if block.region is not None:
            block.region.remove(block)

    def move(self, op: Op, block: Block, before: Op | None = None) -> None:
        """Move an op before another, or to the end of the block."""
        if op is before:
            return
        if self.anchor is op:
            self.anchor = op.next
        op.detach()
        block.insert(op, before)
        self.inserted(op)

    def move_before(self, op: Op, other: Op) -> None:
        assert other.block is not None
        self.move(op, other.block, other)

    def move_after(self, op: Op, other: Op) -> None:
        assert other.block is not None
        self.move(op, other.block, other.next)

    def inline_block(self, source: Block, into: Block, before: Op | None, arguments: Sequence[Value] = ()) -> None:
        """Move all of a block's ops, with `arguments` standing for its own, and drop the block."""
        for old, new in zip(source.arguments, arguments, strict=False):
            self.replace_uses(old, new)
        for op in source.ops:
            self.move(op, into, before)
        if source.region is not None:
            source.region.remove(source)

    def inline_before(self, source: Block, op: Op, arguments: Sequence[Value] = ()) -> None:
        assert op.block is not None
        self.inline_block(source, op.block, op, arguments)

    def split_block(self, first: Op) -> Block:
        """Move `first` and the ops after it into a new block that follows theirs."""
        block = first.block
        assert block is not None
        assert block.region is not None
        tail = block.region.insert(Block(), block.region.blocks.index(block) + 1)
        while tail.first is not first:
            self.move(block.terminator, tail, tail.first)
        return tail

    def clone_region(self, region: Region, into: Region) -> None:
        """Append a copy of a region's blocks to one that is already in place."""
        for block in region.clone({}).blocks:
            into.insert(block)
            for op in block.ops:
                for nested in op.walk():
                    self.inserted(nested)
