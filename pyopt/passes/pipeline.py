"""Pipelines: trees of passes, read from upstream's flag and pipeline syntax, and run under instruments."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeAlias

from pyopt import registry
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.ir.verifier import verify
from pyopt.passes.options import outside_brackets, read_options, spell_options
from pyopt.rewrite.observers import Listener, listening
from pyopt.support.diagnostics import Error, story
from pyopt.support.suggestions import did_you_mean

ANY_OP = "any"
_MAX_DEPTH = 100
_left_for_later: ContextVar[dict[str, Any]] = ContextVar("left_for_later")


class Step(NamedTuple):
    """One pass, with the options that differ from its defaults."""

    name: str
    function: Callable[..., Any]
    options: dict[str, Any]

    def targets(self, root: Op) -> list[Op]:
        """The root itself, or the ops in it that the pass must run on."""
        wanted = getattr(self.function, "runs_on", "")
        if wanted in ("", root.name):
            return [root]
        found = [op for op in root.walk() if op.name == wanted]
        if not found and not root.traits & Trait.SYMBOL_TABLE:
            raise root.plain_error(f"the pass '{self.name}' runs on '{wanted}', so it cannot run on '{root.name}'")
        return found

    def run(self, op: Op) -> None:
        self.function(op, **self.options)

    def __str__(self) -> str:
        options = spell_options(self.function, self.options)
        return f"{self.name}{{{options}}}" if options else self.name


class Nest(NamedTuple):
    """Steps to run on each op of one name directly inside the current op."""

    anchor: str
    steps: Pipeline

    def __str__(self) -> str:
        inner = ",\n".join(map(str, self.steps)).replace("\n", "\n  ")
        return f"{self.anchor}(\n{'  ' if inner else ''}{inner}\n)"


Pipeline: TypeAlias = "list[Step | Nest]"


def all_steps(steps: Pipeline) -> list[Step]:
    return [inner for step in steps for inner in (all_steps(step.steps) if isinstance(step, Nest) else [step])]


class Instrument(Listener):
    """Watches each run of a pass on an op, and listens to its rewrites.

    `before` hooks run in the order given, and `after` and `failed` in reverse.
    """

    pipeline: Pipeline
    """All the steps; set before `start`."""

    def start(self, root: Op) -> None:
        """The pipeline is about to run on this valid op."""

    def finish(self, root: Op) -> None:
        """Every pass has succeeded on it."""

    def before(self, step: Step, op: Op) -> None:
        pass

    def after(self, step: Step, op: Op) -> None:
        """The pass has finished, and the op has been verified. Raise an Error to stop the pipeline."""

    def failed(self, step: Step, op: Op) -> None:
        """Called in place of `after`; the op may be invalid."""


class PassFault(Exception):
    """A fault in a pass rather than in its input; `__cause__` holds what went wrong."""

    def __str__(self) -> str:
        return f"{super().__str__()}: {story(self.__cause__)}" if self.__cause__ else super().__str__()


def parse_flag(name: str, options: str = "") -> Pipeline:
    """The steps that `--name=options` stands for: one for a pass, several for a named pipeline."""
    function = registry.find_pass(name)
    if function is None:
        from pyopt.passes.upstream import advice_for_missing

        hint = did_you_mean(name, registry.pass_names())
        if advice := advice_for_missing(name, registry.pass_names()):
            hint = f": {advice}"
        elif "." in name:
            hint = f"; to run passes on each such op, write {name}(...)"
        raise Error(f"'{name}' does not refer to a registered pass or pass pipeline{hint}")
    values = read_options(name, function, options)
    return parse_pipeline(function(**values)) if name in registry.PIPELINES else [Step(name, function, values)]


def parse_pipeline(text: str) -> Pipeline:
    """Read a list such as `func.func(canonicalize{top-down=false}, cse), symbol-dce`."""
    outermost: Pipeline = []
    open_nests = [Nest(ANY_OP, outermost)]
    position, wants_element = 0, True
    while token := re.compile(r"\s*(?:([\w$][\w$.-]*)\s*([({]?)|(\S))").match(text, position):
        name, opener, mark = token.groups()
        position = token.end()
        if name and wants_element and opener == "(":
            if len(open_nests) > _MAX_DEPTH:
                raise Error(f"the pipeline nests deeper than the limit of {_MAX_DEPTH} levels")
            nest = Nest(_usable_anchor(name, open_nests[-1].anchor), [])
            open_nests[-1].steps.append(nest)
            open_nests.append(nest)
        elif name and wants_element:
            start = position
            if opener:
                position = next(outside_brackets(text, start - 1)) + 1
                if text[position - 1] != "}":
                    raise Error(f"missing closing '}}' while processing the options of '{name}'")
            open_nests[-1].steps.extend(parse_flag(name, text[start : position - 1] if opener else ""))
            wants_element = False
        elif mark == "," and not wants_element:
            wants_element = True
        elif mark == ")" and len(open_nests) > 1:
            open_nests.pop()
            wants_element = False
        elif mark == ")":
            raise Error("encountered extra closing ')' creating unbalanced parentheses while parsing pipeline")
        else:
            wanted = "a pass or an op name" if wants_element else "','"
            raise Error(f"expected {wanted} in the pipeline, before '{text[token.start() :].strip()}'")
    if len(open_nests) > 1:
        raise Error("encountered unbalanced parentheses while parsing pipeline: a ')' is missing")
    return outermost


def _usable_anchor(name: str, outer: str) -> str:
    """Refuse an anchor that could never match, which upstream skips in silence."""
    if name == ANY_OP:
        return name
    if "." not in name:
        if name in registry.pass_names():
            raise Error(f"'{name}' is a pass, so nothing nests in it; options go in braces: {name}{{...}}")
        hint = did_you_mean(name, ["builtin.module", "func.func", ANY_OP]) or ", such as 'func.func'"
        raise Error(f"expected an op's full name before '(' but got '{name}'{hint}")
    kind = registry.find_op(name)
    if kind is None and (known := registry.op_names(name.partition(".")[0])):
        raise Error(f"the pipeline nests under the unknown op '{name}'{did_you_mean(name, known)}")
    if kind is not None and not kind.traits & Trait.ISOLATED:
        raise Error(f"passes cannot nest under '{name}', which is not isolated from above")
    holder = None if outer == ANY_OP else registry.find_op(outer)
    if kind and holder and "sym_name" in kind.inherent and not (kind.traits | holder.traits) & Trait.SYMBOL_TABLE:
        raise Error(f"a '{name}' is never directly inside a '{outer}', so this nesting would run nothing")
    return name


def run_pipeline(root: Op, steps: Pipeline, instruments: Sequence[Instrument] = (), verify_each: bool = True) -> None:
    """Run the steps on a valid op, in place."""
    for instrument in instruments:
        instrument.pipeline = steps
        instrument.start(root)
    token = _left_for_later.set(left_for_later_passes())
    try:
        _run_steps(root, steps, instruments, verify_each)
    finally:
        _left_for_later.reset(token)
    for instrument in instruments:
        instrument.finish(root)


def left_for_later_passes() -> dict[str, Any]:
    """What the passes of the running pipeline share outside the IR, such as a library of schedules."""
    return _left_for_later.get({})


def _run_steps(root: Op, steps: Pipeline, instruments: Sequence[Instrument], verify_each: bool) -> None:
    """As upstream does, a nest finishes one op before it starts the next."""
    for step in _with_nests_joined(steps):
        if isinstance(step, Step):
            for op in step.targets(root):
                _run_step(op, step, instruments, verify_each)
            continue
        for op in [op for region in root.regions for block in region.blocks for op in block.ops]:
            if op.name == step.anchor and not op.traits & Trait.ISOLATED:
                raise op.error("trying to schedule a pass on an unregistered operation")
            if step.anchor in (op.name, ANY_OP) and op.traits & Trait.ISOLATED:
                _run_steps(op, step.steps, instruments, verify_each)


def _with_nests_joined(steps: Pipeline) -> Pipeline:
    """`f(a), f(b)` runs as `f(a, b)`."""
    joined: Pipeline = []
    for step in steps:
        last = joined[-1] if joined else None
        if isinstance(step, Nest) and isinstance(last, Nest) and step.anchor == last.anchor:
            joined[-1] = Nest(step.anchor, last.steps + step.steps)
        else:
            joined.append(step)
    return joined


def check_anchor(root: Op, outermost: Nest) -> None:
    """The outermost name of a whole pipeline stands for the root itself."""
    if outermost.anchor not in (root.name, ANY_OP):
        hint = f"write {root.name}({outermost.anchor}(...))"
        raise root.plain_error(f"can't run '{outermost.anchor}' pass manager on '{root.name}' op; {hint}")


def _run_step(op: Op, step: Step, instruments: Sequence[Instrument], verify_each: bool) -> None:
    for instrument in instruments:
        instrument.before(step, op)
    try:
        with listening(*instruments):
            _run_checked(op, step, verify_each)
    except Exception:
        for instrument in reversed(instruments):
            instrument.failed(step, op)
        raise
    for instrument in reversed(instruments):
        instrument.after(step, op)


def _run_checked(op: Op, step: Step, verify_each: bool) -> None:
    try:
        step.run(op)
    except (Error, MemoryError, BrokenPipeError):
        raise
    except Exception as fault:
        raise PassFault(f"pass '{step.name}' failed on '{op.name}'") from fault
    try:
        if verify_each:
            verify(op)
    except Exception as fault:
        raise PassFault(f"pass '{step.name}' left invalid IR") from fault
