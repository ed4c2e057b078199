"""The .npz files that the executing commands read and write."""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyopt.checking import Verdict
from pyopt.cli.streams import open_output
from pyopt.interpreter.exchange import export_arguments
from pyopt.interpreter.numbers import Data
from pyopt.support.diagnostics import Error


def read_arrays(path: str) -> dict[str, Data]:
    """An .npz file's arrays. An .npy file holds one, which is taken for the first argument."""
    try:
        with open(path, "rb") as file:
            stream = file if file.seekable() else io.BytesIO(file.read())
            start = stream.read(len(np.lib.format.MAGIC_PREFIX))
            stream.seek(0)
            if start == np.lib.format.MAGIC_PREFIX:
                return {"arg0": np.load(stream)}
            if not start.startswith(b"PK"):
                raise ValueError("it is neither that nor an .npy file; write one with numpy.savez(path, arg0=...)")
            with np.lib.npyio.NpzFile(stream) as archive:
                return dict(archive)
    except OSError as fault:
        raise Error(f"cannot read '{path}': {fault.strerror or fault}") from None
    except Exception as fault:  # Damage shows as any error of zipfile, a decompressor or Python's own parser.
        raise Error(f"cannot read '{path}' as an .npz file of numeric arrays: {fault}") from None


def write_arrays(path: str, arrays: Mapping[str, Any]) -> None:
    for name, data in arrays.items():
        if data.dtype == object:
            raise Error(f"cannot save '{name}': an .npz file holds no integers wider than 64 bits")
    archive = io.BytesIO()  # zipfile needs positions, and a device such as /dev/null reports false ones.
    np.savez(archive, **arrays)
    with open_output(path) as file:
        file.write(archive.getbuffer())


def save_counterexample(verdict: Verdict, path: str | None = None) -> str:
    """Save the inputs that show a difference, by default in a new temporary file, and say where they are."""
    path = path or os.path.join(tempfile.gettempdir(), f"pyopt-inputs-{os.urandom(4).hex()}.npz")
    try:
        write_arrays(path, export_arguments(verdict.function, verdict.arguments))
    except Error as error:
        return f"the inputs were not saved: {error.message}"
    return f"the inputs are saved in {path}"
