"""Ops that spell some inherent attributes as `<name = value, flag>`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, DenseArray, IntegerAttr
from pyopt.ir.types import I64
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


def properties(names: Sequence[str]) -> str:
    """The part of a format that holds them. Its child is a list of (name, attribute or None)."""
    return f"{{ <$properties({', '.join(names)})>}}"


class HasProperties(CustomOp):
    property_names: ClassVar[tuple[str, ...]]

    @classmethod
    def read_properties(cls, p: Parser, written: list[tuple[str, Attribute | None]] | None) -> Any:
        given = {name: _dense(value or UNIT) for name, value in written or ()}
        for name in given:
            if name not in cls.property_names:
                raise p.op_error(f"has no property '{name}'")
        values = [given.get(name) for name in cls.property_names]
        return values[0] if len(values) == 1 else values

    def write_properties(self, p: Printer) -> str:
        present = [(name, self.attributes[name]) for name in self.property_names if name in self.attributes]
        return ", ".join([name if value is UNIT else f"{name} = {_spell(p, value)}" for name, value in present])


def _dense(written: Attribute) -> Attribute:
    """Here `[0, 1]` is a dense array."""
    items = written.items if isinstance(written, ArrayAttr) else ()
    numbers = [item.value for item in items if isinstance(item, IntegerAttr) and item.type is I64]
    return DenseArray(numbers) if numbers and len(numbers) == len(items) else written


def _spell(p: Printer, value: Attribute) -> str:
    return str(list(value.values)) if isinstance(value, DenseArray) else value.spell_bare(p)
