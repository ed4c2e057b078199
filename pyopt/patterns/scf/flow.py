"""Patterns that follow values along the edges of any op that branches between its regions."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.dialects.scf import RegionBranch
from pyopt.ir.core import Op, Use, Value
from pyopt.patterns.scf.edits import keep_results
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _sources(op: RegionBranch) -> dict[Value, list[Use]]:
    """For each result and region argument, the operands whose values it may take."""
    sources: dict[Value, list[Use]] = {}
    for edge in op.edges():
        for position, input in enumerate(edge.inputs, edge.start):
            sources.setdefault(input, []).append((edge.source, position))
    return sources


def _only_origin(input: Value, sources: dict[Value, list[Use]]) -> Value | None:
    """The one value that can reach the input, however often it is passed on."""
    origin = None
    pending, seen = [input], {input}
    while pending:
        for source, position in sources[pending.pop()]:
            value = source.operands[position]
            if value not in sources:
                if origin not in (None, value):
                    return None
                origin = value
            elif value not in seen:
                seen.add(value)
                pending.append(value)
    return origin


@pattern(RegionBranch)
def forward_invariant_values(op: RegionBranch, rewriter: Rewriter) -> bool:
    """A result or argument that only one value can reach is that value, if it is defined outside the op."""
    changed, sources = False, _sources(op)
    for input in sources:
        if input.uses and (origin := _only_origin(input, sources)) and not op.defines(origin):
            rewriter.replace_uses(input, origin)
            changed = True
    return changed


@pattern(RegionBranch)
def merge_duplicate_values(op: RegionBranch, rewriter: Rewriter) -> bool:
    """Two results, or two arguments of a block, are equal if every edge passes them the same value."""
    changed = False
    first_seen: dict[Hashable, Value] = {}
    for input, uses in _sources(op).items():
        key = input.producer or input.block, *[source.operands[position] for source, position in uses]
        if (first := first_seen.setdefault(key, input)) is not input and input.uses:
            rewriter.replace_uses(input, first)
            changed = True
    return changed


@pattern(RegionBranch)
def drop_unused_values(op: RegionBranch, rewriter: Rewriter) -> bool:
    """An operand is dropped together with all the results and arguments that it feeds, once none of them is used."""
    sources = _sources(op)
    needed = {use for input, uses in sources.items() if input.uses for use in uses}
    unused = [input for input, uses in sources.items() if needed.isdisjoint(uses)]
    if not unused:
        return False
    positions: dict[Op, set[int]] = {}
    for input in unused:
        for source, position in sources[input]:
            positions.setdefault(source, set()).add(position)
    for source, dropped in positions.items():
        rewriter.set_operands(source, [value for at, value in enumerate(source.operands) if at not in dropped])
    gone = set(unused)
    for region in op.regions:
        for entry in region.blocks[:1]:
            entry.set_arguments([argument for argument in entry.arguments if argument not in gone])
    if not gone.isdisjoint(op.results):
        keep_results(op, [result for result in op.results if result not in gone], rewriter)
    return True


PATTERNS = [forward_invariant_values, merge_duplicate_values, drop_unused_values]
