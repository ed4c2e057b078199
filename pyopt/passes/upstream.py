"""What to say of a pass or flag that another tool has and pyopt lacks. Loaded only once a name has not been found."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

_TOOLS_BY_PREFIX = {"iree": "iree-opt", "torch": "torch-mlir-opt"}


def advice_for_missing(name: str, known: Iterable[str]) -> str | None:
    """None for what looks like a slip. upstream.txt holds all of mlir-opt's, so it stays right as pyopt gains some."""
    if name in Path(__file__).with_name("upstream.txt").read_text("utf-8").split():
        tool, lack = "mlir-opt", f"pyopt lacks mlir-opt's '--{name}'"
    elif (tool := _TOOLS_BY_PREFIX.get(name.partition("-")[0], "")) and not get_close_matches(name, known, 1, 0.93):
        lack = f"pyopt lacks '--{name}', which {tool} may have"
    else:
        return None
    return f"{lack}; the two tools pipe together: pyopt in.mlir | {tool} --{name} | pyopt"
