"""Pairs the functions of two programs, and gives a verdict on each."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from pyopt.analysis.signatures import can_replace
from pyopt.checking.difference import MAX_STEPS, Checker
from pyopt.checking.sampling import Progress, Sampling
from pyopt.checking.trials import Trial
from pyopt.checking.verdicts import Verdict, overall
from pyopt.dialects.func import Function
from pyopt.interpreter.exchange import import_arguments
from pyopt.interpreter.functions import functions_of
from pyopt.ir.core import Op
from pyopt.ir.symbols import visibility
from pyopt.support.diagnostics import Error

__all__ = ["MAX_STEPS", "Checker", "Verdict", "check_equivalence", "overall"]
PROOF_SECONDS = 60.0


def check_equivalence(
    before: Op,
    after: Op,
    *,
    only: Function | None = None,
    seed: int = 0,
    trials: int | None = None,
    max_steps: int | None = MAX_STEPS,
    progress: Progress | None = None,
    inputs: Mapping[str, Any] | None = None,
    proof_seconds: float | None = None,
    runs: dict[Op, list[Trial]] | None = None,
) -> list[Verdict]:
    """A verdict for each function of `before`, except the private ones that `after` has dropped. Both must be valid.

    Unless `trials` is given, cheap functions get more of them. `inputs`, named arg0 and so on, replace the random
    ones. With `proof_seconds`, only a proof counts as agreement. `runs` carries costly runs along a chain of versions:
    those of `before` are taken from it, and those of `after`, which must then stay unchanged, are put in.
    """
    if proof_seconds is not None and not find_spec("z3"):
        raise Error("proofs need the z3-solver package: install pyopt with its extra, as 'pyopt[prove]'")
    checker, counterparts, verdicts = Checker(max_steps), functions_of(after), []
    if isinstance(before, Function) and isinstance(after, Function):
        counterparts = dict(zip(functions_of(before), counterparts.values(), strict=False))

    def check(name: str, old: Function, new: Function) -> Verdict:
        sampling = Sampling(checker, name, old, new, progress)
        if inputs is not None:
            verdict = sampling.on_arguments(import_arguments(old, inputs))
        elif runs and (known := runs.pop(old, None)):
            verdict = sampling.on_trials(iter(known))
        else:
            verdict = sampling.on_random_inputs(seed, trials)
        if runs is not None and len(sampling.runs_of_new) == sampling.run_count:
            runs[new] = sampling.runs_of_new
        if proof_seconds is not None and verdict.outcome != "differ":
            from pyopt.checking.proving import prove  # Only now, since Z3 is an extra.

            return prove(checker, verdict, new, proof_seconds)
        return verdict

    for name, old in functions_of(before).items():
        if only not in (None, old):
            continue
        new = counterparts.get(name)
        if new is not None and can_replace(new, old):
            verdicts.append(check(name, old, new))
        elif new is not None:
            detail = f"its type changed from {old.signature} to {new.signature}"
            verdicts.append(Verdict(name, old, "undecided", detail))
        elif visibility(old) == "public":
            verdicts.append(Verdict(name, old, "undecided", "the second program does not define it"))
    return verdicts
