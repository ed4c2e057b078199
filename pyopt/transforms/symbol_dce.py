"""Erases the symbols that nothing visible leads to."""

from __future__ import annotations

from pyopt import registry
from pyopt.analysis.symbol_uses import is_discardable, is_symbol, ops_in_scope, references
from pyopt.ir.attributes import SymbolRef
from pyopt.ir.core import Op
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import Trait
from pyopt.rewrite.observers import rewritten


def erase_dead_symbols(root: Op) -> None:
    live = _find_live(root)
    for table in root.walk():
        for op in table.body.ops if table.traits & Trait.SYMBOL_TABLE else ():
            if is_symbol(op) and op not in live:
                op.erase()
                rewritten("erase_dead_symbol", op)


def _find_live(root: Op) -> set[Op]:
    def roots(table: Op) -> list[Op]:
        return [op for op in table.body.ops if not (is_symbol(op) and is_discardable(op, root))]

    tables, pending = SymbolTables(), roots(root)
    live: set[Op] = set()
    while pending:
        holder = pending.pop()
        if holder in live:
            continue
        live.add(holder)
        for op in ops_in_scope(holder):
            if op.traits & Trait.SYMBOL_TABLE:
                pending += roots(op)
            elif len(op.regions) == 1 and op.traits & Trait.UNREGISTERED and op.dialect not in registry.DIALECTS:
                raise holder.plain_error(
                    "operation contains potentially unknown symbol table, "
                    "meaning that we can't reliable compute symbol uses"
                )
            for reference in references(op):
                # `@a::@b` needs the table `@a` as well.
                for length in range(len(reference.path)):
                    symbol = tables.lookup(op, SymbolRef(*reference.path[: length + 1]))
                    pending += [symbol] if symbol and root.contains(symbol) else []
    return live
