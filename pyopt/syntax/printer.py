"""Prints IR as `mlir-opt` does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pyopt.ir.attributes import Attribute, DenseArray
from pyopt.ir.core import Block, BlockArgument, Op, Region, UnregisteredOp, Use, Value
from pyopt.ir.interned import Interned, Speller
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import I32, Type, spell_results
from pyopt.support.spelling import name_or_string, quote
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.names import Names


class PrintOptions(NamedTuple):
    generic: bool = False
    local_scope: bool = False
    syntax: str = "llvm-22"
    hex_above: int | None = 100
    elide_above: int | None = None


def print_op(root: Op, options: PrintOptions | None = None) -> str:
    """The op's text, with its aliases and resources, ending in a newline."""
    options = options or PrintOptions()
    names = Names(root, options.generic)
    printer = Printer(options, names, Aliases())
    text = printer.op(root)
    if options.local_scope:
        return f"{text}\n"
    aliases = printer.aliases.sorted()
    if aliases.names != printer.aliases.names or printer.skipped_aliases:
        printer = Printer(options, names, aliases)
        text = printer.op(root)
    header = "".join([f"{name} = {value.spell(printer)}\n" for value, name in aliases.names.items()])
    return f"{header}{text}\n{printer.resource_section()}"


class Printer(Speller):
    """What an op's `write` may ask for. Every method returns text."""

    def __init__(self, options: PrintOptions, names: Names, aliases: Aliases) -> None:
        super().__init__()
        self.options = options
        self.hex_above, self.elide_above = options.hex_above, options.elide_above
        self.names = names
        self.aliases = aliases
        self.skipped_aliases = False
        self.value: Callable[[Value], str] = names.values.__getitem__
        self.successor: Callable[[Block], str] = names.blocks.__getitem__
        self.newline = "\n"
        """A line break and the current op's indentation."""
        self._default_dialect = "builtin"

    def _spell(self, value: Interned) -> str:
        text = value.spell(self)
        return self.aliases.name(value) if value.alias and not self.options.local_scope else text

    def values(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.value, values))

    def types_of(self, values: Iterable[Value]) -> str:
        return ", ".join([self.type(value.type) for value in values])

    def typed_values(self, values: Sequence[Value]) -> str:
        """`%a, %b : f32, i1`"""
        return f"{self.values(values)} : {self.types_of(values)}"

    def mixed(self, items: Iterable[Mixed]) -> str:
        """`[%a, 4]`"""
        return f"[{', '.join([str(item) if isinstance(item, int) else self.value(item) for item in items])}]"

    def arrow(self, types: Sequence[Type]) -> str:
        """` -> f32`, or nothing for no types."""
        return f" -> {spell_results(self, types)}" if types else ""

    def functional_type(self, inputs: Iterable[Type], results: Sequence[Type]) -> str:
        return f"({self.types(inputs)}) -> {spell_results(self, results)}"

    def symbol(self, name: str) -> str:
        return f"@{name_or_string(name)}"

    def argument(self, argument: BlockArgument, attributes: str = "") -> str:
        return f"{self.value(argument)}: {self.type(argument.type)}{attributes}"

    def attributes(self, op: Op, *elided: str, keyword: bool = False) -> str:
        """` {a = 1}`, or nothing if every attribute is elided."""
        if not op.attributes:
            return ""
        shown = [item for item in op.attributes.items() if item[0] not in elided]
        return f"{' attributes' * keyword} {self.dictionary(shown)}" if shown else ""

    def region(self, region: Region, *, arguments: bool = True, terminator: bool = True, empty: bool = False) -> str:
        """The flags show the entry block's arguments, its terminator, and its label when it has no ops."""
        outer, outer_dialect = self.newline, self._default_dialect
        inner = self.newline = f"{outer}  "
        self._default_dialect = region.parent.default_dialect if region.parent else ""
        predecessors = region.predecessors() if len(region.blocks) > 1 else {}
        pieces = ["{"]
        for position, block in enumerate(region.blocks):
            if position or (arguments and block.arguments) or (empty and block.first is None):
                pieces += outer, self._label(block), self._predecessors(predecessors[block]) if position else ""
            op, stop = block.first, None if terminator or position else block.last
            while op is not stop and op is not None:
                pieces += inner, self.op(op)
                op = op.next
        pieces += outer, "}"
        self.newline, self._default_dialect = outer, outer_dialect
        return "".join(pieces)

    def _label(self, block: Block) -> str:
        arguments = ", ".join([self.argument(argument) for argument in block.arguments])
        return f"{self.successor(block)}({arguments}):" if arguments else f"{self.successor(block)}:"

    def _predecessors(self, edges: list[Use]) -> str:
        labels = ", ".join([self.successor(branch.block) for branch, _ in edges if branch.block])
        if len(edges) > 1:
            return f"  // {len(edges)} preds: {labels}"
        return f"  // pred: {labels}" if edges else "  // no predecessors"

    def op(self, op: Op) -> str:
        results = op.results
        defined = "" if not results else f"{self.names.result_lists[op] if results[1:] else self.value(results[0])} = "
        if self.options.generic or not isinstance(op, CustomOp):
            return defined + self.generic(op)
        name = op.name
        if op.dialect == self._default_dialect and name.count(".") == 1:
            name = name.partition(".")[2]
        return f"{defined}{name}{op.write(self)}"

    def generic(self, op: Op) -> str:
        # Upstream collects aliases from the regions first, then the types, then all attributes by name.
        regions = ", ".join([self.region(region, empty=True) for region in op.regions])
        signature = self.functional_type(op.operand_types, op.result_types)
        attributes = {name: field.default for name, field in op.inherent.items() if field.default} | dict(op.attributes)
        opaque = attributes.pop(UnregisteredOp.PROPERTIES, None)
        self.dictionary(attributes.items())

        inherent: list[tuple[str, Attribute]] = [item for item in attributes.items() if item[0] in op.inherent]
        if op.has_segments:
            inherent.append(("operandSegmentSizes", DenseArray(op.segments, I32)))
        properties = self._without_new_aliases(opaque) if opaque else self.dictionary(inherent) if inherent else ""
        successors = ", ".join(map(self.successor, op.successors))
        return (
            f"{quote(op.name)}({self.values(op.operands)})"
            f"{f'[{successors}]' if successors else ''}"
            f"{f' <{properties}>' if properties else ''}"
            f"{f' ({regions})' if regions else ''}"
            f"{self.attributes(op, *op.inherent, UnregisteredOp.PROPERTIES)} : {signature}"
        )

    def _without_new_aliases(self, attribute: Attribute) -> str:
        def spell(value: Interned) -> str:
            self.skipped_aliases |= bool(value.alias)
            return self.aliases.names.get(value) or value.spell(self)

        usual = self.type, self.attribute
        self.type = self.attribute = spell
        text = spell(attribute)
        self.type, self.attribute = usual
        return text

    def resource_section(self) -> str:
        blobs = [f'{name_or_string(blob.key)}: "0x{blob.hex}"' for blob in self.resources if blob.hex is not None]
        if not blobs:
            return ""
        entries = ",\n      ".join(blobs)
        return f"\n{{-#\n  dialect_resources: {{\n    builtin: {{\n      {entries}\n    }}\n  }}\n#-}}\n"
