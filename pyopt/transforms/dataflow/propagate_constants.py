"""Replaces each value that is always one constant by that constant."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.analysis.constants import ConstantPropagation
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.effects import is_removable
from pyopt.rewrite.constants import constant_home
from pyopt.rewrite.observers import rewritten


def propagate_constants(root: Op) -> None:
    """Code that cannot run stays as it is."""
    facts = ConstantPropagation(root).facts
    constants: dict[Hashable, Value] = {}

    def replace(value: Value, user: Op) -> bool:
        fact = facts.get(value)
        constant = fact.build(value.type) if fact else None
        if fact is None or constant is None:
            return False
        home = constant_home(user)
        shared = constants.setdefault((home, constant.dialect, fact.value, value.type), constant.result)
        if shared is constant.result:
            home.insert(constant, home.first)
        value.replace_uses(shared)
        return True

    pending = _blocks_last_first(root)
    while pending:
        block = pending.pop()
        for op in block.ops:
            replaced = [replace(result, op) for result in op.results]
            if replaced and all(replaced) and is_removable(op):
                op.erase()
            else:
                pending += _blocks_last_first(op)
        for argument in block.arguments if block.last else ():
            replace(argument, block.terminator)
    if constants:
        rewritten("sccp", root)


def _blocks_last_first(op: Op) -> list[Block]:
    return [block for region in op.regions for block in reversed(region.blocks)]
