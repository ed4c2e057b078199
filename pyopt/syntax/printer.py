"""Prints IR as `mlir-opt` does."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from pyopt.ir.attributes import Attribute, DenseArray
from pyopt.ir.core import Block, BlockArgument, Op, Region, UnregisteredOp, Use, Value
from pyopt.ir.interned import BooleanForm, Interned, Speller
from pyopt.ir.locations import Location
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, Type, spell_results
from pyopt.support.excerpts import Excerpt
from pyopt.support.spelling import name_or_string, quote
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.names import Names
from pyopt.syntax.resources import BOOLEAN_FORMS, resource_section


class PrintOptions(NamedTuple):
    generic: bool = False
    local_scope: bool = False
    syntax: str = "llvm-22"
    hex_above: int | None = 100
    elide_above: int | None = None
    elide_resources_above: int | None = None
    locations: bool = False
    keep_names: bool = False
    unique_names: bool = False
    names_from_locations: bool = False
    pretty_locations: bool = False
    skip_regions: bool = False
    boolean_form: BooleanForm | None = None
    """By default, that of the file which the op was read from."""


_type_of = attrgetter("type")
_BULK_SIZE = 4096
_BULK_MARK = "\0"
"""Holds a weight's place while the text around it is joined and joined again. The parser lets none through."""


def print_op(root: Op, options: PrintOptions | None = None) -> str:
    """The op's text, with its aliases and resources, ending in a newline."""
    return "".join(print_pieces(root, options or PrintOptions()))


def print_pieces(root: Op, options: PrintOptions) -> Iterator[str]:
    """The text of `print_op` in parts, so that no weight is copied whole. An op inside another uses no aliases."""
    if root.parent is not None:
        options = options._replace(local_scope=True)
    if options.boolean_form is None:
        options = options._replace(boolean_form=BOOLEAN_FORMS.get([root, *root.ancestors()][-1]))
    names = _names(root, options)
    printer = Printer(options, names, Aliases())
    text = printer.op(root) + "\n"
    if not options.local_scope:
        aliases = printer.aliases.sorted()
        if aliases.names != printer.aliases.names or printer.skipped_aliases:
            printer = Printer(options, names, aliases)
            text = printer.op(root) + "\n"
        early = _early_aliases(root, options, names) if options.locations else aliases.names
        definitions = {value: f"{name} = {printer.in_full(value)}\n" for value, name in aliases.names.items()}
        header = "".join([line for value, line in definitions.items() if value in early])
        footer = "".join([line for value, line in definitions.items() if value not in early])
        resources = resource_section(root, printer.resources, options.elide_resources_above, printer.bulk)
        text = f"{header}{text}{footer}{resources}"
    return chain.from_iterable(
        printer.bulk_texts[int(piece)].chunks() if position % 2 else [piece]
        for position, piece in enumerate(text.split(_BULK_MARK))
    )


def _names(root: Op, options: PrintOptions) -> Names:
    """Names are counted from the nearest op that no outside value reaches into."""
    scope = root
    while not scope.traits & Trait.ISOLATED and scope.parent is not None:
        scope = scope.parent
    if options.names_from_locations and not options.keep_names:
        from pyopt.syntax.location_names import name_in

        return Names(scope, options.generic, options.unique_names, name_in)
    if not options.keep_names:
        return Names(scope, options.generic, options.unique_names)
    from pyopt.syntax.kept_names import KeptNames

    return KeptNames(scope, options.generic)


def _early_aliases(root: Op, options: PrintOptions, names: Names) -> Container[Interned]:
    """The aliases that something other than an op's trailing location needs. The rest follow the module."""
    printer = Printer(options, names, Aliases())
    printer.locates_ops = False
    printer.op(root)
    return printer.aliases.names


class Printer(Speller):
    """What an op's `write` may ask for. Every method returns text."""

    def __init__(self, options: PrintOptions, names: Names, aliases: Aliases) -> None:
        super().__init__()
        self.options = options
        self.hex_above, self.elide_above = options.hex_above, options.elide_above
        self.boolean_form = options.boolean_form
        self.names = names
        self.aliases = aliases
        self.skipped_aliases = False
        self.locates_ops = options.locations
        self.bulk_texts: list[Excerpt] = []
        self.value: Callable[[Value], str] = names.values.__getitem__
        self.successor: Callable[[Block], str] = names.blocks.__getitem__
        self.newline = "\n"
        """A line break and the current op's indentation."""
        self._default_dialect = "builtin"

    def _spell(self, value: Interned) -> str:
        text = self.in_full(value)
        return self.aliases.name(value) if value.alias and not self.options.local_scope else text

    def in_full(self, value: Interned) -> str:
        """The spelling that uses no alias for the value itself."""
        if self.options.pretty_locations and isinstance(value, Location):
            from pyopt.syntax.location_names import spell_pretty

            return spell_pretty(value, self)
        return value.spell(self)

    def bulk(self, text: Excerpt) -> str:
        if len(text) < _BULK_SIZE:
            return str(text)
        self.bulk_texts.append(text)
        return f"{_BULK_MARK}{len(self.bulk_texts) - 1}{_BULK_MARK}"

    def values(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.value, values))

    def types_of(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.type, map(_type_of, values)))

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
        text = f"{self.value(argument)}: {self.type(argument.type)}{attributes}"
        if not self.options.locations:
            return text
        location = argument.location.resolved()
        self.attribute(location)  # Upstream gives it an alias, and then does not use that.
        return f"{text} {self.in_full(location)}"

    def attributes(self, op: Op, *elided: str, keyword: bool = False) -> str:
        """` {a = 1}`, or nothing if every attribute is elided."""
        if not op.attributes or not (names := op.attributes.keys() - elided):
            return ""
        return f"{' attributes' if keyword else ''} {self.dictionary([(name, op.attributes[name]) for name in names])}"

    def region(self, region: Region, *, arguments: bool = True, terminator: bool = True, empty: bool = False) -> str:
        """The flags show the entry block's arguments, its terminator, and its label when it has no ops."""
        if self.options.skip_regions:
            return "{...}"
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
        arguments = ", ".join(map(self.argument, block.arguments))
        return f"{self.successor(block)}({arguments}):" if arguments else f"{self.successor(block)}:"

    def _predecessors(self, edges: list[Use]) -> str:
        labels = ", ".join([self.successor(branch.block) for branch, _ in edges if branch.block])
        if len(edges) > 1:
            return f"  // {len(edges)} preds: {labels}"
        return f"  // pred: {labels}" if edges else "  // no predecessors"

    def op(self, op: Op) -> str:
        results = op.results
        defined = "" if not results else f"{self.names.result_lists.get(op) or self.value(results[0])} = "
        location = ""
        if self.locates_ops:  # First, because it takes its alias before anything inside the op does.
            location = self.attribute(op.location.resolved())
            if self.options.pretty_locations:
                location = f" {self.in_full(op.location)}"
            else:
                location = f" {location}" if self.options.local_scope else f" loc({location})"
        if self.options.generic or not isinstance(op, CustomOp):
            return f"{defined}{self.generic(op)}{location}"
        name = op.name
        if op.dialect == self._default_dialect and name.count(".") == 1:
            name = name.partition(".")[2]
        return f"{defined}{name}{op.write(self)}{location}"

    def generic(self, op: Op) -> str:
        # Upstream collects aliases from the regions first, then the types, then all attributes by name.
        regions = ", ".join([self.region(region, empty=True) for region in op.regions])
        signature = self.functional_type(op.operand_types, op.result_types)
        attributes = {name: field.default for name, field in op.inherent.items() if field.default}
        attributes |= {**op.implied_attributes(), **op.attributes}
        opaque = attributes.pop(UnregisteredOp.PROPERTIES, None)
        self.dictionary(attributes.items())

        inherent: list[tuple[str, Attribute]] = [item for item in attributes.items() if item[0] in op.inherent]
        if op.has_segments:
            inherent.append(("operandSegmentSizes", DenseArray(op.segments, I32)))
        properties = self.without_new_aliases(opaque) if opaque else self.dictionary(inherent) if inherent else ""
        discardable = [item for item in attributes.items() if item[0] not in op.inherent]
        successors = ", ".join(map(self.successor, op.successors))
        return (
            f"{quote(op.name)}({self.values(op.operands)})"
            f"{f'[{successors}]' if successors else ''}"
            f"{f' <{properties}>' if properties else ''}"
            f"{f' ({regions})' if regions else ''}"
            f"{f' {self.dictionary(discardable)}' if discardable else ''} : {signature}"
        )

    def without_new_aliases(self, attribute: Attribute) -> str:
        def spell(value: Interned) -> str:
            self.skipped_aliases |= bool(value.alias)
            return self.aliases.names.get(value) or value.spell(self)

        usual = self.type, self.attribute
        self.type = self.attribute = spell
        text = spell(attribute)
        self.type, self.attribute = usual
        return text
