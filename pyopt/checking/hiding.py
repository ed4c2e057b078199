"""Differences that the outputs hide, as a final argmax hides most faults in the logits.

An inner value may differ harmlessly: a softmax ignores a shift of its rows. So the question is whether the outputs
would show some other change of that size. If they would not, their agreement says nothing.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pyopt.checking.comparison import tolerance
from pyopt.checking.correspondence import common_ending
from pyopt.checking.difference import Comparison, gaps_between
from pyopt.checking.trials import Trial, outputs_of, run_trial
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, Machine, Rule
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op, Value

_FEWEST_ELEMENTS = 8
_TOLERANCES_APART = 8
_FAR = 1e-3


class InnerDifference(NamedTuple):
    old: Value
    new: Value
    size: float
    """Relative to the values."""


def inner_difference(comparison: Comparison) -> InnerDifference | None:
    """The last float value that differs by far more than rounding, where both functions end alike."""
    before, after = comparison.traces
    for old, new in common_ending(comparison.old, comparison.new):
        a, b = before.sketches.get(old), after.sketches.get(new)
        is_inner = old not in comparison.old.body.terminator.operands
        if a and b and is_inner and a.is_float and a.size == b.size >= _FEWEST_ELEMENTS:
            size = a.distance(b)
            if size > max(_FAR, _TOLERANCES_APART * tolerance(old.type)):
                return InnerDifference(old, new, size)
    return None


class _Disturber(Machine):
    def __init__(self, inner: InnerDifference, max_steps: int) -> None:
        super().__init__(max_steps=max_steps)
        self.inner = inner

    def rule_of(self, op: Op) -> Rule:
        rule = super().rule_of(op)

        def disturbed(op: Op, frame: Frame, *operands: Any) -> list[Any]:
            outcome = rule(op, frame, *operands)
            results, index = list(outcome) if type(outcome) is list else [outcome], self.inner.old.index
            data = results[index].data
            sizes = np.abs(data[np.isfinite(data) & ~results[index].mask])
            noise = np.random.default_rng(0).normal(size=data.shape) * (sizes.mean() if sizes.any() else 1)
            results[index] = Array((data + noise * self.inner.size / 2).astype(data.dtype), results[index].undefined)
            return results

        return disturbed if op is self.inner.old.producer else rule


def would_show(inner: InnerDifference, function: Op, trial: Trial) -> bool:
    """Whether the trial's outputs change when the inner value is disturbed at random, by as much as it differs."""
    try:
        disturbed = run_trial(_Disturber(inner, 2 * trial.steps + 1000), function, trial.arguments)
    except (UndefinedBehaviour, Unsupported):
        return True
    names = list(trial.globals)
    return bool(gaps_between(outputs_of(function, trial, names), outputs_of(function, disturbed, names)))
