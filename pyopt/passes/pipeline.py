"""Passes with their options, read from upstream's flag and pipeline syntax."""

from __future__ import annotations

import re
import shlex
from typing import Any, NamedTuple

from pyopt import registry
from pyopt.ir.core import Op
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import Error


class Step(NamedTuple):
    name: str
    options: dict[str, Any]
    anchors: tuple[str, ...] = ()
    """The names of the nested ops, below the root, that the pass runs on."""


def parse_step(name: str, text: str, anchors: tuple[str, ...] = ()) -> Step:
    """An option's default gives its type: bool, int, str, or a tuple of ints."""
    function = registry.find_pass(name)
    if function is None:
        raise Error(f"'{name}' does not refer to a registered pass")
    defaults = function.__kwdefaults__ or {}
    options: dict[str, Any] = {}
    for item in shlex.split(text):
        spelled, _, value = item.partition("=")
        key = spelled.replace("-", "_")
        if key not in defaults:
            raise Error(f"{name}: no such option {spelled}")
        kind = type(defaults[key])
        if kind is bool:
            options[key] = value.lower() in ("", "true", "1")
        else:
            options[key] = tuple(map(int, value.split(","))) if kind is tuple else kind(value)
    return Step(name, options, anchors)


def parse_pipeline(text: str) -> list[Step]:
    steps = []
    anchors: list[str] = []
    for name, options, opens, closes in re.findall(r"([\w.-]+)(?:\{(.*?)\})?(\()?|(\))", text):
        if closes:
            anchors.pop()
        elif opens:
            anchors.append(name)
        else:
            steps.append(parse_step(name, options, tuple(anchors[1:])))
    return steps


def run_pipeline(root: Op, steps: list[Step]) -> None:
    for step in steps:
        function = registry.find_pass(step.name)
        assert function is not None
        targets = [root]
        for anchor in step.anchors:
            targets = [op for target in targets for op in target.body.ops if op.name == anchor]
        for target in targets:
            function(target, **step.options)
        verify(root)
