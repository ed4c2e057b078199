"""`pyopt-checks FILE...`"""

from __future__ import annotations

import codecs
import os
import shutil
import tempfile
from pathlib import Path

import click

from pyopt.cli.errors import report, run_command
from pyopt.cli.lit_suite import provide_tools, search_path
from pyopt.cli.streams import write_output
from pyopt.hunting.checks.placing import with_new_checks
from pyopt.hunting.checks.runs import RECORDER, run_test
from pyopt.support.diagnostics import Error
from pyopt.syntax.sources import read_source


def _refresh(path: str, tools: str) -> bool:
    """Whether the file changed. It keeps its byte order mark and its kind of line end."""
    source = read_source(path)
    with tempfile.TemporaryDirectory(prefix="pyopt-checks-") as scratch:
        text = with_new_checks(source.text, run_test(source, tools, Path(scratch)))
    if text == source.text:
        return False
    old = Path(path).read_bytes()
    mark = "\N{BYTE ORDER MARK}" if old.startswith(codecs.BOM_UTF8) else ""
    write_output(path, [mark, text.replace("\n", "\r\n") if b"\r\n" in old else text])
    return True


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--opt", default="pyopt", metavar="PROGRAM", help="What runs for mlir-opt and iree-opt. Default: pyopt.")
@click.version_option(package_name="pyopt")
def main(files: tuple[str, ...], opt: str) -> None:
    """Run each lit test's RUN lines, and write its CHECK lines in place from what they print.

    The lines record what the tool does today, right or wrong, so read them. Other comments stay.
    """

    def refresh_all() -> int:
        program, status = shutil.which(opt, path=search_path()), 0
        if program is None:
            raise Error(f"cannot find '{opt}' on PATH")
        tools = provide_tools(os.path.abspath(program), scripts={"FileCheck": RECORDER})
        for path in files:
            try:
                print(f"{path}: {'written' if _refresh(path, tools) else 'unchanged'}", flush=True)
            except Error as error:
                report(error)
                status = 1
        return status

    run_command(refresh_all)
