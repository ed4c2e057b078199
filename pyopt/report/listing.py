"""Prints IR with names that a reader has seen before."""

from __future__ import annotations

import re

from pyopt.ir.core import Op
from pyopt.support.excerpts import Excerpt
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.kept_names import KeptNames
from pyopt.syntax.names import Names
from pyopt.syntax.printer import Printer, PrintOptions

BRIEF = PrintOptions(elide_above=16)


class _WholeTextPrinter(Printer):
    def bulk(self, text: Excerpt) -> str:
        return str(text)


def familiar_printer(root: Op) -> Printer:
    """For single ops inside `root`: with the input's names if they were kept, or else with those of the output."""
    are_kept = any(result.name for op in root.walk() for result in op.results)
    names = (KeptNames if are_kept else Names)(root, False)
    return _WholeTextPrinter(BRIEF._replace(local_scope=True), names, Aliases())


def steady_lines(root: Op, options: PrintOptions, aliases: Aliases) -> list[str]:
    """The op's text, under each alias so far. Values and blocks keep the names that they get here."""
    names = KeptNames(root, options.generic)
    printer = _WholeTextPrinter(options, names, aliases)
    text = printer.op(root)
    shown = set(re.findall(r"%[\w$.-]+", text))  # A named op's body is not, and gets better names once it is.
    for value, spelled in names.values.items():
        if (name := spelled.partition("#")[0]) in shown:
            value.name = name[1:]
    for block, label in names.blocks.items():
        block.name = label[1:]
    definitions = [f"{name} = {value.spell(printer)}" for value, name in list(aliases.names.items())]
    return [*definitions, *text.split("\n")]
