"""How a transform op fails. A `Silenceable` failure can be recovered from; any other `Error` ends the schedule."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.ir.core import BlockArgument, Op, Value
from pyopt.support.diagnostics import Error, Place
from pyopt.syntax.printer import PrintOptions, print_op

if TYPE_CHECKING:
    from pyopt.schedules.types import Results


class Silenceable(Error):
    """The op did not apply, and the payload is still valid. An enclosing op may carry on."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self.results: Results = ()
        """What the op's results hold all the same. Those that are left out are empty."""
        self.earlier: list[Error] = []
        """Failures on other targets of the same op, which are reported before this one."""

    def note(self, message: str, place: Place | None = None) -> Silenceable:
        super().note(message, place)
        return self


def joined(failures: Sequence[Silenceable], results: Results) -> Silenceable:
    """One failure that stands for several."""
    *others, last = failures
    last.earlier = [error for failure in others for error in (*failure.earlier, failure)] + last.earlier
    last.results = results
    return last


def place_of(entity: Op | Value) -> Place | None:
    if isinstance(entity, Op):
        return entity.place()
    if isinstance(entity, BlockArgument):
        holder = entity.owner.parent
        return entity.location.place() or (holder.place() if holder else None)
    return entity.producer.place() if entity.producer else None


def spell(entity: Op | Value) -> str:
    """How a message shows an op, or a value by what defines it."""
    op = entity if isinstance(entity, Op) else entity.producer
    if op is None:
        assert isinstance(entity, Value)
        return f"<block argument> of type '{entity.type}' at index: {entity.index}"
    return print_op(op, PrintOptions(generic=True, local_scope=True, elide_above=16)).rstrip()


def position_of(argument: BlockArgument) -> tuple[int, int]:
    """The number of its block in the region, and of that region in its op."""
    region = argument.owner.region
    assert region is not None
    assert region.parent is not None
    return region.blocks.index(argument.owner), region.parent.regions.index(region)
