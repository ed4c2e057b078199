"""Settles before the program runs what a `bufferization.dealloc` would find out by comparing pointers."""

from __future__ import annotations

from pyopt.analysis.buffer_origins import BufferFlow, Candidates
from pyopt.dialects import arith
from pyopt.dialects.bufferization import Dealloc
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.core import Value
from pyopt.ir.types import I1
from pyopt.patterns.bufferization.ownership import freed_pairs, set_freed
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter


def _dealloc(freed: list[tuple[Value, Value]], retained: list[Value], rewriter: Rewriter) -> list[Value]:
    groups = [[buffer for buffer, _ in freed], [condition for _, condition in freed], retained]
    return rewriter.insert(Dealloc.from_groups(groups, [I1] * len(retained))).results


def _also_owned_if(is_owned: Value, condition: Value, rewriter: Rewriter) -> None:
    either = rewriter.insert(arith.OrI.build(is_owned, condition))
    rewriter.replace_uses(is_owned, either.result, lambda user: user is not either)


def simplifications(flow: BufferFlow) -> list[Pattern]:
    @pattern(Dealloc)
    def drop_surely_retained(op: Dealloc, rewriter: Rewriter) -> bool:
        """A buffer that is surely retained only hands on its condition, if it is known which retained ones it is."""
        if len(set(op.retained)) != len(op.retained):
            return False
        rest = []
        for buffer, condition in freed_pairs(op):
            answers = [flow.is_same_allocation(retained, buffer) for retained in op.retained]
            if None in answers or True not in answers:
                rest.append((buffer, condition))
                continue
            rewriter.after(op)
            for result in [result for result, is_same in zip(op.results, answers, strict=True) if is_same]:
                _also_owned_if(result, condition, rewriter)
        return set_freed(op, rest, rewriter)

    @pattern(Dealloc)
    def drop_needlessly_retained(op: Dealloc, rewriter: Rewriter) -> bool:
        """A retained buffer that cannot be any of the listed ones is not owned."""
        listed = Candidates(flow, op.memrefs)
        may_be_listed = [listed.may_alias(buffer) for buffer in op.retained]
        if all(may_be_listed):
            return False
        unowned = [None if may else rewriter.constant(FALSE) for may in may_be_listed]
        retained = [buffer for buffer, may in zip(op.retained, may_be_listed, strict=True) if may]
        answers = iter(_dealloc(freed_pairs(op), retained, rewriter))
        rewriter.replace(op, [answer or next(answers) for answer in unowned])
        return True

    @pattern(Dealloc)
    def split_off_distinct(op: Dealloc, rewriter: Rewriter) -> bool:
        """A buffer that cannot be any other listed one gets a `dealloc` of its own."""
        freed, listed = freed_pairs(op), Candidates(flow, op.memrefs)
        is_entangled = [listed.may_alias(buffer, but=position) for position, (buffer, _) in enumerate(freed)]
        if len(freed) < 2 or all(is_entangled):
            return False
        pairs = list(zip(freed, is_entangled, strict=True))
        alone = [_dealloc([pair], op.retained, rewriter) for pair, entangled in pairs if not entangled]
        answers = _dealloc([pair for pair, entangled in pairs if entangled], op.retained, rewriter)
        for others in alone:
            answers = [rewriter.add(arith.OrI.build(*pair)) for pair in zip(answers, others, strict=True)]
        rewriter.replace(op, answers)
        return True

    @pattern(Dealloc)
    def retained_is_surely_owned(op: Dealloc, rewriter: Rewriter) -> bool:
        """A retained buffer is owned if it is surely a listed one whose condition is true.

        Once that holds of all retained buffers, those listed ones can go.
        """
        rest, settled, changed = [], set(), False
        for buffer, condition in freed_pairs(op):
            pairs = zip(op.retained, op.results, strict=True) if condition.constant is TRUE else ()
            owned = [result for retained, result in pairs if flow.is_same_allocation(retained, buffer)]
            for result in owned:
                changed |= bool(result.uses)
                rewriter.replace_uses(result, condition)
            settled.update(owned)
            rest += [] if owned else [(buffer, condition)]
        return (len(settled) == len(op.results) and set_freed(op, rest, rewriter)) or changed

    return [drop_surely_retained, drop_needlessly_retained, split_off_distinct, retained_is_surely_owned]
