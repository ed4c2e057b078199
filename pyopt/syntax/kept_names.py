"""`--keep-names`: prints the names that values and blocks had in the input."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from itertools import count, groupby

from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.locations import CallSiteLocation
from pyopt.ir.traits import Trait
from pyopt.syntax.names import Names, sanitized


class KeptNames(Names):
    """Names values in reading order, as the parser will meet them. A new name avoids the kept ones and `avoided`."""

    def __init__(self, root: Op, generic: bool, avoided: Set[str] = frozenset()) -> None:
        self._root, self._avoided = root, avoided
        self._hoisted = set(_hoisted_values(root, {}))
        self._reserved: set[str] = set()
        self._counters: dict[str, Iterator[int]] = {}
        self._claimed: dict[Region | None, list[str]] = {}
        super().__init__(root, generic)

    def _name_all(self, op: Op) -> None:
        outer = self._reserved, self._counters
        if op.traits & Trait.ISOLATED or op is self._root:
            self._reserved, self._counters = {f"%{value.name}" for value in _values_in(op) if value.name}, {}
        for value in op.operands:  # Outside the order of dominance, a use may come before its definition.
            self._name(value)
        for region in op.regions:
            self._name_blocks(region.blocks)
            self._claimed[region] = []
            for block in region.blocks:
                for argument in block.arguments:
                    self._name(argument)
                for inner in block.ops:
                    self._name_all(inner)
            self._taken.difference_update(self._claimed.pop(region))
        self._reserved, self._counters = outer
        if op.results:
            self._name(op.results[0])

    def _name_blocks(self, blocks: list[Block]) -> None:
        kept = {block.name: block for block in reversed(blocks) if block.name}
        fresh = (name for number in count() if (name := f"bb{number}") not in kept)
        for block in blocks:
            self.blocks[block] = f"^{block.name if block.name and kept[block.name] is block else next(fresh)}"

    def _name(self, value: Value) -> None:
        block, op = value.block, value.producer
        if value in self.values:
            return
        region = block.region if block else None
        if op is None:
            is_entry = region is not None and region.blocks[0] is block
            hints = region.parent.argument_names(region) if is_entry and region and region.parent else ()
            hint = hints[value.index] if value.index < len(hints) else None
            self.values[value] = self._choose(value.name, hint, "%arg" if is_entry else "%", region)
            return
        hint = next(iter(op.result_names()), None)
        groups = groupby(op.results, lambda result: None if op.results[0] in self._hoisted else result.name)
        self._record(op, [(self._choose(name, hint, "%", region), list(members)) for name, members in groups])

    def _choose(self, kept: str | None, hint: str | None, stem: str, region: Region | None) -> str:
        name = f"%{kept}" if kept else ""
        if not name or name in self._taken:
            # Nothing may follow the digits of a numbered name.
            name = name if kept and not kept.isdigit() else sanitized(hint) if hint else ""
            stem = f"{name}_" if name else stem
            while not name or name in self._taken or name in self._reserved or name in self._avoided:
                name = f"{stem}{next(self._counters.setdefault(stem, count()))}"
        self._taken.add(name)
        self._claimed.get(region, []).append(name)
        return name


def _hoisted_values(root: Op, outer: dict[str, Value]) -> Iterator[Value]:
    """The results whose names a later body uses too. They came from such a body, so it is they that take new names."""
    outer = {} if root.traits & Trait.ISOLATED else outer
    for region in root.regions:
        own: dict[str, Value] = {}
        for op in [op for block in region.blocks for op in block.ops]:
            yield from _hoisted_values(op, outer)
            name = op.results[0].name if op.results else None
            if name and name not in outer:
                own[name] = outer[name] = op.results[0]
            elif name and name not in own and not isinstance(op.location, CallSiteLocation):  # Or else it was inlined.
                yield outer[name]
        for name in own:
            del outer[name]


def _values_in(root: Op) -> Iterable[Value]:
    for op in root.walk():
        yield from op.results
        yield from (argument for region in op.regions for block in region.blocks for argument in block.arguments)
