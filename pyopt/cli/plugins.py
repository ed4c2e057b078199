"""`--load-pass-plugin`"""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Iterable
from types import ModuleType

from pyopt.support.diagnostics import Error, Place
from pyopt.syntax.sources import read_source


def load_plugins(paths: Iterable[str]) -> None:
    for path in dict.fromkeys(paths):
        _load_plugin(path)


def _load_plugin(path: str) -> None:
    """Run a Python file for what it registers. Nothing is written beside it."""
    if path.endswith((".so", ".dylib", ".dll")):
        raise Error(f"cannot load '{path}': pyopt's plug-ins are Python files")
    source = read_source(path)
    module = ModuleType(f"pyopt_plugin_{os.path.splitext(os.path.basename(path))[0]}")
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    sys.path.append(os.path.dirname(module.__file__))  # It may import its neighbours.
    try:
        exec(compile(source.text, module.__file__, "exec", dont_inherit=True), vars(module))
    except Exception as fault:
        if os.environ.get("PYOPT_TRACEBACK") == "1":
            traceback.print_exception(fault)
        frames = [*traceback.extract_tb(fault.__traceback__), *([fault] if isinstance(fault, SyntaxError) else [])]
        lines = [frame.lineno for frame in frames if frame.filename == module.__file__ and frame.lineno]
        reason = fault.message if isinstance(fault, Error) else f"{type(fault).__name__}: {fault}"
        raise Error(f"cannot load the plug-in: {reason}", Place(path, lines[-1] if lines else 1, 1)) from None
