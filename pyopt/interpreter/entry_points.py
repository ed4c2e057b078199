"""Which function a user means."""

from __future__ import annotations

from pyopt.dialects.func import Function
from pyopt.interpreter.functions import functions_of
from pyopt.ir.core import Op
from pyopt.ir.symbols import visibility
from pyopt.support.diagnostics import Error


def choose_function(root: Op, name: str | None, option: str = "--function") -> Function:
    """By default `main`, or the only public one. `option` is how the user names another."""
    functions = functions_of(root)
    public = [key for key, function in functions.items() if visibility(function) == "public"]
    # IREE gives an entry point an asynchronous twin.
    twins = {f"{key}$async" for key in functions}
    candidates = [key for key in public or functions if key not in twins]
    default = candidates[0] if len(candidates) == 1 and "main" not in functions else "main"
    chosen = default if name is None else name.removeprefix("@")
    if chosen in functions:
        return functions[chosen]
    if not functions:
        raise Error("the file defines no function")
    listed = ", ".join([f"@{key}" for key in list(functions)[:20]]) + (", ..." if len(functions) > 20 else "")
    raise Error(f"the file defines no function @{chosen}; choose one with {option}: {listed}")
