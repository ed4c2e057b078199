"""Names of dialects and passes, mapped to code that loads on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from pyopt.catalog import PASS_GROUPS, PIPELINE_NAMES
from pyopt.ir.core import OP_CLASSES, Op, UnregisteredOp
from pyopt.ir.dialect import Dialect, load
from pyopt.support.diagnostics import Error
from pyopt.support.suggestions import did_you_mean

Pass = Callable[..., None]
"""Takes the root op. Its keyword-only parameters are its options."""
APass = TypeVar("APass", bound=Pass)

DIALECTS: dict[str, str | Dialect] = {
    name: f"pyopt.dialects.{name}:DIALECT"
    for name in (
        "affine",
        "arith",
        "bufferization",
        "builtin",
        "cf",
        "check",
        "complex",
        "flow",
        "func",
        "hal",
        "index",
        "iree_encoding",
        "iree_linalg_ext",
        "iree_tensor_ext",
        "linalg",
        "math",
        "memref",
        "ml_program",
        "scf",
        "shape",
        "stream",
        "tensor",
        "test",
        "tm_tensor",
        "ub",
        "util",
        "vector",
    )
}
DIALECTS["transform"] = "pyopt.schedules:DIALECT"

_BUILT_IN = {name: f"pyopt.{target}" for group in PASS_GROUPS.values() for name, target in group.items()}
PIPELINES = {name: _BUILT_IN[name] for name in PIPELINE_NAMES}
PASSES: dict[str, str | Pass] = {name: target for name, target in _BUILT_IN.items() if name not in PIPELINES}

_load = cache(load)


@cache
def _installed(group: str) -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=group)}


def _find(name: str, table: dict[str, Any], group: str) -> Any:
    if name not in table and name in _installed(group):
        entry = _installed(group)[name]
        try:
            table[name] = entry.load()
        except Exception as fault:
            raise Error(f"cannot load the plug-in '{name}' ({entry.value}): {fault!r}") from fault
    found = table.get(name)
    return _load(found) if isinstance(found, str) else found


def find_dialect(name: str) -> Dialect | None:
    return cast("Dialect | None", _find(name, DIALECTS, "pyopt.dialects"))


def find_pass(name: str) -> Callable[..., Any] | None:
    """The function behind a pass's flag, or a named pipeline's."""
    target = _load(PIPELINES[name]) if name in PIPELINES else _find(name, PASSES, "pyopt.passes")
    return cast("Callable[..., Any] | None", target)


def dialect_names() -> list[str]:
    return sorted({*DIALECTS, *_installed("pyopt.dialects")})


def pass_names() -> list[str]:
    return sorted({*PASSES, *PIPELINES, *_installed("pyopt.passes")})


def op_names(dialect: str) -> list[str]:
    found = find_dialect(dialect)
    if found is None:
        return []
    for module in found.op_modules:
        load(module)
    return sorted({name for name in (*OP_CLASSES, *found.lazy_ops) if name.startswith(f"{dialect}.")})


def register_pass(name: str, *, on: str = "") -> Callable[[APass], APass]:
    """Decorate a function to make it the pass `--name`.

    It takes the op to run on. Its keyword-only parameters are its options, and its docstring is its help.
    With `on`, such as "func.func", it runs on each op of that name and on no other.
    The module that registered a name may do so again, as a notebook does when a cell is run twice.
    """

    def register(function: APass) -> APass:
        earlier = PASSES.get(name, function)
        if name in PIPELINES or isinstance(earlier, str) or earlier.__module__ != function.__module__:
            raise Error(f"a pass named '{name}' is already registered")
        PASSES[name] = function
        vars(function)["runs_on"] = on
        return function

    return register


def register_dialect(name: str, dialect: Dialect | None = None) -> None:
    """Let the parser read the ops whose names start with `name.`; defining an op's class registers that op.

    Registering a name again replaces the dialect, unless it is one of pyopt's own.
    """
    if isinstance(DIALECTS.get(name), str):
        raise Error(f"a dialect named '{name}' is already registered")
    DIALECTS[name] = dialect or Dialect()


def find_op(name: str) -> type[Op] | None:
    if name not in OP_CLASSES:
        dialect = find_dialect(name.partition(".")[0])
        if dialect and name not in OP_CLASSES and name in dialect.lazy_ops:
            dialect.lazy_ops[name]()
        for module in dialect.op_modules if dialect else ():
            if name not in OP_CLASSES:
                load(module)
    return OP_CLASSES.get(name)


def op_class(name: str) -> type[Op]:
    """The class of the ops with this name, such as `arith.addf`: it builds them, and roots a pattern."""
    kind = find_op(name)
    if kind is None:
        raise Error(f"no op is named '{name}'{did_you_mean(name, op_names(name.partition('.')[0]))}")
    return kind


@cache
def unregistered_op(name: str) -> type[Op]:
    return type("UnregisteredOp", (UnregisteredOp,), {"name": name, "dialect": name.partition(".")[0]})
