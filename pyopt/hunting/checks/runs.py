"""Runs a test's RUN lines as lit would, with a FileCheck that only records what it is given."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyopt.support.diagnostics import Error, Place, Source

RECORDER = 'call=$PYOPT_CHECKS_CALLS/$$ && mkdir "$call" && printf "%s\\0" "$@" >"$call/words" && cat >"$call/input"'
"""The shell script that stands in for FileCheck. It needs only POSIX utilities."""

_RUN = re.compile(r"\bRUN:(.*)")
_SUBSTITUTION = re.compile(r"%(%|[sSpt]|basename_t)")
_VERSIONED_FILECHECK = re.compile(r"(?<![\w/.-])(?:FileCheck-\d+|filecheck)(?= )")


class Check(NamedTuple):
    """One call of FileCheck on the test."""

    prefixes: list[str]
    text: str
    place: Place
    needs_every_prefix: bool


def _commands(source: Source) -> Iterator[tuple[str, Place]]:
    command, place = "", None
    for match in _RUN.finditer(source.text):
        command, place = command + match[1].strip(), place or source.place(match.start())
        if command.endswith("\\"):
            command = f"{command[:-1]} "
        else:
            yield command, place
            command, place = "", None
    if place:
        raise Error("this RUN line ends in '\\', but none follows it", place)


def _filecheck_options(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    names = "--check-prefix", "-check-prefix", "--check-prefixes", "-check-prefixes"
    parser.add_argument(*names, dest="prefixes", action="append", default=[])
    parser.add_argument("--input-file", "-input-file")
    return parser.parse_known_args(words)


def _check(call: Path, test: Path, place: Place) -> Check | None:
    """None if FileCheck was to take its lines from another file."""
    try:
        options, others = _filecheck_options(os.fsdecode((call / "words").read_bytes()).split("\0")[:-1])
    except argparse.ArgumentError as fault:
        raise Error(f"FileCheck's {fault}", place) from None
    if str(test) not in others:
        return None
    flags = [word.lstrip("-").removesuffix("=true") for word in others]
    if "match-full-lines" in flags:
        raise Error("cannot write CHECK lines for --match-full-lines", place)
    try:
        text = (call.parent.parent / (options.input_file or call / "input")).read_text("utf-8", "replace")
    except OSError as fault:
        raise Error(f"cannot read FileCheck's input '{options.input_file}': {fault.strerror}", place) from None
    if not text.strip():
        raise Error("this RUN line gives FileCheck nothing to check", place)
    prefixes = [prefix for listed in options.prefixes for prefix in listed.split(",")] or ["CHECK"]
    return Check(prefixes, text, place, "allow-unused-prefixes" not in flags)


def run_test(source: Source, search_path: str, scratch: Path) -> list[Check]:
    """`search_path` must lead to a `FileCheck` that is `RECORDER`. The commands run in `scratch`, an empty folder."""
    test = Path(os.path.abspath(source.name))
    # The paths reach the shell as variables, so that none of their characters means anything to it.
    paths = {"s": test, "S": test.parent, "p": test.parent, "t": scratch / "tmp", "basename_t": Path("tmp")}
    variables = {f"PYOPT_CHECKS_{key}": str(path) for key, path in paths.items()}
    commands, checks = list(_commands(source)), list[Check]()
    if not commands:
        raise Error(f"'{source.name}' has no RUN line; add one such as: // RUN: pyopt %s --cse | FileCheck %s")
    for number, (command, place) in enumerate(commands):
        calls = scratch / f"calls-{number}"
        calls.mkdir()
        done = subprocess.run(
            [shutil.which("bash") or "sh", "-o", "pipefail", "-c", _script(command)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=scratch,
            env={**os.environ, **variables, "PATH": search_path, "PYOPT_CHECKS_CALLS": str(calls)},
        )
        if done.returncode:
            error = Error(f"this RUN line exits with {done.returncode}, so the file is left as it was", place)
            said = done.stderr.decode(errors="replace").strip()
            raise error.note("\n".join(["it said:", *said.splitlines()[:20]])) if said else error
        found = [_check(call, test, place) for call in calls.iterdir()]
        checks += sorted([check for check in found if check], key=lambda check: check.prefixes)
    if not checks:
        raise Error("no RUN line calls 'FileCheck %s'", commands[0][1])
    return checks


def _script(command: str) -> str:
    """Puts a variable for each of lit's substitutions, quoted to suit the quotes that it stands in."""
    quote = ""

    def substitute(match: re.Match[str]) -> str:
        nonlocal quote
        if match[0] in ("'", '"'):
            quote = "" if quote == match[0] else quote or match[0]
        if not match[1]:
            return match[0]
        return "%" if match[1] == "%" else f'{quote}"${{PYOPT_CHECKS_{match[1]}}}"{quote}'

    return re.sub(
        rf"""{_SUBSTITUTION.pattern}|\\['"]|['"]""", substitute, _VERSIONED_FILECHECK.sub("FileCheck", command)
    )
