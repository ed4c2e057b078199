"""Puts new ops into blocks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from pyopt import registry
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Block, CloneMap, InPlace, Op, Value
from pyopt.ir.locations import UNKNOWN, Location
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX
from pyopt.rewrite import folding

AnOp = TypeVar("AnOp", bound=Op)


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

    def inserted(self, op: Op) -> None:
        """Told of each op that is inserted or moved."""

    def insert(self, op: AnOp) -> AnOp:
        self._link(op)
        self.inserted(op)
        return op

    def add(self, op: Op) -> Value:
        """Insert an op and give its result."""
        return self.insert(op).results[0]

    def constant(self, value: Attribute) -> Value:
        """Insert an `arith.constant`."""
        assert value.value_type is not None
        return self.add(registry.op_class("arith.constant")((), [value.value_type], {"value": value}))

    def index(self, size: Mixed) -> Value:
        """The value itself, or a new index constant for a number."""
        return self.constant(IntegerAttr(size, INDEX)) if isinstance(size, int) else size

    def add_folded(self, op: Op) -> Value:
        """Like `add`, but gives what the op folds to instead, if it does (upstream's `createOrFold`)."""
        return self.insert_folded(op)[0]

    def insert_folded(self, op: Op) -> list[Value]:
        self._link(op)
        folded = None if op.traits & Trait.CONSTANT else folding.fold(op)
        while isinstance(folded, InPlace):
            folded = folding.fold(op)
        replacement = None if folded is None else folding.materialize(op, folded)
        if replacement is None:
            self.inserted(op)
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

    def _link(self, op: Op) -> None:
        assert self.block is not None
        assert self.anchor is None or self.anchor.block is self.block, "the insertion point has moved or gone"
        if op.location is UNKNOWN:
            op.location = self.location
        self.block.insert(op, self.anchor)
