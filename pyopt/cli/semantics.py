"""`pyopt --verify-semantics`: executes each function before and after each pass."""

from __future__ import annotations

from collections import Counter

from pyopt.checking import Verdict, check_equivalence
from pyopt.checking.bisection import find_culprit, snapshot
from pyopt.cli.arrays import save_counterexample
from pyopt.cli.errors import show
from pyopt.cli.progress import Progress
from pyopt.ir.core import Op
from pyopt.ir.verifier import verify
from pyopt.passes.pipeline import Instrument, Step
from pyopt.support.diagnostics import Error


class SemanticsCheck(Instrument):
    def __init__(self, verifies_each: bool) -> None:
        self.verifies_each = verifies_each
        self.progress = Progress()
        self.reported: set[tuple[str, str, str]] = set()
        self.outcomes: Counter[str] = Counter()

    def before(self, step: Step, op: Op) -> None:
        self.original = snapshot(op)

    def after(self, step: Step, op: Op) -> None:
        if not self.verifies_each:
            verify(op)  # Only valid IR can be executed.
        with self.progress.checking(f"{step.name} on ") as update:
            verdicts = check_equivalence(self.original, op, progress=update)
        self.outcomes.update([verdict.outcome for verdict in verdicts])
        for verdict in verdicts:
            place = verdict.place or verdict.function.place()
            skip = verdict.name, verdict.detail, str(place)
            if verdict.outcome == "undecided" and skip not in self.reported:
                self.reported.add(skip)
                show("warning", f"skipped @{verdict.name} when checking '{step.name}': {verdict.detail}", place)
        for verdict in verdicts:
            if verdict.outcome == "differ":
                raise self._miscompilation(step, verdict)

    def _miscompilation(self, step: Step, verdict: Verdict) -> Error:
        self.progress.write(f"@{verdict.name} differs after {step.name}; looking for the rewrite at fault")
        culprit = find_culprit(self.original, step.run, verdict)
        self.progress.write("")
        error = verdict.function.plain_error(
            f"pass '{step.name}' changed what @{verdict.name} computes: {verdict.detail}"
        )
        if verdict.place:
            error.note("the run stops here", verdict.place)
        if culprit:
            error.note(f"at fault is rewrite {culprit.number}: '{culprit.name}' on '{culprit.op_name}'", culprit.place)
        else:
            error.note("no rewrite that the pass reported is at fault: it changed the IR by other means")
        return error.note(save_counterexample(verdict))
