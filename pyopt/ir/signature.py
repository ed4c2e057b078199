"""Checks an op against what its class declares: fields, counts and traits."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.core import Op, Value
from pyopt.ir.field import MANY, ONE, OPTIONAL, Group
from pyopt.ir.parts import Parts
from pyopt.ir.traits import Trait
from pyopt.ir.types import ShapedType, shapes_compatible


def verify_signature(op: Op) -> None:
    """Depends only on the op's class, types, attributes, segments and numbers of regions and successors."""
    _verify_count(op, "region", len(op.regions), op.region_count)
    result_sizes = _group_sizes(op, "result", len(op.results), op.result_groups)
    _verify_count(op, "successor", len(op.successors), op.successor_count)
    operand_sizes = _group_sizes(op, "operand", len(op.operands), op.operand_groups)
    for name, declared in op.inherent.items():
        value = op.attributes.get(name)
        if value is None and declared.required:
            raise op.error(f"requires attribute '{name}'")
        if value is not None and not declared.accepts(value):
            raise op.error(f"attribute '{name}' failed to satisfy constraint: {declared.description}")
    _verify_groups(op, "operand", op.operands, op.operand_groups, operand_sizes)
    _verify_groups(op, "result", op.results, op.result_groups, result_sizes)
    _verify_type_rules(op)
    op.verify_types()
    types = op.operand_types + op.result_types
    if op.traits & Trait.SAME_TYPES and not all(
        type.element is types[-1].element and shapes_compatible(type, types[-1]) for type in types
    ):
        raise op.error("requires the same type for all operands and results")
    if op.traits & Trait.ELEMENTWISE:
        _verify_elementwise(op)


def _verify_count(op: Op, noun: str, found: int, expected: int | None) -> None:
    if expected is not None and found != expected:
        if expected > 1 and noun == "region":
            raise op.error(f"expected {expected} regions")
        if noun == "successor":
            raise op.error(f"requires {expected} successor{'s' if expected != 1 else ''} but found {found}")
        raise op.error(f"requires one {noun}" if expected else f"requires zero {noun}s")


def _group_sizes(op: Op, noun: str, count: int, groups: Sequence[Group]) -> Sequence[int]:
    if noun == "operand" and op.has_segments:
        if len(op.segments) != len(groups):
            raise op.error(
                "'operandSegmentSizes' attribute for specifying operand segments "
                f"must have {len(groups)} elements, but got {len(op.segments)}"
            )
        if min(op.segments) < 0:
            raise op.error("'operandSegmentSizes' attribute cannot have negative elements")
        if sum(op.segments) != count:
            raise op.error(
                f"operand count ({count}) does not match with the total size ({sum(op.segments)}) "
                "specified in attribute 'operandSegmentSizes'"
            )
        return op.segments
    fixed = sum(group.arity == ONE for group in groups)
    varying = len(groups) - fixed
    if not varying and count != fixed:
        if noun == "operand" and fixed == 1:
            raise op.error("requires a single operand")
        if fixed > 1:
            raise op.error(f"expected {fixed} {noun}s" + (f", but found {count}" if noun == "operand" else ""))
        _verify_count(op, noun, count, fixed)
    if count < fixed or (varying and (count - fixed) % varying):
        raise op.error(f"expected {fixed} or more {noun}s, but found {count}")
    return [1 if group.arity == ONE else (count - fixed) // varying for group in groups]


def _verify_groups(op: Op, noun: str, values: Sequence[Value], groups: Sequence[Group], sizes: Sequence[int]) -> None:
    start = 0
    for group, size in zip(groups, sizes, strict=True):
        if group.arity != MANY and size != 1 and (group.arity == ONE or size):
            wanted = "0 or 1 element" if group.arity == OPTIONAL else "1 element"
            raise op.error(f"{noun} group starting at #{start} requires {wanted}, but found {size}")
        for index in range(start, start + size):
            if not group.constraint.accepts(values[index].type):
                wanted = ("variadic of " if group.arity == MANY else "") + group.constraint.description
                raise op.error(f"{noun} #{index} must be {wanted}, but got '{values[index].type}'")
        start += size


def _verify_type_rules(op: Op) -> None:
    groups = *op.operand_groups, *op.result_groups
    for group in sorted(groups, key=lambda group: group.side == "operands"):
        if group.rule is None or not group.rule_is_binding:
            continue
        parts = Parts(type(op))
        parts.attributes.update(op.attributes)
        parts.operands = {other: other.values(op) for other in op.operand_groups}
        parts.types = {other: [value.type for value in other.values(op)] for other in groups}
        found = parts.types.pop(group)
        try:
            expected = parts.types_of(group)
        except ValueError as fault:
            raise op.error(str(fault)) from None
        if list(expected) != found:
            rule = group.rule.description or f"'{group.field_name}' has type {', '.join(map(str, expected))}"
            raise op.error(f"failed to verify that {rule}")


def _verify_elementwise(op: Op) -> None:
    operands = [type for type in op.operand_types if isinstance(type, ShapedType)]
    results = [type for type in op.result_types if isinstance(type, ShapedType)]
    if results and not operands:
        raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
    if operands and not results:
        raise op.error("if an operand is non-scalar, then there must be at least one non-scalar result")
    if operands and len(results) != len(op.results):
        raise op.error("if an operand is non-scalar, then all results must be non-scalar")
    shaped = operands + results
    if not all(type(a) is type(b) and shapes_compatible(a, b) for a in shaped for b in shaped):
        raise op.error("all non-scalar operands/results must have the same shape and base type")
