"""Chooses the printed names of values and blocks."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.locations import Location


@cache
def sanitized(suggestion: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return "_" if found[0] == " " else found[0].encode(errors="surrogateescape").hex().upper()

    return "%" + ("_" if suggestion[0].isdigit() else "") + re.sub(r"[^A-Za-z0-9$._-]", escape, suggestion)


class _Spellings(dict[Any, str]):
    def __missing__(self, key: Value | Block) -> str:
        """Only invalid IR refers to something out of reach, and it is printed to find the fault."""
        return "<<UNKNOWN SSA VALUE>>" if isinstance(key, Value) else "^INVALIDBLOCK"


class Names:
    """With `unique`, no number is used twice. A name that `name_in` finds in a value's location comes first."""

    def __init__(
        self, root: Op, generic: bool, unique: bool = False, name_in: Callable[[Location], str | None] | None = None
    ) -> None:
        self.values: dict[Value, str] = _Spellings()
        self.blocks: dict[Block, str] = _Spellings()
        self.result_lists: dict[Op, str] = {}
        """What stands left of `=`, for ops with several results."""
        self._generic, self._unique, self._name_in = generic, generic or unique, name_in
        self._taken: set[str] = set()
        self._number = self._argument = self._clash = 0
        self._name_all(root)

    def _name_all(self, op: Op) -> None:
        self._name_results(op, [])
        self._name_regions(op.regions)

    def _name_regions(self, regions: Sequence[Region]) -> None:
        """Siblings start from the same counters, unless numbers are unique, as they are in generic form."""
        counters = self._number, self._argument, self._clash
        for region in reversed(regions):
            if not self._unique:
                self._number, self._argument, self._clash = counters
            claimed: list[str] = []
            if nested := self._name_region(region, claimed):
                self._name_regions(nested)
            self._taken.difference_update(claimed)

    def _name_region(self, region: Region, claimed: list[str]) -> list[Region]:
        """Name the region's own values, and give the regions directly inside."""
        values = self.values
        nested: list[Region] = []
        if region.blocks and region.parent and not self._generic:
            for argument, name in zip(region.blocks[0].arguments, region.parent.argument_names(region), strict=False):
                located = self._name_in and self._located(argument.location)
                values[argument] = self._claim(located or sanitized(name), claimed)
        for position, block in enumerate(region.blocks):
            self.blocks[block] = f"^bb{position}"
            for argument in block.arguments:
                if position:
                    located = self._located(argument.location)
                    values[argument] = self._claim(located, claimed) if located else self._next_number()
                elif argument not in values:
                    values[argument] = self._claim(self._located(argument.location) or f"%arg{self._argument}", claimed)
                    self._argument += 1
            op = block.first
            while op is not None:
                if op.results:
                    self._name_results(op, claimed)
                nested += op.regions
                op = op.next
        return nested

    def _name_results(self, op: Op, claimed: list[str]) -> None:
        suggestions = () if self._generic else op.result_names()
        if self._name_in and (located := self._name_in(op.location)):
            suggestions = [located, *[name and located for name in suggestions[1:]]]
        if len(op.results) == 1:
            name = suggestions[0] if suggestions else None
            self.values[op.results[0]] = self._claim(sanitized(name), claimed) if name else self._next_number()
            return
        groups: list[tuple[str, list[Value]]] = []
        for index, result in enumerate(op.results):
            if index < len(suggestions) and (name := suggestions[index]):
                groups.append((self._claim(sanitized(name), claimed), []))
            elif not groups:
                groups.append((self._next_number(), []))
            groups[-1][1].append(result)
        self._record(op, groups)

    def _record(self, op: Op, groups: list[tuple[str, list[Value]]]) -> None:
        for name, members in groups:
            for index, result in enumerate(members):
                self.values[result] = f"{name}#{index}" if len(members) > 1 else name
        self.result_lists[op] = ", ".join([f"{name}:{len(group)}" if group[1:] else name for name, group in groups])

    def _located(self, location: Location) -> str | None:
        name = self._name_in and self._name_in(location)
        return sanitized(name) if name else None

    def _next_number(self) -> str:
        self._number += 1
        return f"%{self._number - 1}"

    def _claim(self, wanted: str, claimed: list[str]) -> str:
        name = wanted
        while name in self._taken:
            name = f"{wanted}_{self._clash}"
            self._clash += 1
        self._taken.add(name)
        claimed.append(name)
        return name
