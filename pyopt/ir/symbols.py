"""Symbol names and their lookup."""

from __future__ import annotations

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
