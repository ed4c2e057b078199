"""An op under construction, field by field. `Op.build` and the reading of a format both fill one in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from pyopt.ir.attributes import Attribute, DenseArray
from pyopt.ir.field import MANY, ONE, Group, Inherent
from pyopt.ir.inference import TypeRule, unchanged
from pyopt.ir.interned import Memo
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, Type
from pyopt.support.diagnostics import Error

if TYPE_CHECKING:
    from pyopt.ir.core import Block, Op, Region


class Parts:
    def __init__(self, kind: type[Op]) -> None:
        self.kind = kind
        self.operands: dict[Group, list[Any]] = {}
        """Values, or the names of values while reading."""
        self.types: dict[Group, Sequence[Type]] = {}
        self.attributes: dict[str, Attribute] = {}
        self.regions: list[Region] = []
        self.successors: list[Block] = []

    @classmethod
    def from_arguments(cls, kind: type[Op], positional: Sequence[Any], named: Mapping[str, Any]) -> Parts:
        """What `Op.build` was given, with every type settled."""
        ordered = _parameters(kind)
        if len(positional) > len(ordered):
            raise _misuse(kind, f"got {len(positional)} arguments")
        given: dict[Group | Inherent, Any] = dict.fromkeys(kind.operand_groups)
        given.update(zip(ordered, positional, strict=False))
        for name, value in named.items():
            declared = FIELDS[kind].get(name) or kind.inherent.get(name)
            if declared is None and name == "type" and len(kind.result_groups) == 1:
                declared = kind.result_groups[0]
            if declared is None:
                raise _misuse(kind, f"has no field '{name}'")
            given[declared] = value
        for declared in ordered:
            is_needed = isinstance(declared, Inherent) or (declared.side == "operands" and declared.arity == ONE)
            if is_needed and given.get(declared) is None:
                raise _misuse(kind, f"'{declared.field_name}' is missing")
        parts = cls(kind)
        try:
            for declared, value in given.items():
                parts.set(declared, value)
            for group, values in parts.operands.items():
                parts.types[group] = [_type_of_operand(value, group) for value in values]
            parts.result_types()
        except ValueError as fault:
            raise _misuse(kind, str(fault)) from None
        return parts

    def set(self, declared: Group | Inherent, given: Any) -> None:
        """Give operands, result types or an attribute, as one item or several, or None for none."""
        if isinstance(declared, Inherent):
            attribute = given if given is None or isinstance(given, Attribute) else declared.wrap(given)
            if attribute is not None and attribute is not declared.default:
                self.attributes[declared.name] = attribute
            return
        items = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
        if declared.side == "results":
            if given is not None:
                self.types[declared] = items
        elif declared.static:
            numbers = [item if isinstance(item, int) else DYNAMIC for item in items]
            self.attributes[declared.static] = DenseArray(numbers)
            self.operands[declared] = [item for item in items if not isinstance(item, int)]
        else:
            self.operands[declared] = items

    def types_of(self, group: Group) -> Sequence[Type]:
        """The types that were given for a group, or else those that follow from the other fields."""
        if group not in self.types:
            if group.side == "results":
                self.types[group] = self._inferred(group)
            elif count := len(self.operands.get(group, ())):
                inferred = self._inferred(group)
                self.types[group] = inferred * count if len(inferred) == 1 else inferred
            else:
                return ()
        return self.types[group]

    def result_types(self) -> list[Type]:
        return [type for group in self.kind.result_groups for type in self.types_of(group)]

    def _inferred(self, group: Group) -> list[Type]:
        if rule := group.rule:
            return rule.types([self._source(rule, name) for name in rule.sources])
        if group.constraint.only and (group.arity == ONE or group.side == "operands"):
            return [group.constraint.only]
        if self.kind.traits & Trait.SAME_TYPES and (known := next(filter(None, self.types.values()), None)):
            return [known[0]]
        if group.side == "results" and group.arity != ONE:
            return []
        raise ValueError(f"nothing gives the type of '{group.field_name}'")

    def _source(self, rule: TypeRule, name: str) -> Any:
        declared = FIELDS[self.kind][name]
        if isinstance(declared, Inherent):
            return declared.value(self.attributes.get(declared.name))
        types = self.types_of(declared)
        for type in types if rule.compute is not unchanged else ():
            if not declared.constraint.accepts(type):
                raise ValueError(f"'{name}' must be {declared.constraint.description}, but got '{type}'")
        return list(types) if declared.arity == MANY else next(iter(types), None)


def _fields(kind: type[Op]) -> Mapping[str, Group | Inherent]:
    declared: list[Group | Inherent] = [*kind.operand_groups, *kind.inherent.values(), *kind.result_groups]
    return {field.field_name: field for field in declared}


FIELDS = Memo(_fields)
"""Each op class's declarations, by the names of their properties."""


def _parameters(kind: type[Op]) -> list[Group | Inherent]:
    """What `build` takes by position: the operands, the attributes that are required, and the result types."""
    held_in_operands = [group.static for group in kind.operand_groups]
    required = [field for field in kind.inherent.values() if field.required and field.name not in held_in_operands]
    return [*kind.operand_groups, *required, *kind.result_groups]


def _type_of_operand(value: Any, group: Group) -> Type:
    if isinstance(value, (int, float, Attribute)):
        raise ValueError(f"'{group.field_name}' must be a Value: make one of {value} with rewriter.constant or .index")
    return cast("Type", value.type)


def _misuse(kind: type[Op], fault: str) -> Error:
    return Error(f"{kind.name} is built from ({', '.join([f.field_name for f in _parameters(kind)])}), but {fault}")
