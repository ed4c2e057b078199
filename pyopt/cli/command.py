"""`pyopt` as a click command, which converts and checks flag values and completes them in the shell."""

from __future__ import annotations

from typing import Any

import click

from pyopt import registry
from pyopt.cli.flags import COUNT, FLAGS, INTEGER, SHORT_NAMES, SWITCH, Flag
from pyopt.support.diagnostics import Error

_TYPES: dict[str, Any] = {
    SWITCH: click.BOOL,
    COUNT: click.IntRange(min=0),
    INTEGER: click.INT,
    "FILE": click.Path(readable=False),
    "DIR": click.Path(readable=False),
}


def _pass_completions(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in registry.pass_names() if name.startswith(start)]


def _option(flag: Flag) -> click.Option:
    return click.Option(
        [f"--{flag.name}", *[f"-{short}" for short, name in SHORT_NAMES.items() if name == flag.name]],
        type=click.Choice(flag.value) if isinstance(flag.value, tuple) else _TYPES.get(flag.value, click.STRING),
        default=flag.absent,
        multiple=flag.repeats,
        help=flag.help,
        shell_complete=_pass_completions if flag.value == "PASS" else None,
    )


def _command(options: list[click.Option]) -> click.Command:
    file = click.Argument(["file"], type=_TYPES["FILE"], default="-")
    return click.Command("pyopt", params=[file, *options], add_help_option=False)


def read_settings(words: list[str]) -> dict[str, Any]:
    """The values of flags that are all written as `--name=value`."""
    try:
        return _command([_option(flag) for flag in FLAGS.values()]).make_context("pyopt", words).params
    except click.UsageError as fault:
        raise Error(fault.format_message()) from None


def complete() -> None:
    """Answer the shell's request for completions, or for the script that makes such requests, and exit."""
    alone = {name: flag.help for name, flag in FLAGS.items() if flag.value == SWITCH or flag.bare is not None}
    switches = [
        click.Option([f"--{name}"], is_flag=True, help=alone.get(name)) for name in (*alone, *registry.pass_names())
    ]
    _command([*switches, *[_option(flag) for name, flag in FLAGS.items() if name not in alone]]).main(prog_name="pyopt")
