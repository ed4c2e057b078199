"""Compares one function of two programs, under the user's options."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.checking import Verdict
from pyopt.checking.trials import Trial
from pyopt.interpreter.functions import functions_of
from pyopt.ir.core import Op

_BRIEF_TRIALS = 2


class Judge:
    """`check` is `check_equivalence` with all options bound but `only`, `trials` and `runs`."""

    def __init__(self, check: Callable[..., list[Verdict]], trials: int | None = None) -> None:
        self.check, self.trials = check, trials
        self.is_costly = False
        """Whether some run has taken a good part of a second or more."""

    def __call__(self, before: Op, after: Op, function: str, *, briefly: bool = False) -> Verdict:
        """A brief check runs only the first few inputs."""
        old = functions_of(before)[function]
        costly_runs: dict[Op, list[Trial]] = {}
        trials = self.trials or (_BRIEF_TRIALS if briefly else None)
        verdicts = self.check(before, after, only=old, trials=trials, runs=costly_runs)
        self.is_costly |= any(costly_runs.values())
        return verdicts[0] if verdicts else Verdict(function, old, "undecided", "the dump does not define it")
