"""Reads a command line written as for `mlir-opt`: one dash or two, ordered pass flags, response files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from pyopt import registry
from pyopt.cli.flags import FLAGS, SHORT_NAMES
from pyopt.passes.pipeline import Nest, Pipeline, parse_flag, parse_pipeline
from pyopt.support.diagnostics import Error
from pyopt.support.suggestions import did_you_mean
from pyopt.syntax.sources import read_source

_MAX_RESPONSE_DEPTH = 20


class CommandLine(NamedTuple):
    files: list[str]
    flags: list[tuple[str, str | None]]
    """Names from `FLAGS`, each with its value as written, if it has one."""
    passes: list[tuple[str, str]]
    """Every other flag with its options, in order."""

    def settings(self) -> SimpleNamespace:
        """Each flag's value under its key, and the input as `file`."""
        if len(self.files) > 1:
            raise Error(f"unexpected extra argument '{self.files[1]}'; pyopt reads one file")
        values: dict[str, Any] = {flag.key: flag.absent for flag in FLAGS.values()}
        for name, text in self.flags:
            flag = FLAGS[name]
            value = flag.read(text)
            values[flag.key] = (*values[flag.key], value) if flag.repeats else value
        return SimpleNamespace(**values, file=self.files[0] if self.files else "-")

    def pipeline(self, text: str | None) -> Nest | Pipeline:
        """What `--pass-pipeline` holds, or else the steps of the pass flags."""
        for name, _ in self.passes:
            if registry.find_pass(name) is None:
                raise _unknown_flag(name)
        if not text:
            return [step for name, options in self.passes for step in parse_flag(name, options)]
        if self.passes:
            raise Error("'-pass-pipeline' option can't be used with individual pass options")
        match parse_pipeline(text):
            case [Nest() as outermost]:
                return outermost
        raise Error("expected pass pipeline to be wrapped with the anchor operation type, e.g. 'builtin.module(...)'")

    def to_repeat(self) -> list[str]:
        """The flags that do the same to one section, and write no file."""
        dropped = (
            "output",
            "split-input-file",
            "verify-diagnostics",
            "mlir-print-ir-tree-dir",
            "explain-json",
            "report",
        )
        flags = [*self.flags, *[(name, options or None) for name, options in self.passes]]
        return [f"--{name}" if text is None else f"--{name}={text}" for name, text in flags if name not in dropped]


def _unknown_flag(name: str) -> Error:
    from pyopt.passes.upstream import advice_for_missing

    known = [*FLAGS, *registry.pass_names()]
    hint = did_you_mean(name, known, "--") or "; see 'pyopt --help'"
    return Error(advice_for_missing(name, known) or f"unknown command line argument '--{name}'{hint}")


def read_command_line(arguments: Sequence[str]) -> CommandLine:
    line = CommandLine([], [], [])
    words = _expanded(arguments, 0)
    for word in words:
        if word == "--":
            line.files.extend(words)
        elif word == "-" or not word.startswith("-"):
            line.files.append(word)
        else:
            name, equals, value = word[1:].removeprefix("-").partition("=")
            flag = FLAGS.get(SHORT_NAMES.get(name, name))
            if flag is None:
                line.passes.append((name, value))
            elif equals or flag.alone is not None:
                line.flags.append((flag.name, value if equals else None))
            elif (following := next(words, None)) is not None:
                line.flags.append((flag.name, following))
            else:
                raise Error(f"'{word}' requires a value")
    return line


def _expanded(arguments: Sequence[str], depth: int) -> Iterator[str]:
    """The arguments, with each `@file` replaced by the words in that file."""
    for argument in arguments:
        if not argument.startswith("@"):
            yield argument
            continue
        import shlex

        if depth == _MAX_RESPONSE_DEPTH:
            raise Error(f"response file '{argument[1:]}' includes itself")
        try:
            words = shlex.split(read_source(argument[1:]).text)
        except ValueError as fault:
            raise Error(f"cannot read response file '{argument[1:]}': {str(fault).lower()}") from None
        yield from _expanded(words, depth + 1)
