"""Joins the named sequences of several modules into one."""

from __future__ import annotations

from itertools import count

from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, DictionaryAttr, StringAttr, SymbolRef
from pyopt.ir.core import Op
from pyopt.ir.symbols import symbol_name, symbols_of, visibility
from pyopt.schedules.named import CONSUMED, READONLY, NamedSequence


def merge_symbols(target: Op, other: Op) -> None:
    """Move the symbols of `other` to the end of `target`.

    A definition takes the place of its declaration, and a private symbol whose name is taken gets a new one.
    """
    mine, theirs = symbols_of(target), symbols_of(other)
    for name in [name for name in mine if name in theirs]:
        old, new = mine[name], theirs[name]
        if _declares(old, new) or _declares(new, old):
            continue
        private = next((op for op in (old, new) if visibility(op) == "private"), None)
        if private is None:
            raise old.plain_error(f"doubly defined symbol @{name}").note("previously defined here", new.place())
        fresh = next(f"{name}_{n}" for n in count() if f"{name}_{n}" not in mine and f"{name}_{n}" not in theirs)
        table = mine if private is old else theirs
        table[fresh] = table.pop(name)
        _rename(private, name, fresh)
    for op in other.body.ops:
        if (moved := symbol_name(op)) is not None:
            op.detach()
            target.body.insert(op)
            if moved in mine:
                _unite(*((op, mine[moved]) if _declares(op, mine[moved]) else (mine[moved], op)))


def _declares(declaration: Op, other: Op) -> bool:
    if not isinstance(declaration, NamedSequence) or not isinstance(other, NamedSequence):
        return False
    return declaration.is_declaration and (visibility(other) == "public" or other.is_declaration)


def _rename(symbol: Op, old: str, new: str) -> None:
    def renamed(attribute: Attribute) -> Attribute:
        if isinstance(attribute, ArrayAttr):
            return ArrayAttr(map(renamed, attribute.items))
        if isinstance(attribute, SymbolRef) and attribute.path[0] == old:
            return SymbolRef(new, *attribute.path[1:])
        return attribute

    assert symbol.parent is not None
    for op in symbol.parent.walk()[1:]:
        op.attributes = {name: renamed(attribute) for name, attribute in op.attributes.items()}
    symbol.set_attribute("sym_name", StringAttr(new))


def _unite(declaration: Op, kept: Op) -> None:
    """Erase the declaration. What it says of each argument must agree with the other, or be all that is said."""
    assert isinstance(declaration, NamedSequence)
    assert isinstance(kept, NamedSequence)
    if declaration.signature is not kept.signature:
        raise declaration.plain_error(f"external definition has a mismatching signature ('{kept.signature}')")
    entries = []
    for number in range(len(kept.signature.inputs)):
        declared, marks = (
            [mark for mark in (CONSUMED, READONLY) if op.is_marked(number, mark)] for op in (declaration, kept)
        )
        if marks and marks != declared:
            raise declaration.plain_error(
                f"external definition has mismatching consumption annotations for argument #{number}"
            )
        entry = kept.arg_attrs.items[number] if kept.arg_attrs else None
        others = entry.entries if isinstance(entry, DictionaryAttr) else {}
        entries.append(DictionaryAttr({**others, **dict.fromkeys(declared, UNIT)}))
    kept.set_attribute("arg_attrs", ArrayAttr(entries) if entries else None)
    declaration.erase()
