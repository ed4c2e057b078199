"""Turns a named structured op into the `linalg.generic` that it abbreviates."""

from __future__ import annotations

from pyopt.dialects.linalg import Generic, Structured
from pyopt.ir.attributes import Attributes
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def generalize(op: Structured, rewriter: Rewriter, extra: Attributes | None = None) -> Generic:
    """Replace the op, and give its replacement, with any `extra` attributes. A generic stays as it is."""
    if isinstance(op, Generic):
        return op
    generic = Generic.build(op.inputs, op.inits, op.maps, op.iterators, op.regions[0].take(), extra)
    generic.location = op.location
    rewriter.before(op)
    rewriter.replace(op, generic)
    return generic


def generalize_with_attributes(op: Structured, rewriter: Rewriter) -> Generic:
    """As IREE does it: the generic keeps what was attached to the op, even the maps that a named op remembers."""
    return generalize(op, rewriter, {**op.implied_attributes(), **op.discardable_attributes})


@pattern(Structured)
def generalize_named_op(op: Structured, rewriter: Rewriter) -> bool:
    """Always legal: the maps, loops and body carry over."""
    return generalize(op, rewriter) is not op
