"""What a check concludes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pyopt.checking.locating import Origin
from pyopt.dialects.func import Function
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op
from pyopt.support.diagnostics import Place

Outcome = Literal["agree", "differ", "undecided"]


class Verdict(NamedTuple):
    """About one function."""

    name: str
    function: Function
    """As it was before."""
    outcome: Outcome
    detail: str
    place: Place | None = None
    arguments: Sequence[Array] = ()
    """Inputs that show the difference."""
    origin: Origin | None = None
    """The first op whose value goes wrong, in each program."""
    is_proof: bool = False

    def __str__(self) -> str:
        lines = [f"@{self.name}: {self.outcome}: {self.detail}" + (f" (at {self.place})" if self.place else "")]
        if origin := self.origin:
            lines.append("  the first value to go wrong:")
            lines.append(f"    before: {_mention(origin.old, origin.old_inner)}")
            lines.append(f"    after:  {_mention(origin.new, origin.new_inner)}")
        return "\n".join(lines)


def _mention(op: Op, inner: Op | None = None) -> str:
    text = f"'{op.name}' at {place}" if (place := op.place()) else f"'{op.name}'"
    return f"{text}, from {_mention(inner)}" if inner else text


def overall(verdicts: Sequence[Verdict]) -> Outcome:
    """A program with nothing to run does not agree."""
    outcomes = [verdict.outcome for verdict in verdicts]
    return "differ" if "differ" in outcomes else "undecided" if "undecided" in outcomes or not outcomes else "agree"


class Equivalence:
    """The verdict on two programs. It is true only if they agree: an undecided one is false."""

    def __init__(self, functions: Sequence[Verdict]) -> None:
        self.functions = list(functions)
        self.outcome = overall(functions)
        self.is_proof = self.outcome == "agree" and all(verdict.is_proof for verdict in functions)

    def __bool__(self) -> bool:
        return self.outcome == "agree"

    def __repr__(self) -> str:
        return "\n".join(map(str, self.functions)) or "undecided: there is no function to run in both files"
