"""`pyopt-lit PATH... [lit flags]`: runs any folder of upstream-style tests, and leaves nothing in it."""

from __future__ import annotations

import os
import sys
import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from pyopt.cli.errors import run_command
from pyopt.support.diagnostics import Error

_CONFIG_PREFIX = "pyopt-lit"
"""In place of "lit", so that the configuration files of the folder's own project are ignored."""


def _run() -> None:
    if find_spec("lit") is None:
        raise Error("lit is not installed; install pyopt with its 'lit' extra, or run: pip install lit filecheck")
    given = import_module("lit.cl_arguments").parse_args().test_paths
    for path in given:
        if not os.path.exists(path):
            raise Error(f"no such file or folder: '{path}'")
    paths = [os.path.abspath(path) for path in given]
    root = os.path.commonpath([path if os.path.isdir(path) else os.path.dirname(path) for path in paths])
    with tempfile.TemporaryDirectory(prefix="pyopt-lit-") as suite:
        Path(suite, f"{_CONFIG_PREFIX}.cfg.py").write_text(
            f"from pyopt.cli.lit_suite import configure\nconfigure(config, lit_config, {root!a}, {suite!a})\n"
        )
        # lit finds a test by its place under the configuration's folder, and reads it from the source root.
        moved = {old: os.path.join(suite, os.path.relpath(path, root)) for old, path in zip(given, paths, strict=True)}
        sys.argv[1:] = [f"--config-prefix={_CONFIG_PREFIX}", *[moved.get(word, word) for word in sys.argv[1:]]]
        import_module("lit.main").main()


def main() -> None:
    run_command(_run)
