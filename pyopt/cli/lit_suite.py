"""Sets lit up to run upstream-style tests, with pyopt standing in for mlir-opt and iree-opt."""

from __future__ import annotations

import atexit
import os
import shutil
import sysconfig
import tempfile
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

_FILECHECKS = ("FileCheck-22", "FileCheck", "filecheck")
_SCRIPTS = {
    "not": '! "$@"',
    "count": 'lines=$(wc -l); [ $lines -eq "$1" ] || { echo "Expected $1 lines, got $lines." >&2; exit 1; }',
}


def search_path() -> str:
    return os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])


def provide_tools(opt: str, filecheck: str | None = None, scripts: Mapping[str, str] | None = None) -> str:
    """A PATH on which upstream's RUN lines find their tools, for as long as this process lives."""
    tools = Path(tempfile.mkdtemp(prefix="pyopt-lit-tools-"))
    atexit.register(shutil.rmtree, tools)
    for name, target in {"mlir-opt": opt, "iree-opt": opt, "FileCheck": filecheck}.items():
        if target:
            (tools / name).symlink_to(target)
    for name, script in {**_SCRIPTS, **(scripts or {})}.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    return f"{tools}{os.pathsep}{search_path()}"


def configure(config: Any, lit_config: Any, source_root: str, output_root: str) -> None:
    """Fill in a lit `config`. `-D filecheck=NAME` chooses the FileCheck; LLVM's is preferred to the package's."""

    def find(*names: str) -> str:
        found = [path for name in names if (path := shutil.which(name, path=search_path()))]
        if not found:
            lit_config.fatal(f"cannot find {' or '.join(names)}; install pyopt with its 'lit' extra")
        return os.path.abspath(found[0])

    chosen = lit_config.params.get("filecheck")
    path = provide_tools(find("pyopt"), filecheck=find(chosen) if chosen else find(*_FILECHECKS))

    config.name = "pyopt"
    config.test_format = import_module("lit.formats").ShTest()
    config.suffixes = [".mlir"]
    config.excludes = ["Inputs"]
    config.test_source_root, config.test_exec_root = source_root, output_root
    config.environment.update(os.environ, PATH=path)
