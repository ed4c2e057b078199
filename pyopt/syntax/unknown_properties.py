"""A property that pyopt does not know may change what its op means, so the op is kept and nothing is assumed of it."""

from __future__ import annotations

from collections.abc import Collection

from pyopt import registry
from pyopt.ir.attributes import DenseArray, DictionaryAttr
from pyopt.ir.core import Op, UnregisteredOp
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32


def leave_alone(op: Op, unknown: Collection[str]) -> None:
    """Turn the op, whose attributes hold those properties, into one of an unknown dialect.

    The ops inside it follow, since their rules ask about their parent. Symbols, modules and the ends of bodies stay
    what they are, or the IR around them would be invalid, and keep the properties as plain attributes.
    """
    ends_a_body = op.traits & Trait.TERMINATOR and not op.successors
    if ends_a_body or op.traits & (Trait.SYMBOL_TABLE | Trait.UNREGISTERED) or "sym_name" in op.inherent:
        return
    for inner in reversed(op.walk()):
        if not isinstance(inner, UnregisteredOp):
            _unregister(inner, unknown if inner is op else ())


def _unregister(op: Op, unknown: Collection[str]) -> None:
    attributes = {name: field.default for name, field in op.inherent.items() if field.default}
    attributes |= {**op.implied_attributes(), **op.attributes}
    properties = {name: attributes.pop(name) for name in [*op.inherent, *unknown] if name in attributes}
    if op.has_segments:
        properties["operandSegmentSizes"] = DenseArray(op.segments, I32)
    if properties:
        attributes[UnregisteredOp.PROPERTIES] = DictionaryAttr(properties)
    op.__class__ = registry.unregistered_op(op.name)
    op.attributes, op.segments = attributes, ()
