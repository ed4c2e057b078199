"""Prints IR with names that a reader has seen before."""

from __future__ import annotations

import re

from pyopt.analysis.dataflow import is_node
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.report.subjects import Subjects, identity
from pyopt.support.excerpts import Excerpt
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.kept_names import KeptNames
from pyopt.syntax.names import Names
from pyopt.syntax.printer import Printer, PrintOptions

BRIEF = PrintOptions(elide_above=16)


class _WholeTextPrinter(Printer):
    def bulk(self, text: Excerpt) -> str:
        return str(text)


def _names_after_input(root: Op, subjects: Subjects, generic: bool) -> KeptNames:
    """A node takes the name of the input's op that it stands for, even from a reshape that has replaced that op.

    Of several nodes that stand for one op, the last takes it. No other value gets a name that a node has had.
    """
    heirs: dict[tuple[Op | None, str], list[Op]] = {}
    for op in filter(is_node, ops := root.walk()):
        if op.results and (subject := subjects.get(identity(op))) and subject.value:
            heirs.setdefault((_scope(op), subject.value[1:]), []).append(op)
    for op in ops:
        for result in op.results:
            if result.name and (_scope(op), result.name) in heirs and op is not heirs[_scope(op), result.name][-1]:
                result.name = None
    for (_, name), (*parts, last) in heirs.items():
        if not any(result.name == name for result in last.results):
            last.results[-1].name = name
        for number, op in enumerate(parts, 1):
            op.results[-1].name = op.results[-1].name or f"{'v' if name[0].isdigit() else ''}{name}_part{number}"
    return KeptNames(root, generic, {subject.value for subject in subjects.values() if subject.value})


def _scope(op: Op) -> Op | None:
    return next((outer for outer in op.ancestors() if outer.traits & Trait.ISOLATED), None)


def familiar_printer(root: Op, subjects: Subjects) -> Printer:
    """For single ops inside `root`: with the input's names if they were kept, or else with those of the output."""
    are_kept = any(result.name for op in root.walk() for result in op.results)
    names = _names_after_input(root, subjects, generic=False) if are_kept else Names(root, False)
    return _WholeTextPrinter(BRIEF._replace(local_scope=True), names, Aliases())


def steady_lines(root: Op, options: PrintOptions, aliases: Aliases, subjects: Subjects) -> list[str]:
    """The op's text, under each alias so far. Values and blocks keep the names that they get here."""
    names = _names_after_input(root, subjects, options.generic)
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
