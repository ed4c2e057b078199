"""`--verify-semantics`: executes each function before and after each pass."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable

from pyopt.checking import Verdict, check_equivalence, overall
from pyopt.checking.bisection import find_culprits, snapshot
from pyopt.checking.correspondence import written_alike
from pyopt.checking.private_functions import without_specialized
from pyopt.checking.trials import Trial
from pyopt.interpreter.weights import describe_missing
from pyopt.ir.core import Op
from pyopt.ir.verifier import verify
from pyopt.passes.pipeline import Instrument, Step
from pyopt.support.diagnostics import Error, Place
from pyopt.support.progress import Progress


def _python_warning(message: str, place: Place | None) -> None:
    warnings.warn(f"{place}: {message}" if place else message, stacklevel=1)


class SemanticsCheck(Instrument):
    """`warn` hears of functions that cannot be checked. `save_inputs` keeps those that differ, and says where.

    With `is_strict`, a function that cannot be checked is an error.
    """

    def __init__(
        self,
        verifies_each: bool,
        warn: Callable[[str, Place | None], None] = _python_warning,
        save_inputs: Callable[[Verdict], str] | None = None,
        is_strict: bool = False,
    ) -> None:
        self.is_strict = is_strict
        self.verifies_each = verifies_each
        self.warn = warn
        self.save_inputs = save_inputs
        self.progress = Progress()
        self.has_started = False
        self.reported: set[tuple[str, str, str]] = set()
        self.outcomes: Counter[str] = Counter()
        self.latest: Op | None = None
        """A copy of what the last pass left."""
        self.verdicts: list[Verdict] = []
        """On the last pass. They stand for the next one too, if that changes nothing."""
        self.runs: dict[Op, list[Trial]] = {}

    def before(self, step: Step, op: Op) -> None:
        if self.latest is None or self.latest.block is not op.block or not written_alike(self.latest, op):
            self.latest, self.verdicts, self.runs = snapshot(op), [], {}
        self.original = self.latest
        is_first, self.has_started = not self.has_started, True
        if is_first and (message := describe_missing([op, *op.ancestors()][-1])):
            self.warn(message, None)

    def after(self, step: Step, op: Op) -> None:
        if not self.verifies_each:
            verify(op)  # Only valid IR can be executed.
        if not self.verdicts or not written_alike(self.original, op) or overall(self.verdicts) != "agree":
            self.latest = snapshot(op)
            with self.progress.checking(f"{step.name} on ") as update:
                self.verdicts = check_equivalence(self.original, self.latest, progress=update, runs=self.runs)
        verdicts = without_specialized(self.verdicts, self.original, op)
        self.outcomes.update([verdict.outcome for verdict in verdicts])
        for verdict in verdicts:
            place = verdict.place or verdict.function.place()
            skip = verdict.name, verdict.detail, str(place)
            if verdict.outcome == "undecided" and not self.is_strict and skip not in self.reported:
                self.reported.add(skip)
                self.warn(f"skipped @{verdict.name} when checking '{step.name}': {verdict.detail}", place)
        for verdict in verdicts:
            if verdict.outcome == "differ":
                raise self._miscompilation(step, verdict)
        for verdict in verdicts:
            if verdict.outcome == "undecided" and self.is_strict:
                message = f"could not check what '{step.name}' did to @{verdict.name}: {verdict.detail}"
                raise Error(message, verdict.place or verdict.function.place())

    def _miscompilation(self, step: Step, verdict: Verdict) -> Error:
        self.progress.write(f"@{verdict.name} differs after {step.name}; looking for the rewrite at fault")
        culprits = find_culprits(self.original, step.run, verdict)
        self.progress.write("")
        error = verdict.function.plain_error(
            f"pass '{step.name}' changed what @{verdict.name} computes: {verdict.detail}"
        )
        if verdict.place:
            error.note("the run stops here", verdict.place)
        if verdict.origin:
            error.note(
                f"the first value to go wrong is that of '{verdict.origin.old.name}'", verdict.origin.old.place()
            )
        for culprit in culprits:
            rewrite = f"rewrite {culprit.number}: '{culprit.name}' on '{culprit.op_name}'"
            error.note(f"at fault is {'this step of the schedule' if culprit.is_step else rewrite}", culprit.place)
        if not culprits:
            error.note("no rewrite that the pass reported is at fault: it changed the IR by other means")
        return error.note(self.save_inputs(verdict)) if self.save_inputs else error
