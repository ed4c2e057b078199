"""A pass's options: its keyword-only parameters, read from and spelled as `a=1 b c=2,3`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, get_args, get_origin

from pyopt.support.diagnostics import Error
from pyopt.support.suggestions import did_you_mean

_KIND_NAMES = {bool: "true or false", int: "an integer", float: "a number"}


def defaults(function: Callable[..., Any]) -> dict[str, Any]:
    return function.__kwdefaults__ or {}


def outside_brackets(text: str, start: int = 0) -> Iterator[int]:
    """The positions of the characters that no quotes or brackets enclose, closing brackets included."""
    depth = 0
    for piece in re.compile(r"""\"[^"]*"|'[^']*'|.""", re.S).finditer(text, start):
        if piece[0] in ("'", '"'):
            raise Error(f"missing closing {piece[0]} in pass options: {text[start:]}")
        depth += (piece[0] in ("{", "(")) - (piece[0] in ("}", ")"))
        if depth <= 0:
            yield piece.start()
    if depth:
        raise Error(f"unbalanced brackets in pass options: {text[start:]}")


def _split(text: str, separators: str) -> list[str]:
    cuts = [position for position in outside_brackets(text) if text[position] in separators]
    parts = [text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]
    return [part for part in parts if part]


def _unwrapped(text: str) -> str:
    return text[1:-1].strip() if text[:1] + text[-1:] in ("{}", '""', "''") else text


def read_options(name: str, function: Callable[..., Any], text: str) -> dict[str, Any]:
    """The keyword arguments that the text asks for."""
    known = {key.replace("_", "-"): key for key in defaults(function)}
    options: dict[str, Any] = {}
    for item in _split(_unwrapped(text.strip()), " \t\r\n"):
        spelled, _, value = item.partition("=")
        if spelled not in known:
            hint = did_you_mean(spelled, known) or f"; its options are: {', '.join(known) or 'none'}"
            raise Error(f"{name}: no such option {spelled}{hint}")
        key = known[spelled]
        try:
            converted = _convert(_unwrapped(value), _kind(function, key))
        except ValueError as wanted:
            raise Error(f"{name}: option {spelled} takes {wanted}, but got '{value}'") from None
        options[key] = options.get(key, ()) + converted if isinstance(converted, tuple) else converted
    return options


def _kind(function: Callable[..., Any], key: str) -> Any:
    """The default's type; the annotation adds what that cannot tell, such as choices or a list's elements."""
    default = defaults(function)[key]
    annotation = function.__annotations__.get(key)
    if annotation is None or type(default) in (bool, int):
        return str if default is None else type(default)
    kind = eval(annotation, function.__globals__) if isinstance(annotation, str) else annotation
    return get_args(kind)[0] if type(None) in get_args(kind) else kind


def choices(function: Callable[..., Any], key: str) -> tuple[str, ...]:
    kind = _kind(function, key)
    return get_args(kind) if get_origin(kind) is Literal else ()


def _convert(text: str, kind: Any) -> Any:
    """Raises a ValueError that says what was wanted."""
    if kind is bool and not text:
        return True
    if kind is str:
        return text
    is_choice = get_origin(kind) is Literal
    if not is_choice and (kind is tuple or get_args(kind)):
        element = (*get_args(kind), int)[0]
        return tuple([_convert(_unwrapped(item), element) for item in _split(text, ",")])
    import click  # It is slow to import, and most runs have no value to convert.

    try:
        return click.types.convert_type(click.Choice(get_args(kind)) if is_choice else kind).convert(text, None, None)
    except click.BadParameter:
        wanted = f"one of {', '.join(get_args(kind))}" if is_choice else _KIND_NAMES.get(kind, kind.__name__)
        raise ValueError(wanted) from None


def spell_value(value: Any) -> str:
    if isinstance(value, tuple):
        return f"{{{','.join(map(spell_value, value))}}}"
    if isinstance(value, str):
        return f"{{{value}}}" if " " in value else value
    return str(value).lower()


def spell_options(function: Callable[..., Any], options: dict[str, Any]) -> str:
    """Every option with its value, in a form that `read_options` takes back."""
    values = sorted({**defaults(function), **options}.items())
    return " ".join([f"{key.replace('_', '-')}={spell_value(value)}" for key, value in values if value is not None])
