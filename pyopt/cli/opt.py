"""`pyopt [flags] [FILE|-] [-o FILE]`"""

from __future__ import annotations

import gc
import re
import sys
from typing import Any

import click

from pyopt import registry
from pyopt.ir.verifier import verify
from pyopt.passes.pipeline import Step, parse_pipeline, parse_step, run_pipeline
from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.printer import PrintOptions, print_op
from pyopt.syntax.reader import parse

SPLIT_MARKER = "// -----"


def _report(error: Error) -> None:
    for kind, message, place in [("error", error.message, error.place), *[("note", *note) for note in error.notes]]:
        click.echo(f"{place or 'pyopt'}: {kind}: {message}", err=True)
        if place and place.source:
            click.echo(f"{place.source.line(place.line)[:300]}\n{'^':>{min(place.column, 300)}}", err=True)


@click.command()
@click.argument("file", type=click.File(encoding="utf-8-sig"), default="-")
@click.option("-o", "output", type=click.File("w", encoding="utf-8"), default="-")
@click.option("--pass-pipeline")
@click.option("--split-input-file", is_flag=True)
@click.option("--verify-diagnostics", is_flag=True)
@click.option("--allow-unregistered-dialect", is_flag=True)
@click.option("--mlir-print-op-generic", is_flag=True)
@click.option("--mlir-print-local-scope", is_flag=True)
@click.option("--print-syntax", type=click.Choice(["llvm-18", "llvm-22"]), default="llvm-22")
@click.pass_obj
def command(pass_flags: list[tuple[str, str]], /, file: Any, output: Any, **flags: Any) -> None:
    """Parse MLIR, run the passes named by the flags in order, and print the result."""
    steps: list[Step] = [parse_step(*flag) for flag in pass_flags] + parse_pipeline(flags["pass_pipeline"] or "")
    options = PrintOptions(flags["mlir_print_op_generic"], flags["mlir_print_local_scope"], flags["print_syntax"])
    text = file.read()
    printed, failed, line = [], False, 1
    for section in re.split(f"{SPLIT_MARKER}(?!-)", text) if flags["split_input_file"] else [text]:
        try:
            root = parse(Source(section, file.name, line), allow_unregistered=flags["allow_unregistered_dialect"])
            verify(root)
            run_pipeline(root, steps)
            printed.append(print_op(root, options) + "\n" * (not options.local_scope))
        except Exception as error:
            _report(error) if isinstance(error, Error) else sys.excepthook(*sys.exc_info())
            printed.append("")
            failed = True
        line += section.count("\n")
    output.write(f"{SPLIT_MARKER}\n".join(printed))
    sys.exit(failed)


def main() -> None:
    gc.disable()
    sys.setrecursionlimit(20_000)
    pass_flags, rest = [], []
    for argument in sys.argv[1:]:
        name, _, options = argument.lstrip("-").partition("=")
        if argument.startswith("-") and name in registry.PASSES:
            pass_flags.append((name, options))
        else:
            # With -o defined, click would read -canonicalize as -can -o nicalize.
            rest.append("-" * bool(re.match(r"-\w\w", argument)) + argument)
    command(rest, obj=pass_flags)
