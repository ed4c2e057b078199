"""Canonicalisation of `cf.switch`."""

from __future__ import annotations

from pyopt.dialects.cf import Cases, Switch
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.branching import Destination
from pyopt.patterns.cf.edges import jump, only_edge_into, past_forwarding_block
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _update(op: Switch, default: Destination, cases: Cases, rewriter: Rewriter) -> bool:
    if default == op.destinations[0] and cases == op.cases:
        return False
    rewriter.replace(op, Switch.build(op.flag, default, cases))
    return True


def _take_case(op: Switch, flag: int, rewriter: Rewriter) -> bool:
    return jump(op, next((target for value, target in op.cases if value == flag), op.destinations[0]), rewriter)


@pattern(Switch)
def take_only_default(op: Switch, rewriter: Rewriter) -> bool:
    """A switch with no cases always takes the default."""
    return len(op.successors) == 1 and jump(op, op.destinations[0], rewriter)


@pattern(Switch)
def drop_cases_like_default(op: Switch, rewriter: Rewriter) -> bool:
    """A case adds nothing if it passes the same values to the same block as the default."""
    default = op.destinations[0]
    return _update(op, default, [(value, target) for value, target in op.cases if target != default], rewriter)


@pattern(Switch)
def take_constant_case(op: Switch, rewriter: Rewriter) -> bool:
    """A switch on a constant takes the case with that value, or else the default."""
    flag = op.flag.constant
    return isinstance(flag, IntegerAttr) and _take_case(op, flag.bits, rewriter)


@pattern(Switch)
def skip_forwarding_cases(op: Switch, rewriter: Rewriter) -> bool:
    """A case goes past a block that only branches on, if no other block reads its arguments."""
    cases = [(value, past_forwarding_block(target)) for value, target in op.cases]
    return _update(op, past_forwarding_block(op.destinations[0]), cases, rewriter)


@pattern(Switch)
def repeat_earlier_switch(op: Switch, rewriter: Rewriter) -> bool:
    """When the only way here switched on the same flag, a case fixes its value and the default rules the cases out."""
    match only_edge_into(op.block):
        case (Switch() as earlier, successor) if earlier.flag is op.flag:
            if successor:
                return _take_case(op, earlier.cases[successor - 1][0], rewriter)
            excluded = {value for value, _ in earlier.cases}
            return _update(op, op.destinations[0], [case for case in op.cases if case[0] not in excluded], rewriter)
    return False


PATTERNS = [
    take_only_default,
    drop_cases_like_default,
    take_constant_case,
    skip_forwarding_cases,
    repeat_earlier_switch,
]
