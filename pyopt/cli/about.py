"""What `--help`, `--list-passes`, `--show-dialects` and `--version` print."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import click

import pyopt
from pyopt import registry
from pyopt.catalog import PASS_GROUPS
from pyopt.cli.flags import FLAGS, SECTIONS, SWITCH, Flag
from pyopt.passes import options
from pyopt.support.diagnostics import Error
from pyopt.support.folders import data_folder
from pyopt.support.suggestions import did_you_mean

_WIDTH = 100


def about(settings: SimpleNamespace) -> str:
    if settings.help is not None:
        return _topic_help(settings.help.lstrip("-")) if settings.help else _overview()
    if settings.list_passes:
        return _pass_list()
    if settings.show_dialects:
        return f"Available Dialects: {','.join(registry.dialect_names())}\n"
    return f"pyopt {pyopt.__version__} (reads and prints the MLIR of LLVM 22)\n"


def _usage(flag: Flag) -> str:
    value = "|".join(flag.value) if isinstance(flag.value, tuple) else flag.value
    if flag.name == "output":
        return f"-o {value}"
    return f"--{flag.name}{'' if value == SWITCH else f'={value}' if flag.bare is None else f'[={value}]'}"


def _pass_groups() -> dict[str, list[str]]:
    groups = {title: list(group) for title, group in PASS_GROUPS.items()}
    own = {name for names in groups.values() for name in names}
    return {**groups, "From plug-ins": [name for name in registry.pass_names() if name not in own]}


def _overview() -> str:
    page = click.HelpFormatter(width=_WIDTH)
    page.write_usage("pyopt", "[FLAG | --PASS[=OPTIONS] | @RESPONSE-FILE]... [FILE|-] [-o FILE]")
    page.write_paragraph()
    page.write_text("Parse MLIR, run the passes in the order given, and print the result. Flags take one dash or two.")
    page.write_paragraph()
    page.write_text("--help=PASS shows one pass, with its options and an example, and --list-passes lists them all.")
    for title, names in _pass_groups().items():
        if shown := [f"--{name}" for name in names if not name.startswith("test-")]:
            with page.section(title):
                # A non-breaking hyphen keeps each flag on one line.
                page.write_text("  ".join(shown).replace("-", "\N{NON-BREAKING HYPHEN}"))
    for title, flags in SECTIONS.items():
        with page.section(title):
            page.write_dl([(_usage(flag).ljust(42), flag.help) for flag in flags], col_max=50)
    return page.getvalue().replace("\N{NON-BREAKING HYPHEN}", "-")


def _option_usages(function: Callable[..., Any]) -> list[str]:
    usages = []
    for key, default in options.defaults(function).items():
        choices = options.choices(function, key)
        value = "..." if default is None else options.spell_value(default)
        usages.append(f"{key.replace('_', '-')}={value}" + (f" ({' | '.join(choices)})" if choices else ""))
    return usages


def _pass_list() -> str:
    lines = ["Passes:"]
    for name in registry.pass_names():
        function = registry.find_pass(name)
        assert function is not None
        summary = (inspect.getdoc(function) or "").partition("\n")[0]
        lines += [f"  --{name:<46} - {summary}", *[f"      {usage}" for usage in _option_usages(function)]]
    return "\n".join([*lines, ""])


def _topic_help(name: str) -> str:
    if name in FLAGS:
        lines = [FLAGS[name].help, *FLAGS[name].details]
        return f"{_usage(FLAGS[name])}\n\n" + "".join(f"  {line}\n" for line in lines)
    function = registry.find_pass(name)
    if function is None:
        raise Error(f"no pass or flag is named '{name}'{did_you_mean(name, [*registry.pass_names(), *FLAGS])}")
    parts = {
        f"--{name}": inspect.getdoc(function),
        "Options, with their defaults:": "\n".join(_option_usages(function)),
    }
    with (
        suppress(OSError),
        open(os.path.join(data_folder("examples"), "passes", f"{name}.mlir"), encoding="utf-8") as file,
    ):
        parts["Example:"] = file.read()
    shown = {title: text or "" for title, text in parts.items() if text or title == f"--{name}"}
    return "\n".join(
        f"{title}\n" + "".join(f"  {line}".rstrip() + "\n" for line in text.splitlines())
        for title, text in shown.items()
    )
