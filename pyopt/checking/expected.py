"""Compares a run with results from elsewhere, such as the framework that exported the model."""

from __future__ import annotations

from collections.abc import Mapping

from pyopt.checking.comparison import Gap, matches
from pyopt.checking.difference import allow_for_noise
from pyopt.checking.noise import Jitterer
from pyopt.checking.trials import Trial, holds_a_number, outputs_of
from pyopt.checking.verdicts import Verdict
from pyopt.dialects.func import Function
from pyopt.interpreter.exchange import import_array
from pyopt.interpreter.functions import named_outputs
from pyopt.interpreter.numbers import Data
from pyopt.support.diagnostics import Error


def check_expected(function: Function, trial: Trial, expected: Mapping[str, Data]) -> Verdict:
    """`expected` holds every result, and may hold memref arguments. Any op may have rounded differently there."""
    name, keys = function.sym_name.value, [key for key, _ in named_outputs(function)]
    for key in [*expected, *keys]:
        if key.startswith("result") and (key in keys) != (key in expected):
            lack = f"have no array '{key}'" if key in keys else f"hold '{key}', which @{name} does not give"
            raise Error(f"the expected results {lack}")
    gaps, compared = [], []
    for key, (label, type, ours) in zip(keys, outputs_of(function, trial).values(), strict=False):
        if key not in expected:
            continue
        if ours.shape != expected[key].shape:
            detail = f"{label} has shape {list(ours.shape)}, but {list(expected[key].shape)} is expected"
            return Verdict(name, function, "differ", detail)
        theirs = import_array(key, expected[key], type)
        compared.append(ours)
        if (wrong := ~matches(type, ours, theirs) | ours.mask).any():
            gaps.append(Gap(label, type, ours, theirs, wrong))
    if gaps:
        allow_for_noise(gaps, Jitterer(None), function, trial)
    for gap in gaps:
        gap.wrong = gap.wrong | gap.old.mask
        if gap.wrong.any():
            return Verdict(name, function, "differ", gap.describe("is {}", "should be {}"))
    if not any(map(holds_a_number, compared)):
        return Verdict(name, function, "undecided", "it gave no defined number to compare")
    if gaps and all(gap.is_drowned for gap in gaps):
        return Verdict(name, function, "undecided", "rounding alone changes its results beyond recognition")
    return Verdict(name, function, "agree", "the results are as expected, but for rounding")
