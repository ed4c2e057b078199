"""Questions about what an op, with everything inside it, does to memory."""

from __future__ import annotations

from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Effect, Trait


def all_effects(op: Op) -> list[tuple[str, Value | None]] | None:
    """The op's effects and those it takes on from its regions; None if any is unknown."""
    found: list[tuple[str, Value | None]] = []
    pending = [op]
    while pending:
        op = pending.pop()
        if op.traits & Trait.PURE:
            continue
        effects = op.effects()
        if effects is None:
            return None
        found += effects
        if op.traits & Trait.RECURSIVE_EFFECTS:
            pending += [inner for region in op.regions for block in region.blocks for inner in block.ops]
    return found


def is_effect_free(op: Op) -> bool:
    return all_effects(op) == []


def is_removable(op: Op) -> bool:
    """Whether the op could go if nothing used its results: it only reads, or touches what it allocates."""
    if op.traits & Trait.TERMINATOR or "sym_name" in op.attributes:
        return False
    effects = all_effects(op)
    if effects is None:
        return False
    own = [value for effect, value in effects if effect == Effect.ALLOCATE and value and value.producer]
    return all(effect == Effect.READ or value in own for effect, value in effects)


def is_dead(op: Op) -> bool:
    for result in op.results:
        if result.uses:
            return False
    return is_removable(op)
