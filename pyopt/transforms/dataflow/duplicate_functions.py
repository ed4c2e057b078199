"""Merges functions that differ only in their names."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.dialects.func import Func
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, SymbolRef
from pyopt.ir.core import Op
from pyopt.ir.symbols import SymbolTables
from pyopt.rewrite.observers import rewritten
from pyopt.transforms.cse import structure


def _nameless(function: Func) -> Hashable:
    copy = function.clone()
    copy.set_attribute("sym_name", None)
    return structure(copy)


def merge_duplicate_functions(root: Op) -> None:
    """The first of each kind in a module stays, and takes over the others' uses."""
    ops, tables = root.walk()[1:], SymbolTables()
    first_seen: dict[Hashable, Func] = {}
    survivors: dict[Op | None, str] = {}
    for op in ops:
        if isinstance(op, Func) and not op.is_declaration:
            first = first_seen.setdefault((op.block, _nameless(op)), op)
            if first is not op:
                survivors[op] = first.sym_name.value
    if not survivors:
        return

    def redirected(attribute: Attribute, user: Op) -> Attribute:
        if isinstance(attribute, ArrayAttr):
            return ArrayAttr([redirected(item, user) for item in attribute.items])
        if isinstance(attribute, DictionaryAttr):
            return DictionaryAttr({name: redirected(item, user) for name, item in attribute.items})
        if isinstance(attribute, SymbolRef) and (name := survivors.get(tables.lookup(user, attribute))):
            return SymbolRef(*attribute.path[:-1], name)
        return attribute

    for op in ops:
        op.attributes = {name: redirected(attribute, op) for name, attribute in op.attributes.items()}
    for op in ops:
        if op in survivors:
            op.erase()
    rewritten("merge_duplicate_functions", root)
