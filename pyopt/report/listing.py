"""Prints a program again and again, with one name for a value or an alias throughout."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.kept_names import KeptNames
from pyopt.syntax.printer import Printer, PrintOptions


class _WholeTextPrinter(Printer):
    def bulk(self, text: str) -> str:
        return text


def steady_printer(root: Op, options: PrintOptions, aliases: Aliases) -> Printer:
    """A printer for the ops inside `root`. The names that it gives stay on the values and blocks."""
    names = KeptNames(root, options.generic)
    for value, name in names.values.items():
        value.name = name[1:].partition("#")[0]
    for block, name in names.blocks.items():
        block.name = name[1:]
    return _WholeTextPrinter(options, names, aliases)


def steady_lines(root: Op, options: PrintOptions, aliases: Aliases) -> list[str]:
    """The op's text, under the definition of each alias that has had a name so far."""
    printer = steady_printer(root, options, aliases)
    text = printer.op(root)
    definitions = [f"{name} = {value.spell(printer)}" for value, name in list(aliases.names.items())]
    return [*definitions, *text.split("\n")]
