"""Symbol names and their lookup."""

from __future__ import annotations

from functools import lru_cache

from pyopt.ir.attributes import Attribute, StringAttr, SymbolRef
from pyopt.ir.core import Op
from pyopt.ir.interned import Memo
from pyopt.ir.traits import Trait


def symbol_name(op: Op) -> str | None:
    name = op.attributes.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def visibility(op: Op) -> str:
    value = op.attributes.get("sym_visibility")
    return value.value if isinstance(value, StringAttr) else "public"


def symbols_of(table: Op) -> dict[str, Op]:
    found: dict[str, Op] = {}
    for op in table.body.ops:
        name = symbol_name(op)
        if name is not None and found.setdefault(name, op) is not op:
            error = op.plain_error(f"redefinition of symbol named '{name}'")
            raise error.note("see existing symbol definition here", found[name].place())
    return found


class SymbolTables:
    """Resolves references, reading each table once."""

    def __init__(self) -> None:
        self.tables = Memo(symbols_of)

    def lookup(self, user: Op, reference: Attribute) -> Op | None:
        if not isinstance(reference, SymbolRef):
            return None
        scope = next((op for op in user.ancestors() if op.traits & Trait.SYMBOL_TABLE), None)
        for name in reference.path:
            if scope is None or not scope.traits & Trait.SYMBOL_TABLE:
                return None
            scope = self.tables[scope].get(name)
        return scope


_recent_symbols = lru_cache(maxsize=4)(symbols_of)


def find_symbol(user: Op, reference: Attribute) -> Op | None:
    """Like `SymbolTables.lookup`, while the IR changes: a table is read again only if its answer is out of date."""
    table = next((op for op in user.ancestors() if op.traits & Trait.SYMBOL_TABLE), None)
    if table is None or not isinstance(reference, SymbolRef) or len(reference.path) > 1:
        return SymbolTables().lookup(user, reference)
    (name,) = reference.path
    found = _recent_symbols(table).get(name)
    if found is None or found.parent is not table or symbol_name(found) != name:
        _recent_symbols.cache_clear()
        found = _recent_symbols(table).get(name)
    return found
