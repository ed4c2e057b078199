"""Whether two functions differ on one set of inputs, by more than rounding explains."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pyopt.checking.buffers import memory_fault, with_dropped_results
from pyopt.checking.comparison import Gap, matches
from pyopt.checking.noise import Jitterer, ops_to_jitter
from pyopt.checking.tracing import Trace, Tracer
from pyopt.checking.trials import Output, Trial, outputs_of, run_trial
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Machine, Strategy
from pyopt.ir.core import Op
from pyopt.support.diagnostics import Place

MAX_STEPS = 1_000_000
_FEWEST_RUNS, _MOST_RUNS, _NOISE_BUDGET = 3, 24, 100_000_000
_RISK, _RISK_IF_COSTLY = 1e-6, 1e-3
"""Of stopping too early. It is a bound for the worst case, in which all elements move as one."""
_MIN_REMEMBERED_WORK = 200_000_000
_MAX_REORDERED_WORK, _REORDERED_STEPS = 1_000_000, 50_000


class Difference(NamedTuple):
    detail: str
    place: Place | None = None
    """Where the new function stops, if it does."""
    output: str = ""
    """The name of the output that differs."""


def gaps_between(olds: dict[str, Output], news: dict[str, Output]) -> list[Gap] | Difference:
    gaps = []
    for name, type, old in olds.values():
        if name not in news or news[name].type.element is not type.element:
            continue
        new = news[name].array
        if old.shape != new.shape:
            return Difference(f"{name} had shape {list(old.shape)} before and has {list(new.shape)} after", None, name)
        if (wrong := ~matches(type, old, new)).any():
            gaps.append(Gap(name, type, old, new, wrong))
    return gaps


def _outputs_if_it_runs(
    machine: Machine, function: Op, trial: Trial, global_names: Sequence[str], max_steps: int | None = None
) -> dict[str, Output]:
    try:
        return outputs_of(function, run_trial(machine, function, trial.arguments, max_steps), global_names)
    except (UndefinedBehaviour, Unsupported):
        return {}


def allow_for_noise(gaps: list[Gap], jitterer: Jitterer, function: Op, trial: Trial, names: Sequence[str] = ()) -> None:
    """Run the function with noise until that explains the gaps, or plainly will not. `names` are of globals."""
    count = min(max(_NOISE_BUDGET // (trial.cost + 1), _FEWEST_RUNS), _MOST_RUNS)
    risk = _RISK_IF_COSTLY if count == _FEWEST_RUNS else _RISK
    for runs in range(1, count + 1):
        outputs = _outputs_if_it_runs(jitterer, function, trial, names)
        for gap in gaps:
            if gap.name in outputs:
                gap.allow(outputs[gap.name].array)
            if count < _MOST_RUNS:
                gap.allow_strays()
        unexplained = [gap for gap in gaps if gap.wrong.any()]
        if not unexplained or any(gap.is_beyond_doubt(runs, risk) for gap in unexplained):
            return


class Comparison:
    """Two functions' runs on the same inputs."""

    def __init__(self, checker: Checker, old: Op, new: Op, before: Trial, after: Trial) -> None:
        self.checker, self.old, self.new, self.before, self.after = checker, old, new, before, after
        self.global_names = list({**before.globals, **after.globals})
        self.olds = outputs_of(old, before, self.global_names)
        self.news = with_dropped_results(old, new, self.olds, outputs_of(new, after, self.global_names))
        self.is_drowned = False
        """Whether the outputs match only because rounding could have made them anything."""
        gaps = gaps_between(self.olds, self.news)
        self.difference = gaps if isinstance(gaps, Difference) else self._judge(gaps)

    @cached_property
    def traces(self) -> tuple[Trace, Trace]:
        return self.checker.trace(self.old, self.before), self.checker.trace(self.new, self.after)

    def _judge(self, gaps: list[Gap]) -> Difference | None:
        explained = self.checker.explained
        gaps = [gap for gap in gaps if gap.largest > 2 * explained.get((self.old, self.new, gap.name), -1)]
        if not gaps:
            return None
        largest = {(self.old, self.new, gap.name): gap.largest for gap in gaps}
        if ops := ops_to_jitter(self.traces[0], self.new, self.traces[1]):
            allow_for_noise(gaps, Jitterer(ops, self.checker.max_steps), self.old, self.before, self.global_names)
        if max(self.before.work, self.after.work) <= _MAX_REORDERED_WORK:
            self._allow_other_orders(gaps)
        self.is_drowned = all(gap.is_drowned for gap in gaps)
        for gap in gaps:
            if gap.wrong.any():
                return Difference(gap.describe(), None, gap.name)
        if self.before.work > _MIN_REMEMBERED_WORK and not self.is_drowned:
            explained.update({key: size for key, size in largest.items() if math.isfinite(size)})
        return None

    def _allow_other_orders(self, gaps: list[Gap]) -> None:
        """The order of a sum can decide whether it overflows, or stalls in a narrow type. Noise shows neither."""
        olds = [self.olds]
        news: list[dict[str, Output]] = []
        for strategy in self._strategies(gaps):
            machine = Machine(strategy)
            for found, function, trial in (olds, self.old, self.before), (news, self.new, self.after):
                limit = trial.steps + _REORDERED_STEPS
                found += filter(None, [_outputs_if_it_runs(machine, function, trial, self.global_names, limit)])
            reordered = [with_dropped_results(self.old, self.new, self.olds, outputs) for outputs in news]
            for gap in gaps:
                for old in [outputs[gap.name].array for outputs in olds]:
                    gap.allow(old)
                    for outputs in [self.news, *reordered]:
                        gap.allow_pair(old, outputs[gap.name].array)

    def _strategies(self, gaps: list[Gap]) -> Iterator[Strategy]:
        for strategy in "forward", "backward":
            if any(gap.wrong.any() for gap in gaps):
                yield strategy


class Checker:
    """Holds machines, so the IR must not change while it is in use."""

    def __init__(self, max_steps: int | None = MAX_STEPS) -> None:
        self.max_steps = max_steps
        self.machine = Machine(max_steps=max_steps)
        self.tracer = Tracer(max_steps=max_steps)
        self.explained: dict[tuple[Op, Op, str], float] = {}
        """For an output of two very costly functions, how far apart noise took them on earlier inputs."""

    def trace(self, function: Op, trial: Trial) -> Trace:
        if trial.trace:
            return trial.trace
        self.tracer.run(function, trial.arguments)
        return self.tracer.trace

    def compare(self, old: Op, new: Op, trial: Trial, max_steps: int | None = None) -> Comparison | Difference:
        """`trial` is a run of `old`. Gives a difference at once if `new` has undefined behaviour."""
        try:
            after = run_trial(self.tracer if trial.trace else self.machine, new, trial.arguments, max_steps)
        except UndefinedBehaviour as error:
            return Difference(f"it was defined before, but now {error.message}", error.place)
        if fault := memory_fault(old, new, trial, after):
            return Difference(*fault)
        return Comparison(self, old, new, trial, after)

    def difference(self, old: Op, new: Op, trial: Trial) -> Difference | None:
        """How `new` departs from what `old` gave in the trial, if it does."""
        found = self.compare(old, new, trial)
        return found if isinstance(found, Difference) else found.difference
