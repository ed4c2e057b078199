"""When a write in place would change what a read must see."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from pyopt.ir.core import Block, Op, Region, Use, Value
from pyopt.ir.traits import Trait
from pyopt.transforms.bufferize.alias_sets import Read
from pyopt.transforms.bufferize.buffer_types import owner_of
from pyopt.transforms.bufferize.flow import Flow
from pyopt.transforms.bufferize.interface import Alias, Insertion
from pyopt.transforms.bufferize.order import Order, regions_around


def used(use: Use) -> Value:
    return use[0].operands[use[1]]


def spell_op(op: Op) -> str:
    place = op.place()
    return f"{op.name} at line {place.line}" if place else op.name


def spell_value(value: Value) -> str:
    role = "the result" if value.producer else f"argument {value.index}"
    return f"%{value.name}" if value.name else f"{role} of {spell_op(owner_of(value))}"


class Overwrite(NamedTuple):
    """The write comes between the definition and the read."""

    write: Use
    read: Use
    definition: Value

    def __str__(self) -> str:
        lost, writer, reader = spell_value(self.definition), spell_op(self.write[0]), spell_op(self.read[0])
        return f"the write by {writer} would overwrite {lost}, which {reader} still reads"


class ReadOnly(NamedTuple):
    write: Use
    tensors: list[Value]

    def __str__(self) -> str:
        tensor, writer = self.tensors[0], spell_op(self.write[0])
        origin = f" ({spell_op(owner_of(tensor))})" if tensor.name else ""
        return f"the write by {writer} would change {spell_value(tensor)}{origin}, which is not writable"


class Race(NamedTuple):
    write: Use
    read: Use

    def __str__(self) -> str:
        writer, reader = spell_op(self.write[0]), spell_op(self.read[0])
        return f"parallel iterations would share the write by {writer}, in a buffer that {reader} reads"


Conflict: TypeAlias = Overwrite | ReadOnly | Race


def keeps_type(alias: Alias) -> bool:
    """Whether the alias is the same buffer with the same shape."""
    is_cast = alias.value.producer is not None and alias.value.producer.traits & Trait.CAST
    return alias.is_whole and (alias.source.type is alias.value.type or bool(is_cast))


class Judge:
    """Decides about one read and one write, given that they share a buffer."""

    def __init__(self, flow: Flow, order: Order) -> None:
        self.flow = flow
        self.order = order

    def overwrite(self, read: Read, write: Use) -> Overwrite | None:
        order, reader, writer = self.order, read.use[0], write[0]
        if read.is_own:
            return Overwrite(write, read.use, used(read.use)) if reader is writer and read.use != write else None
        aliases = self.flow.aliases(write)
        made = aliases[0].value if len(aliases) == 1 else None
        lost = [value for value in read.definitions if value is not made and order.may_follow(writer, value, reader)]
        if not lost:
            return None
        if self._reads_first(read.use, write) and not order.may_alternate(reader, writer, read.definitions):
            return None
        return None if self._are_apart(read.use, write) else Overwrite(write, read.use, lost[0])

    def is_race(self, write: Use) -> bool:
        """Whether the write is in a parallel loop, and what it writes to is from outside."""
        region = self._parallel_region(write[0].block)
        origins = self.flow.trace([used(write)], self.flow.defines)
        return any(self._parallel_region(origin.block) is not region for origin in origins)

    def _parallel_region(self, block: Block | None) -> Region | None:
        for region in regions_around(block):
            if region.parent and (rule := self.flow.rule(region.parent)) and rule.runs_in_parallel(region):
                return region
        return None

    def _reads_first(self, read: Use, write: Use) -> bool:
        """Whether the read cannot follow the write, loops aside."""
        reader, writer = read[0], write[0]
        if reader is not writer:
            return self.order.happens_before(reader, writer) or self.order.are_exclusive(reader, writer)
        if read == write:
            return True
        rule, source, target = self.flow.rule(reader), used(read), used(write)
        if rule is None or not rule.is_elementwise(read[1], write[1]):
            return False
        return self._descends(source, target) or self._descends(target, source)

    def _descends(self, value: Value, ancestor: Value) -> bool:
        """Whether the value is made in the ancestor's buffer, element for element."""

        def stop(value: Value) -> bool:
            return value is ancestor or self.order.is_defined_before(value, ancestor)

        return ancestor in self.flow.trace([value], stop, keeps_type)

    def _are_apart(self, read: Use, write: Use) -> bool:
        """Whether they belong to an update of one part of a tensor: extract it, write to it, and insert it again."""
        reader, writer = self._insertion_into(read), self._insertion_into(write)
        if writer and writer.is_simultaneous_with(read[0]):
            return True
        # An insertion needs only what lies outside its part, and outside those that are inserted with it.
        if reader and any(self._lies_in_part(used(write), insertion) for insertion in reader.group()):
            return True
        # And it changes nothing if the part holds its source already.
        source = used(read)
        return bool(writer and source is writer.op.operands[Insertion.SOURCE] and self._lies_in_part(source, writer))

    def _insertion_into(self, use: Use) -> Insertion[Op] | None:
        rule = self.flow.rule(use[0])
        return rule if isinstance(rule, Insertion) and use[1] == Insertion.DESTINATION else None

    def _lies_in_part(self, value: Value, insertion: Insertion[Op]) -> bool:
        whole = insertion.op.operands[Insertion.DESTINATION]

        def stop(value: Value) -> bool:
            return insertion.is_same_part(value) or self.order.is_defined_before(value, whole)

        return all(map(insertion.is_same_part, self.flow.trace([value], stop)))
