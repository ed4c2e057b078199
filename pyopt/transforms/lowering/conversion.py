"""One sweep that lowers some ops and folds the others, in the order of upstream's dialect conversion."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from pyopt.ir.core import Op, Value
from pyopt.rewrite import folding
from pyopt.rewrite.driver import try_patterns
from pyopt.rewrite.observers import rewritten
from pyopt.rewrite.pattern import Pattern, PatternSet
from pyopt.rewrite.rewriter import Rewriter


class _Postponing(Rewriter):
    """Replaces ops only at the end, so that each fold sees its operands as they were written."""

    def __init__(self) -> None:
        super().__init__()
        self.replacements: dict[Op, Sequence[Value]] = {}

    def replace(self, op: Op, new: Op | Value | Sequence[Value]) -> None:
        if isinstance(new, Op):
            new = (new if new.block else self.insert(new)).results
        self.replacements[op] = [new] if isinstance(new, Value) else list(new)

    def finish(self) -> None:
        # Last first: a value that replaces a later op may be the result of an earlier one.
        for op, values in reversed(self.replacements.items()):
            if op.block is not None:
                super().replace(op, values)


def _fold_away(op: Op, is_lowered: bool, rewriter: Rewriter) -> bool:
    """A change in place is kept only on the way to a replacement, or if the op is about to be lowered."""
    if not folding.has_fold(type(op)):
        return False
    operands, segments, attributes = list(op.operands), op.segments, op.attributes
    folded = folding.fold_fully(op)
    if folded is not None and rewriter.replace_by_fold(op, folded):
        return True
    if not is_lowered and (operands, attributes) != (op.operands, op.attributes):
        op.set_operands(operands, segments)
        op.attributes = attributes
    return False


def convert(root: Op, lowerings: Iterable[Pattern], untouched: Collection[str]) -> None:
    """Offer each op to the lowerings once, parents first. Ops outside the `untouched` dialects may fold instead."""
    patterns, rewriter = PatternSet(lowerings), _Postponing()
    for op in root.walk()[1:]:
        applicable = patterns[type(op)]
        if op.block is None or (op.dialect in untouched and not applicable):
            continue
        if not _fold_away(op, bool(applicable), rewriter):
            try_patterns(op, applicable, rewriter)
    rewriter.finish()
    if rewriter.replacements:
        rewritten("convert", root)
