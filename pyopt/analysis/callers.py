"""Who calls each function, and whether anything else could."""

from __future__ import annotations

from pyopt.analysis.symbol_uses import is_discardable, references
from pyopt.dialects.func import DirectCall, Function
from pyopt.ir.core import Op
from pyopt.ir.symbols import SymbolTables


class Callers:
    """Covers the functions that are defined in `root`, itself included."""

    def __init__(self, root: Op) -> None:
        ops, tables = root.walk(), SymbolTables()
        self.calls: dict[Op, list[Op]] = {op: [] for op in ops if isinstance(op, Function) and not op.is_declaration}
        self.callees: dict[Op, Op] = {}
        self.entry_points = {op for op in self.calls if op is root or not is_discardable(op, root)}
        """The functions that may also be called from elsewhere, or by address."""
        for op in ops:
            for reference in references(op):
                function = tables.lookup(op, reference)
                if function is None or function not in self.calls:
                    continue
                if isinstance(op, DirectCall) and reference is op.callee and op not in self.callees:
                    self.calls[function].append(op)
                    self.callees[op] = function
                else:
                    self.entry_points.add(function)
