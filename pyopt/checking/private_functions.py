"""Which private functions a pass may change, so long as their callers compute the same."""

from __future__ import annotations

from pyopt.checking.equivalence import Verdict
from pyopt.interpreter.functions import functions_of
from pyopt.ir.core import Op
from pyopt.ir.symbols import visibility


def without_specialized(verdicts: list[Verdict], before: Op, after: Op) -> list[Verdict]:
    """Leaves to their callers the private functions that lost a parameter or result, or always get some constant.

    Inputs drawn for such a function alone include some that it never gets.
    """
    doubted = [
        verdict for verdict in verdicts if verdict.outcome != "agree" and visibility(verdict.function) != "public"
    ]
    if not doubted:
        return verdicts
    from pyopt.analysis.constants import ConstantPropagation

    constants, counterparts = ConstantPropagation(before), functions_of(after)

    def is_specialized(verdict: Verdict) -> bool:
        old, new = verdict.function, counterparts.get(verdict.name)
        if new is None or old in constants.callers.entry_points or old.is_declaration:
            return False
        has_constant = any(constants.facts.get(argument) for argument in old.body.arguments)
        return old.body in constants.reached and (has_constant or new.signature is not old.signature)

    specialized = {verdict.name for verdict in doubted if is_specialized(verdict)}
    return [verdict for verdict in verdicts if verdict.name not in specialized]
