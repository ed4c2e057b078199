"""Finds and adds the named ops of a module, such as functions and globals."""

from __future__ import annotations

from itertools import count

from pyopt.ir.attributes import StringAttr, SymbolRef
from pyopt.ir.core import Op
from pyopt.ir.symbols import symbol_name, symbols_of
from pyopt.ir.traits import Trait


def _table_around(op: Op) -> Op:
    for table in (op, *op.ancestors()):
        if table.traits & Trait.SYMBOL_TABLE:
            return table
    raise op.error("is not inside a module, so it has no symbols")


def lookup_symbol(near: Op, name: str | SymbolRef) -> Op | None:
    """The op with this name in the module that is `near`, or else the nearest one around it."""
    found: Op | None = _table_around(near)
    for part in name.path if isinstance(name, SymbolRef) else [name.removeprefix("@")]:
        found = symbols_of(found).get(part) if found and found.traits & Trait.SYMBOL_TABLE else None
    return found


def insert_symbol(near: Op, symbol: Op) -> Op:
    """Put a named op first in that module. If its name is taken, it gets a suffix."""
    table, name = _table_around(near), symbol_name(symbol)
    if name is None:
        raise symbol.error("has no 'sym_name', so it is no symbol")
    taken = symbols_of(table)
    if name in taken:
        free = next(candidate for number in count() if (candidate := f"{name}_{number}") not in taken)
        symbol.set_attribute("sym_name", StringAttr(free))
    table.body.insert(symbol, table.body.first)
    return symbol
