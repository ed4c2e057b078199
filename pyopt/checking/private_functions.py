"""Which private functions a pass may change, so long as their callers compute the same."""

from __future__ import annotations

from pyopt.dialects.func import Function
from pyopt.ir.core import Op


def answers_only_to_callers(root: Op, old: Function, new: Function) -> bool:
    """Whether `root` holds all its calls, and they let it lose a parameter or result, or assume a constant argument.

    Inputs drawn for it alone would then include some that it never gets.
    """
    from pyopt.analysis.constants import ConstantPropagation  # Only a function that seems to differ needs it.

    constants = ConstantPropagation(root)
    if old in constants.callers.entry_points or old.is_declaration or old.body not in constants.reached:
        return False
    return new.signature is not old.signature or any(constants.facts.get(value) for value in old.body.arguments)
