"""Which payload each handle stands for, in both directions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyopt.ir.core import Op, Value
from pyopt.schedules.failures import place_of
from pyopt.schedules.types import Entity, HandleType
from pyopt.support.diagnostics import Error


class Bindings:
    """Replacing or dropping one entity takes constant time, however long the handles that hold it are."""

    def __init__(self) -> None:
        self._held: dict[Value, list[Entity | None]] = {}
        """None marks the place of something that has been erased."""
        self._holders: dict[Entity, dict[Value, list[int]]] = {}
        """For each payload op and value, the handles that hold it and its positions in them."""

    def payload(self, handle: Value) -> list[Any]:
        return [entity for entity in self._held.get(handle, ()) if entity is not None]

    def handles_to(self, entity: Op | Value) -> list[Value]:
        return list(self._holders.get(entity, ()))

    def bind(self, handle: Value, entities: Iterable[Entity]) -> None:
        kind, place = handle.type, place_of(handle)
        assert isinstance(kind, HandleType)
        self.forget(handle)
        held = self._held[handle] = []
        for position, entity in enumerate(entities):
            if not isinstance(entity, kind.holds):
                raise Error(f"wrong kind of value provided for top-level {kind.noun}", place)
            kind.check(entity, place)
            held.append(entity)
            if isinstance(entity, (Op, Value)):
                self._holders.setdefault(entity, {}).setdefault(handle, []).append(position)

    def forget(self, handle: Value) -> None:
        for entity in self._held.pop(handle, ()):
            if entity is not None and (holders := self._holders.get(entity)):
                holders.pop(handle, None)
                if not holders:
                    del self._holders[entity]

    def replace(self, old: Op | Value, new: Op | Value | None) -> None:
        """Put `new` wherever a handle holds `old`. None drops it."""
        for handle, positions in self._holders.pop(old, {}).items():
            for position in positions:
                self._held[handle][position] = new
            if new is not None:
                self._holders.setdefault(new, {}).setdefault(handle, []).extend(positions)
