"""The flags as click options, which convert and check their values and complete them in the shell."""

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


def convert(flag: Flag, text: str) -> object:
    option = _option(flag)
    try:
        return option.type.convert(text, option, None)
    except click.BadParameter as fault:
        raise Error(f"Invalid value for '--{flag.name}': {fault.message}") from None


def complete() -> None:
    """Answer the shell's request for completions, or for the script that makes such requests, and exit."""
    alone = {name: flag.help for name, flag in FLAGS.items() if flag.alone is not None}
    switches = [
        click.Option([f"--{name}"], is_flag=True, help=alone.get(name)) for name in (*alone, *registry.pass_names())
    ]
    options = [_option(flag) for name, flag in FLAGS.items() if name not in alone]
    file = click.Argument(["file"], type=_TYPES["FILE"], default="-")
    click.Command("pyopt", params=[file, *switches, *options], add_help_option=False).main(prog_name="pyopt")
