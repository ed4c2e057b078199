"""Runs two versions of a program on the same inputs. This is testing, not proof."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from pyopt.checking.comparison import disagreement
from pyopt.checking.inputs import TRIAL_CYCLE, Inputs, Trial
from pyopt.dialects.func import Function
from pyopt.interpreter.errors import OverLimit, UndefinedBehaviour, Unsupported
from pyopt.interpreter.functions import functions_of, named_outputs
from pyopt.interpreter.machine import Machine, Strategy
from pyopt.interpreter.numbers import format_of
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op
from pyopt.ir.symbols import visibility
from pyopt.ir.types import Type
from pyopt.support.diagnostics import Error, Place

Outcome = Literal["agree", "differ", "undecided"]
MAX_STEPS = 1_000_000
_TINY_INPUTS, _LARGE_INPUTS, _HUGE_INPUTS = 64, 1 << 20, 1 << 25
_FEW_OPS, _ENOUGH_STEPS = 100, 100_000
_MAX_INPUT_BYTES = 1 << 30
_FAILURES_TO_GIVE_UP = 3


class Verdict(NamedTuple):
    name: str
    function: Function
    """As it was before."""
    outcome: Outcome
    detail: str
    place: Place | None = None
    arguments: Sequence[Array] = ()
    """Inputs that show the difference."""

    def __str__(self) -> str:
        return f"@{self.name}: {self.outcome}: {self.detail}" + (f" (at {self.place})" if self.place else "")


def overall(verdicts: Sequence[Verdict]) -> Outcome:
    """A program with nothing to run does not agree."""
    outcomes = [verdict.outcome for verdict in verdicts]
    return "differ" if "differ" in outcomes else "undecided" if "undecided" in outcomes or not outcomes else "agree"


def check_equivalence(
    before: Op,
    after: Op,
    *,
    only: Function | None = None,
    seed: int = 0,
    trials: int | None = None,
    max_steps: int | None = MAX_STEPS,
    progress: Callable[[str, int, int], None] | None = None,
) -> list[Verdict]:
    """A verdict for each function of `before`, except the private ones that `after` has dropped.

    Both must be valid. Unless `trials` is given, small functions get more of them. `progress` is told the function,
    the trial and the number of trials.
    """
    checker, counterparts, verdicts = Checker(max_steps), functions_of(after), []
    for name, old in functions_of(before).items():
        if only not in (None, old):
            continue
        new = counterparts.get(name)
        if new is not None and new.signature is old.signature:
            verdicts.append(checker.check(name, old, new, seed, trials, progress))
        elif new is not None:
            verdicts.append(
                Verdict(name, old, "undecided", f"its type changed from {old.signature} to {new.signature}")
            )
        elif visibility(old) == "public":
            verdicts.append(Verdict(name, old, "undecided", "the second program does not define it"))
    return verdicts


class Checker:
    """Holds a machine, so the IR must not change while it is in use."""

    def __init__(self, max_steps: int | None = MAX_STEPS) -> None:
        self.machine = Machine(max_steps=max_steps)

    def check(
        self,
        name: str,
        old: Function,
        new: Function,
        seed: int = 0,
        trials: int | None = None,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> Verdict:
        compared = steps = 0
        saw_a_number = False
        failures: list[Error] = []
        try:
            inputs = Inputs(old, self.machine, seed, _MAX_INPUT_BYTES)
            count = trials or _default_trials(inputs)
            for number in range(count):
                if progress:
                    progress(name, number, count)
                try:
                    trial = inputs.run(number)
                except (UndefinedBehaviour, OverLimit) as failure:
                    failures.append(failure)
                    if not compared and len(failures) == _FAILURES_TO_GIVE_UP:
                        break
                    continue
                steps += self.machine.steps
                if difference := self.difference(old, new, trial):
                    return Verdict(name, old, "differ", *difference, trial.arguments)
                compared += 1
                saw_a_number = saw_a_number or any(map(_holds_a_number, trial.outputs))
                if not trials and compared >= 2 and steps > _ENOUGH_STEPS:
                    break
        except Unsupported as error:
            return Verdict(name, old, "undecided", error.message, error.place)
        if not compared:
            lead = "no inputs were found for which it is defined: " * isinstance(failures[0], UndefinedBehaviour)
            return Verdict(name, old, "undecided", lead + failures[0].message, failures[0].place)
        detail = f"on {compared} {'set' if compared == 1 else 'sets'} of inputs"
        if unfinished := sum([isinstance(failure, OverLimit) for failure in failures]):
            detail += f"; {unfinished} more could not be run within the limits"
        return Verdict(name, old, "agree", detail + "; it gave no defined number to compare" * (not saw_a_number))

    def difference(self, old: Function, new: Function, trial: Trial) -> tuple[str, Place | None] | None:
        """How `new` departs from what `old` gave in the trial, if it does."""
        try:
            outputs = self.machine.run(new, trial.arguments)
        except UndefinedBehaviour as error:
            return f"it was defined before, but now {error.message}", error.place
        befores, afters = [trial.outputs], [outputs]
        mismatch = _first_mismatch(old, befores, afters)
        # The fast path sums in an order of its own, which may depend on how the program is written.
        for strategy in "forward", "backward":
            if mismatch:
                befores += self._rerun(strategy, old, trial)
                afters += self._rerun(strategy, new, trial)
                mismatch = _first_mismatch(old, befores, afters)
        return (mismatch, None) if mismatch else None

    def _rerun(self, strategy: Strategy, function: Function, trial: Trial) -> list[list[Array]]:
        """The outputs under another order of summing, if that runs to the end."""
        self.machine.strategy = strategy
        try:
            return [self.machine.run(function, trial.arguments)]
        except (UndefinedBehaviour, Unsupported):
            return []
        finally:
            self.machine.strategy = "fast"


def _default_trials(inputs: Inputs) -> int:
    if not inputs.arguments or inputs.element_count > _HUGE_INPUTS:
        return 1
    if inputs.element_count > _LARGE_INPUTS:
        return 2
    if inputs.element_count >= _TINY_INPUTS or len(inputs.function.walk()) >= _FEW_OPS:
        return TRIAL_CYCLE
    return TRIAL_CYCLE * (4 if any(argument.type.shape for argument in inputs.arguments) else 16)


def _holds_a_number(array: Array) -> bool:
    return bool(np.any((array.data == array.data) & ~array.mask))


def _first_mismatch(function: Function, befores: list[list[Array]], afters: list[list[Array]]) -> str | None:
    for position, (name, type) in enumerate(named_outputs(function)):
        old, new = befores[0][position], afters[0][position]
        name = name.replace("result", "result ").replace("arg", "the memref in argument ")
        if old.shape != new.shape:
            return f"{name} had shape {list(old.shape)} before and has {list(new.shape)} after"
        ways = [[run[position] for run in side if run[position].shape == old.shape] for side in (befores, afters)]
        wrong = disagreement(type, *ways)
        if wrong.any():
            at = tuple(map(int, np.unravel_index(wrong.argmax(), wrong.shape)))
            where = f" at {list(at)}" * bool(at)
            extent = f" ({wrong.sum()} of {wrong.size} elements differ)" * bool(at)
            return f"{name}{where} was {_spell(old[at], type)} before and is {_spell(new[at], type)} after{extent}"
    return None


def _spell(element: Array, type: Type) -> str:
    return "undefined" if element.mask.any() else str(format_of(type).export(element.data)[()]).lower()
