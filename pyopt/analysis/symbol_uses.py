"""Which symbols an op refers to, and which symbols could go if nothing did."""

from __future__ import annotations

from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, SymbolRef
from pyopt.ir.core import Op
from pyopt.ir.parametrized import DialectAttribute
from pyopt.ir.symbols import visibility
from pyopt.ir.traits import Trait


def is_symbol(op: Op) -> bool:
    return "sym_name" in op.inherent and "sym_name" in op.attributes


def ops_in_scope(root: Op) -> list[Op]:
    """The op and those inside it, without entering any symbol table."""
    ops = [root]
    for op in ops:
        if not op.traits & Trait.SYMBOL_TABLE:
            ops += [inner for region in op.regions for block in region.blocks for inner in block.ops]
    return ops


def references(op: Op) -> list[SymbolRef]:
    """The symbol references in the op's own attributes, however deeply they are nested."""
    attributes: list[Attribute] = list(op.attributes.values())
    for attribute in attributes:
        if isinstance(attribute, ArrayAttr):
            attributes += attribute.items
        elif isinstance(attribute, DictionaryAttr):
            attributes += attribute.entries.values()
        elif isinstance(attribute, DialectAttribute):
            parts = [item for part in attribute.parameters for item in (part if isinstance(part, tuple) else (part,))]
            attributes += [part for part in parts if isinstance(part, Attribute)]
    return [attribute for attribute in attributes if isinstance(attribute, SymbolRef)]


def is_discardable(symbol: Op, root: Op) -> bool:
    """Whether every use that the symbol could have lies inside `root`."""
    if visibility(symbol) != "nested":
        return visibility(symbol) == "private"
    tables = [op for op in symbol.ancestors() if root.contains(op)]
    return root.parent is None or any(not is_symbol(table) or visibility(table) == "private" for table in tables)
