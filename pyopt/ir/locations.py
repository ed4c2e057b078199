"""Where an op came from."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir.interned import Attribute, Speller
from pyopt.support.diagnostics import Place, Source
from pyopt.support.spelling import quote


class Location(Attribute):
    alias: str | None = "loc"

    def resolved(self) -> Location:
        """The interned location that this one stands for."""
        return self

    def place(self) -> Place | None:
        return None

    def spell_inner(self, speller: Speller) -> str:
        return "unknown"

    def spell(self, speller: Speller) -> str:
        return f"loc({self.resolved().spell_inner(speller)})"


def _nested(location: Location, speller: Speller) -> str:
    spelled = speller.attribute(location.resolved())
    return spelled[len("loc(") : -1] if spelled.startswith("loc(") else spelled


UNKNOWN = Location.intern()


class FileLocation(Location):
    __match_args__ = ("file", "line", "column", "end_line", "end_column")
    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __new__(cls, file: str, line: int, column: int, end: tuple[int, int] | None = None) -> FileLocation:
        return cls.intern(file, line, column, *(end or (line, column)))

    def place(self) -> Place:
        return Place(self.file, self.line, self.column)

    def spell_inner(self, speller: Speller) -> str:
        start = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end_line != self.line:
            return f"{start} to {self.end_line}:{self.end_column}"
        return start if self.end_column == self.column else f"{start} to :{self.end_column}"


class NameLocation(Location):
    __match_args__ = ("name", "child")
    name: str
    child: Location

    def __new__(cls, name: str, child: Location = UNKNOWN) -> NameLocation:
        return cls.intern(name, child)

    def place(self) -> Place | None:
        return self.child.place()

    def spell_inner(self, speller: Speller) -> str:
        return quote(self.name) + ("" if self.child is UNKNOWN else f"({_nested(self.child, speller)})")


class CallSiteLocation(Location):
    __match_args__ = ("callee", "caller")
    callee: Location
    caller: Location

    def __new__(cls, callee: Location, caller: Location) -> CallSiteLocation:
        return cls.intern(callee, caller)

    def place(self) -> Place | None:
        return self.callee.place() or self.caller.place()

    def spell_inner(self, speller: Speller) -> str:
        return f"callsite({_nested(self.callee, speller)} at {_nested(self.caller, speller)})"


class FusedLocation(Location):
    __match_args__ = ("parts", "metadata")
    parts: tuple[Location, ...]
    metadata: Attribute | None

    def place(self) -> Place | None:
        return next(filter(None, (part.place() for part in self.parts)), None)

    def spell_inner(self, speller: Speller) -> str:
        metadata = f"<{speller.attribute(self.metadata)}>" if self.metadata else ""
        return f"fused{metadata}[{', '.join([_nested(part, speller) for part in self.parts])}]"


def fused(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
    parts: dict[Location, None] = {}
    for location in locations:
        if isinstance(location, FusedLocation) and location.metadata is metadata:
            parts.update(dict.fromkeys(location.parts))
        elif location is not UNKNOWN:
            parts[location] = None
    if metadata is None and len(parts) < 2:
        return next(iter(parts), UNKNOWN)
    return FusedLocation.intern(tuple(parts) or (UNKNOWN,), metadata)


class SourceLocation(Location):
    """An offset into parsed text. Lines and columns are counted only if someone asks."""

    def __init__(self, source: Source, offset: int) -> None:
        self.source = source
        self.offset = offset

    def place(self) -> Place:
        return self.source.place(self.offset)

    def resolved(self) -> Location:
        place = self.place()
        return FileLocation(place.file, place.line, place.column)


class WrittenLocation(SourceLocation):
    """A trailing `loc(...)`. It prints as written, while errors point at the text being read.

    The parser sets `target` later when it is an alias defined at the end of the file.
    """

    target: Location = UNKNOWN

    def resolved(self) -> Location:
        return self.target
