"""Common subexpression elimination."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.ir.core import Block, Op, Region
from pyopt.ir.dominance import immediate_dominators
from pyopt.ir.effects import all_effects, is_dead, is_positional
from pyopt.ir.locations import UNKNOWN
from pyopt.ir.traits import Effect, Trait
from pyopt.rewrite.observers import listeners, rewritten
from pyopt.rewrite.rewriter import Rewriter

Known = dict[Hashable, Op]
"""The ops that dominate the current one, by `structure`. Newer entries leave first."""


def eliminate_common_subexpressions(root: Op) -> bool:
    """Replace each op by an equal one that dominates it, if it has no effects or only reads unchanged memory.

    Tells whether anything changed.
    """
    eliminator = _Eliminator()
    for region in root.regions:
        eliminator.visit_region(region, {})
    rewriter = Rewriter()
    for op in eliminator.unwanted:
        rewriter.erase(op)
    if eliminator.unwanted:
        rewritten("cse", root)
    return bool(eliminator.unwanted)


def structure(op: Op) -> Hashable:
    """Equal for ops that compute the same from the same values. It covers the regions, so lookups never scan."""
    ops = op.walk()
    numbers: dict[object, int] = {}
    parts: list[Hashable] = [op.parent] if is_positional(op) else []
    for inner in ops:
        for region in inner.regions:
            parts.append(len(region.blocks))
            for block in region.blocks:
                numbers[block] = -len(numbers)
                for argument in block.arguments:
                    numbers[argument] = -len(numbers)
                    parts.append(argument.type)
                parts.append(None)
        for result in inner.results if inner is not op else ():
            numbers[result] = -len(numbers)
    for inner in ops:
        operands = [numbers[value] if value in numbers else id(value) for value in inner.operands]
        if inner is op and op.traits & Trait.COMMUTATIVE:
            operands.sort()
        parts += inner.name, frozenset(inner.attributes.items()), inner.segments, numbers.get(inner.block), *operands
        parts += inner.result_types
        parts += [numbers[block] for block in inner.successors if block in numbers]
    return tuple(parts)


class _Eliminator:
    def __init__(self) -> None:
        self.unwanted: list[Op] = []
        """Erased only at the end, as upstream does: an op that only these use survives the run."""
        self.visited: set[Op] = set()

    def visit_region(self, region: Region, known: Known) -> None:
        children: dict[Block, list[Block]] = {}
        if len(region.blocks) > 1:
            for block, dominator in immediate_dominators(region).items():
                if block is not dominator:
                    children.setdefault(dominator, []).append(block)
        outer = len(known)
        pending = [(block, outer) for block in region.blocks[:1]]
        while pending:
            block, inherited = pending.pop()
            _truncate(known, inherited)
            self.visit_block(block, known)
            pending += [(child, len(known)) for child in reversed(children.get(block, ()))]
        _truncate(known, outer)

    def visit_block(self, block: Block, known: Known) -> None:
        parent = block.parent
        is_graph = bool(parent and parent.traits & (Trait.GRAPH | Trait.UNREGISTERED))
        last_write: Op | Block = block
        for op in block.ops:
            for region in op.regions:
                self.visit_region(region, {} if op.traits & (Trait.ISOLATED | Trait.UNREGISTERED) else known)
            if op.traits & Trait.TERMINATOR:
                continue
            effects = all_effects(op)
            if is_dead(op):
                self.unwanted.append(op)
            elif effects is not None and all(len(region.blocks) < 2 for region in op.regions):
                if not effects:
                    self.reuse(op, known.setdefault(structure(op), op), is_graph)
                elif not op.traits & Trait.RECURSIVE_EFFECTS and all(effect == Effect.READ for effect, _ in effects):
                    self.reuse(op, known.setdefault((last_write, structure(op)), op), is_graph)
            if effects is None or any(effect == Effect.WRITE for effect, _ in effects):
                last_write = op

    def reuse(self, op: Op, existing: Op, is_graph: bool) -> None:
        if existing is op:
            if is_graph:
                self.visited.add(op)
            return
        for listener in listeners():
            listener.replaced(op, existing.results)
        for old, new in zip(op.results, existing.results, strict=True):
            for user, index in list(reversed(old.uses)):
                # In a graph region a user may be known already, under a key that names the old value.
                if user not in self.visited:
                    user.set_operand(index, new)
        if not op.use_count:
            self.unwanted.append(op)
        if existing.location is UNKNOWN:
            existing.location = op.location


def _truncate(known: Known, size: int) -> None:
    while len(known) > size:
        known.popitem()
