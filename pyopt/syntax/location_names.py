"""`--mlir-use-nameloc-as-prefix` and `--mlir-pretty-debuginfo`: locations as people like to read them."""

from __future__ import annotations

from pyopt.ir.interned import Speller
from pyopt.ir.locations import CallSiteLocation, FileLocation, FusedLocation, Location, NameLocation
from pyopt.support.spelling import quote


def name_in(location: Location) -> str | None:
    """The first name that the location holds, at any depth."""
    match location.resolved():
        case NameLocation(name, _):
            return name
        case CallSiteLocation(callee, caller):
            return name_in(callee) or name_in(caller)
        case FusedLocation(parts, _):
            return next(filter(None, map(name_in, parts)), None)
    return None


def spell_pretty(location: Location, speller: Speller) -> str:
    """A shorter form, which cannot be read back."""

    def nested(part: Location) -> str:
        return speller.attribute(part.resolved())

    match location := location.resolved():
        case FileLocation():
            return location.file + location.spell_inner(speller).removeprefix(quote(location.file))
        case NameLocation():
            return location.spell_inner(speller)
        case CallSiteLocation(callee, caller):
            fits_a_line = isinstance(callee.resolved(), NameLocation) and isinstance(caller.resolved(), FileLocation)
            return (" at " if fits_a_line else "\n at ").join([nested(callee), nested(caller)])
        case FusedLocation():
            return location.spell_inner(speller).removeprefix("fused")
    return "[unknown]"
