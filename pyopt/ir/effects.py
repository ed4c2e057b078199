"""Questions about what an op, with everything inside it, does to memory."""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.ir.core import Effects, Op, Value
from pyopt.ir.traits import Effect, Trait


def _effects_by_op(root: Op) -> Iterator[Effects]:
    """Last op first, and lazily: the driver asks again about a loop after each change to its body."""
    yield root.effects()
    for region in reversed(root.regions) if root.traits & Trait.RECURSIVE_EFFECTS else ():
        for block in reversed(region.blocks):
            op = block.last
            while op is not None:
                if not op.traits & Trait.PURE:
                    yield from _effects_by_op(op)
                op = op.previous


def all_effects(op: Op) -> list[tuple[str, Value | None]] | None:
    """The op's effects and those it takes on from its regions; None if any is unknown."""
    found: list[tuple[str, Value | None]] = []
    for effects in () if op.traits & Trait.PURE else _effects_by_op(op):
        if effects is None:
            return None
        found += effects
    return found


def is_effect_free(op: Op) -> bool:
    return all_effects(op) == []


def is_positional(op: Op) -> bool:
    """Whether what it computes depends on the op that holds it."""
    parent = op.parent
    return bool(op.traits & Trait.POSITIONAL or (parent and parent.traits & Trait.QUALIFIES_BODY))


def is_movable(op: Op) -> bool:
    """Whether it means the same wherever its operands are visible, given that it runs there only if it ran here."""
    return not op.traits & Trait.TERMINATOR and not is_positional(op) and is_effect_free(op)


def is_hoistable(op: Op) -> bool:
    """Whether it may also leave a loop that may not run, or a branch that may not be taken."""
    return is_movable(op) and op.is_speculatable()


def is_removable(op: Op) -> bool:
    """Whether the op could go if nothing used its results: it only reads, or touches what it allocates."""
    if op.traits & Trait.TERMINATOR or "sym_name" in op.attributes:
        return False
    return bool(op.traits & Trait.PURE) or all(map(_leave_no_trace, _effects_by_op(op)))


def _leave_no_trace(effects: Effects) -> bool:
    if not effects:
        return effects is not None
    own = [value for effect, value in effects if effect == Effect.ALLOCATE and value and value.producer]
    return all(effect == Effect.READ or value in own for effect, value in effects)


def is_dead(op: Op) -> bool:
    for result in op.results:
        if result.uses:
            return False
    return is_removable(op)
