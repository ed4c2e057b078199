"""Runs an op's fold together with those that its traits imply."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyopt import registry
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import IN_PLACE, CloneMap, Folded, InPlace, Op, Value
from pyopt.ir.traits import Trait

_FOLDING_TRAITS = Trait.COMMUTATIVE | Trait.IDEMPOTENT | Trait.INVOLUTION | Trait.CAST


def has_fold(kind: type[Op]) -> bool:
    return not kind.traits & Trait.CONSTANT and bool(kind.fold is not Op.fold or kind.traits & _FOLDING_TRAITS)


def fold(op: Op) -> Sequence[Value | Attribute] | InPlace | None:
    """A replacement for each result; IN_PLACE if the op changed itself; None if it does not fold."""
    folded = op.fold()
    if op.traits & _FOLDING_TRAITS and (folded is None or folded is IN_PLACE):
        folded = _fold_traits(op) or folded
    if folded is not None and isinstance(folded, (Value, Attribute)):
        # In a graph region an op can be its own operand.
        return None if folded is op.results[0] else (folded,)
    return folded


def fold_fully(op: Op) -> Sequence[Value | Attribute] | None:
    """Fold again and again while the op changes in place."""
    folded = fold(op)
    while isinstance(folded, InPlace):
        folded = fold(op)
    return folded


def fold_assuming(op: Op, known: Mapping[Value, Attribute]) -> Sequence[Value | Attribute] | None:
    """What the op would fold to if these operands were these constants. A fold may change its op, so it gets a copy."""
    if not has_fold(type(op)) or op.block is None:
        return None
    guesses: CloneMap = {
        value: _Guess((), [value.type], {"value": constant}).result
        for value, constant in known.items()
        if value.constant is None
    }
    copy = op.clone(guesses)
    op.block.insert(copy, op)
    folded = fold(copy)
    copy.erase()
    originals = {guess: value for value, guess in guesses.items()}
    return None if folded is None or isinstance(folded, InPlace) else [originals.get(item, item) for item in folded]


class _Guess(Op):
    """Stands for a constant of any dialect."""

    traits = Trait.PURE | Trait.CONSTANT

    def fold(self) -> Folded:
        return self.attributes["value"]


def any_constant(values: Sequence[Value]) -> bool:
    """Most ops have no constant operand, and this is the quickest way to tell."""
    for value in values:  # noqa: SIM110
        if value.producer and value.producer.traits & Trait.CONSTANT:
            return True
    return False


def _fold_traits(op: Op) -> Folded:
    traits, operands = op.traits, op.operands
    if traits & Trait.COMMUTATIVE and any_constant(operands[:-1]):
        ordered = sorted(operands, key=lambda value: value.constant is not None)
        if ordered != operands:
            op.set_operands(ordered)
            return IN_PLACE
    if traits & Trait.CAST and operands and op.operand_types == op.result_types:
        return list(operands)
    if not traits & (Trait.IDEMPOTENT | Trait.INVOLUTION):
        return None
    inner = operands[0].producer if len(operands) == 1 else None
    repeated = inner is not None and type(inner) is type(op)
    if traits & Trait.IDEMPOTENT and (repeated or (len(operands) == 2 and operands[0] is operands[1])):
        return operands[0]
    if traits & Trait.INVOLUTION and inner and repeated:
        return inner.operands[0]
    return None


def materialize(op: Op, folded: Sequence[Value | Attribute]) -> tuple[list[Value], list[Op]] | None:
    """Values for a fold's answer, and the detached constants among them; None if one cannot be built."""
    dialect = registry.find_dialect(op.dialect)
    values, constants = [], []
    for item, result in zip(folded, op.results, strict=True):
        if isinstance(item, Attribute):
            constant = dialect.materialize(item, result.type) if dialect and dialect.materialize else None
            if constant is None:
                return None
            constant.location = op.location
            constants.append(constant)
            item = constant.result
        values.append(item)
    return values, constants
