"""Runs two versions of a function on many sets of inputs. This is testing, not proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from pyopt.checking.buffers import describe_leaks
from pyopt.checking.difference import Checker, Comparison, Difference
from pyopt.checking.hiding import InnerDifference, inner_difference, would_show
from pyopt.checking.inputs import TRIAL_CYCLE, Inputs
from pyopt.checking.locating import Origin, find_origin
from pyopt.checking.tracing import Sketch, sketch
from pyopt.checking.trials import COSTLY, Trial, holds_a_number, run_trial
from pyopt.checking.verdicts import Outcome, Verdict
from pyopt.dialects.func import Function
from pyopt.interpreter.errors import OverLimit, UndefinedBehaviour, Unsupported
from pyopt.interpreter.values import Array
from pyopt.support.diagnostics import Error, Place

Progress: TypeAlias = Callable[[str, int, int], None]
"""Is told the function, the trial and the number of trials."""

_BUDGET = 150_000_000
"""For the old function's runs. The first two are made whatever they cost."""
_TINY_INPUTS, _FEW_OPS = 64, 100
_MAX_INPUT_BYTES = 2 << 30
_FAILURES_TO_GIVE_UP = 3
_SPARE_STEPS, _STEP_GROWTH = 20_000, 10
"""Long sizes are not worth a run far longer than those before."""
_FAINT = 1e-3
_EXTRA_TRIALS = 2


def verdict_on(name: str, old: Function, trial: Trial, found: Comparison | Difference) -> Verdict | None:
    """The verdict "differ", if that is what was found."""
    difference = found if isinstance(found, Difference) else found.difference
    if difference is None:
        return None
    origin = find_origin(found) if isinstance(found, Comparison) else None
    return Verdict(name, old, "differ", difference.detail, difference.place, trial.arguments, origin)


class Sampling:
    """One function's check."""

    def __init__(self, checker: Checker, name: str, old: Function, new: Function, progress: Progress | None) -> None:
        self.checker, self.name, self.old, self.new, self.progress = checker, name, old, new, progress
        self.failures: list[Error] = []
        self.run_count = self.compared = self.drowned = self.spent = self.most_steps = 0
        self.signals: list[list[Sketch | None]] = []
        """Of each trial's outputs."""
        self.overflows = False
        self.leaks = ""
        self.hidden: InnerDifference | None = None
        self.is_hidden_harmless = False
        self.runs_of_new: list[Trial] = []
        """The costly ones, which a check of the next version can start from."""

    def on_random_inputs(self, seed: int, count: int | None) -> Verdict:
        return self.on_trials(self._random_trials(seed, count))

    def on_arguments(self, arguments: Sequence[Array]) -> Verdict:
        def trials() -> Iterator[Trial]:
            try:
                yield run_trial(self.checker.tracer, self.old, arguments)
            except UndefinedBehaviour as error:
                raise Unsupported(f"it is not defined on these inputs: {error.message}", error.place) from None

        return self.on_trials(trials())

    def on_trials(self, trials: Iterator[Trial]) -> Verdict:
        try:
            for trial in trials:
                if verdict := self._compare(trial):
                    return verdict
        except Unsupported as error:
            return self._verdict("undecided", error.message, error.place)
        return self._conclusion()

    def _random_trials(self, seed: int, count: int | None) -> Iterator[Trial]:
        inputs = Inputs(self.old, self.checker.tracer, seed, _MAX_INPUT_BYTES, self.new)
        yield from self._draw(inputs, range(count or _default_count(inputs)), is_exact=bool(count))
        weighted = any(parameter.kind == "weight" for parameter in inputs.parameters.values())
        if not count and self.run_count and weighted and (self.overflows or not self._has_signal()):
            inputs.set_gain(0.4 if self.overflows else 2.0)
            yield from self._draw(inputs, range(TRIAL_CYCLE, TRIAL_CYCLE + _EXTRA_TRIALS), is_exact=True)

    def _draw(self, inputs: Inputs, numbers: range, is_exact: bool) -> Iterator[Trial]:
        for number in numbers:
            fewest = 2 + (_EXTRA_TRIALS if self.hidden or not self.compared else 0)
            if not is_exact and self.spent > _BUDGET and self.run_count >= fewest:
                return
            if self.progress:
                self.progress(self.name, number, numbers.stop)
            try:
                trial = inputs.run(number, self._step_limit())
            except (UndefinedBehaviour, OverLimit) as failure:
                self.failures.append(failure)
                if not self.run_count and len(self.failures) == _FAILURES_TO_GIVE_UP:
                    return
                continue
            # Tracing slows a run a little, but saves a second one when the outputs differ.
            inputs.machine = self.checker.tracer if trial.work > COSTLY else self.checker.machine
            yield trial

    def _step_limit(self) -> int | None:
        limit = _SPARE_STEPS + _STEP_GROWTH * self.most_steps
        return min(limit, self.checker.max_steps or limit) if self.compared else None

    def _compare(self, trial: Trial) -> Verdict | None:
        try:
            found = self.checker.compare(self.old, self.new, trial, self._step_limit())
        except OverLimit as failure:
            if not self.compared:
                raise
            self.failures.append(failure)
            return None
        if verdict := verdict_on(self.name, self.old, trial, found):
            return verdict
        assert isinstance(found, Comparison)
        self._record(found)
        self._look_inside(found)
        return None

    def _record(self, found: Comparison) -> None:
        before, after = found.before, found.after
        arrays = [output.array for output in found.olds.values() if output.name in found.news]
        if not self.run_count:
            floats = [array.data[~array.mask] for array in arrays if array.data.dtype.kind == "f"]
            self.overflows = any(data.size and np.isfinite(data).mean() < 0.1 for data in floats)
        if len(self.signals) < 4 or not self._has_signal():
            with np.errstate(all="ignore"):
                self.signals.append([sketch(array) for array in arrays])
        if after.leaks and not before.leaks:
            self.leaks = f"; {describe_leaks(after)}"
        self.run_count += 1
        self.drowned += found.is_drowned
        self.compared += any(map(holds_a_number, arrays)) and not found.is_drowned
        self.spent += max(before.cost, after.cost)
        self.most_steps = max(self.most_steps, before.steps, after.steps)
        if after.work > COSTLY:
            self.runs_of_new.append(after)

    def _look_inside(self, found: Comparison) -> None:
        if found.before.trace and not self.hidden and not self.is_hidden_harmless:
            self.hidden = inner_difference(found)
        if self.hidden and would_show(self.hidden, self.old, found.before):
            self.hidden, self.is_hidden_harmless = None, True

    def _has_signal(self) -> bool:
        """Whether other inputs gave other outputs."""
        first, *others = self.signals
        return any(a and b and a.distance(b) > _FAINT for other in others for a, b in zip(first, other, strict=False))

    def _verdict(self, outcome: Outcome, detail: str, place: Place | None = None) -> Verdict:
        return Verdict(self.name, self.old, outcome, detail, place)

    def _conclusion(self) -> Verdict:
        if not self.run_count:
            failure = self.failures[0]
            lead = "no inputs were found for which it is defined: " if isinstance(failure, UndefinedBehaviour) else ""
            return self._verdict("undecided", lead + failure.message, failure.place)
        if not self.compared and self.drowned:
            return self._verdict("undecided", "rounding alone changes its results beyond recognition")
        if not self.compared:
            return self._verdict("undecided", "it gave no defined number to compare")
        if self.hidden and self.hidden.old.producer and self.hidden.new.producer:
            detail = "an inner value differs, and the results on these inputs are too coarse to show whether it matters"
            return self._verdict("undecided", detail)._replace(
                origin=Origin(self.hidden.old.producer, self.hidden.new.producer)
            )
        detail = f"on {self.compared} {'set' if self.compared == 1 else 'sets'} of inputs"
        if unfinished := sum([isinstance(failure, OverLimit) for failure in self.failures]):
            detail += f"; {unfinished} more could not be run within the limits"
        if self.run_count > 1 and not self._has_signal():
            detail += "; its results hardly changed from one to the next"
        return self._verdict("agree", detail + self.leaks)


def _default_count(inputs: Inputs) -> int:
    if not inputs.arguments:
        return 1
    if inputs.element_count >= _TINY_INPUTS or len(inputs.function.walk()) >= _FEW_OPS:
        return TRIAL_CYCLE
    return TRIAL_CYCLE * (2 if any(argument.type.shape for argument in inputs.arguments) else 8)
