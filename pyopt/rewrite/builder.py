"""Puts new ops into blocks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from pyopt import registry
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Block, CloneMap, Op, Value
from pyopt.ir.locations import UNKNOWN, Location
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, INDEX, BufferType, Type
from pyopt.rewrite import folding
from pyopt.support.diagnostics import Error

AnOp = TypeVar("AnOp", bound=Op)


class FinishedByBuilder(Op):
    """An op that may need other ops before it in order to verify."""

    def finish_building(self, builder: Builder) -> None:
        """Called when the builder has inserted it."""
        raise NotImplementedError


class Builder:
    """Inserts before `anchor`, or at the end of `block` when that is None."""

    def __init__(self, block: Block | None = None, location: Location = UNKNOWN) -> None:
        self.block = block
        self.anchor: Op | None = None
        self.location = location
        """Given to inserted ops that have none."""

    def before(self, op: Op) -> None:
        self.block, self.anchor = op.block, op

    def after(self, op: Op) -> None:
        self.block, self.anchor = op.block, op.next

    def after_value(self, value: Value) -> None:
        assert value.block is not None
        self.block, self.anchor = value.block, value.producer.next if value.producer else value.block.first

    def at_start(self, block: Block) -> None:
        self.block, self.anchor = block, block.first

    def at_end(self, block: Block) -> None:
        self.block, self.anchor = block, None

    @contextmanager
    def excursion(self) -> Iterator[None]:
        """Come back to the current insertion point afterwards."""
        point = self.block, self.anchor
        yield
        self.block, self.anchor = point

    @contextmanager
    def inside(self, block: Block) -> Iterator[Sequence[Value]]:
        """Insert at the end of a block, before any terminator, and come back afterwards. Gives its arguments."""
        with self.excursion():
            last = block.last
            self.block, self.anchor = block, last if last and last.traits & Trait.TERMINATOR else None
            yield block.arguments

    @contextmanager
    def loop(self, lower: Mixed, upper: Mixed, step: Mixed = 1, carry: Sequence[Value] = ()) -> Iterator[Any]:
        """Insert an `scf.for`, and then into its body. One that carries values must be given its `scf.yield`."""
        bounds = [self.index(bound) for bound in (lower, upper, step)]
        loop = self.insert(registry.op_class("scf.for").build(*bounds, carry))
        with self.inside(loop.body):
            yield loop

    def inserted(self, op: Op) -> None:
        """Called for each op that is inserted or moved."""

    def insert(self, op: AnOp) -> AnOp:
        self._link(op)
        self._finish(op)
        return op

    def add(self, op: Op) -> Value:
        """Insert an op and give its result."""
        return self.insert(op).results[0]

    def constant(self, value: Any, type: Type | None = None) -> Value:
        """Insert an `arith.constant` of an attribute, a number or an array."""
        if not isinstance(value, Attribute):
            from pyopt.rewrite.literals import attribute

            value = attribute(value, type)
        if value.value_type is None:
            raise Error(f"'{value}' has no type, so it cannot be a constant")
        return self.add(registry.op_class("arith.constant")((), [value.value_type], {"value": value}))

    def index(self, size: Mixed) -> Value:
        """The value itself, or a new index constant for a number."""
        return self.constant(IntegerAttr(size, INDEX)) if isinstance(size, int) else size

    def size(self, shaped: Value, axis: int) -> Mixed:
        """The size of a tensor's or memref's axis: a number if it is static, or else a folded `dim`."""
        size = shaped.type.shape[axis]
        return self.add_folded(self.new_dim(shaped, axis % shaped.type.rank)) if size == DYNAMIC else size

    def new_dim(self, shaped: Value, axis: int) -> Op:
        """A `dim` that is not inserted yet. It is found by name, so that tensors do not load the memref dialect."""
        kind = registry.op_class("memref.dim" if isinstance(shaped.type, BufferType) else "tensor.dim")
        return kind([shaped, self.index(axis)], [INDEX])

    def add_folded(self, op: Op) -> Value:
        """Like `add`, but gives what the op folds to instead, if it does (upstream's `createOrFold`)."""
        return self.insert_folded(op)[0]

    def insert_folded(self, op: Op) -> list[Value]:
        self._link(op)
        folded = None if op.traits & Trait.CONSTANT else folding.fold_fully(op)
        replacement = None if folded is None else folding.materialize(op, folded)
        if replacement is None:
            self._finish(op)
            return op.results
        op.erase()
        values, constants = replacement
        for constant in constants:
            self.insert(constant)
        return values

    def clone(self, op: AnOp, mapping: CloneMap | None = None) -> AnOp:
        copy = self.insert(op.clone(mapping))
        for nested in copy.walk()[1:]:
            self.inserted(nested)
        return copy

    def _finish(self, op: Op) -> None:
        if isinstance(op, FinishedByBuilder):
            op.finish_building(self)
        self.inserted(op)

    def _link(self, op: Op) -> None:
        if self.block is None:
            raise Error(f"there is no insertion point for '{op.name}': call before, after, at_start or at_end first")
        if self.anchor is not None and self.anchor.block is not self.block:
            raise Error(f"the insertion point for '{op.name}' is before '{self.anchor.name}', which has moved or gone")
        if op.block is not None:
            raise op.error("is in a block already: move it, or insert a clone")
        if op.location is UNKNOWN:
            op.location = self.location
        self.block.insert(op, self.anchor)
