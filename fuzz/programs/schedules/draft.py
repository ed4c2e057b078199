"""Writes one schedule as text, for a payload that it can look at."""

import random

from programs.writer import commas
from pyopt.interpreter import functions_of
from pyopt.ir.attributes import UNIT

HANDLE = "!transform.any_op"


class Draft:
    """A step that fails ends the schedule without an error. What the payload is by then must still be right."""

    def __init__(self, module, seed):
        self.rng = random.Random(seed)
        self.module = module
        self.function = functions_of(module)["main"]
        self._matches = {}
        self._steps = []
        self._count = 0

    def chance(self, odds):
        return self.rng.random() < odds

    def pick(self, *choices):
        return self.rng.choice(choices)

    def choose(self, is_wanted):
        """One of the function's ops, more often a late one; None if none is wanted."""
        ops = [op for op in self.function.walk() if is_wanted(op)]
        return ops[max(self.rng.randrange(len(ops)) for _ in range(2))] if ops else None

    def handle(self, op):
        """A handle to one op of the payload, which is marked for that and matched before the first step."""
        return "%" + self._matches.setdefault(op, f"target{len(self._matches)}")

    @property
    def is_empty(self):
        return not self._steps

    def marked_payload(self):
        """A copy of the module, with the marks by which the schedule finds its ops."""
        copy = self.module.clone()
        for old, new in zip(self.module.walk(), copy.walk(), strict=True):
            if old in self._matches:
                new.set_attribute(self._matches[old], UNIT)
        return copy

    def line(self, text, result_count=0):
        """Add an op, and give the names of its results."""
        names = [f"%h{self._count + at}" for at in range(result_count)]
        self._count += result_count
        self._steps.append(f"{commas(names)} = {text}" if names else text)
        return names

    def step(self, text, result_count, operand_count=1):
        """Add `transform.<text>` with a signature of plain handles."""
        signature = f"({commas([HANDLE] * operand_count)}) -> ({commas([HANDLE] * result_count)})"
        return self.line(f"transform.{text} : {signature}", result_count)

    def patterns(self, *names):
        """Apply sets of patterns, such as `canonicalization`, to the whole function."""
        sets = "\n".join(f"transform.apply_patterns.{name}" for name in names)
        self.line(f"transform.apply_patterns to %function {{\n{sets}\n}} : {HANDLE}")

    def text(self):
        match = f"transform.structured.match {{}} in {{}} : ({HANDLE}) -> {HANDLE}"
        matches = [f"%{tag} = " + match.format(f"attributes {{{tag}}}", "%function") for tag in self._matches.values()]
        lines = [
            "module attributes {transform.with_named_sequence} {",
            f"transform.named_sequence @__transform_main(%root: {HANDLE}) {{",
            "%main = " + match.format('attributes {sym_name = "main"}', "%root"),
            f"transform.sequence %main : {HANDLE} failures(suppress) {{",
            f"^bb0(%outer: {HANDLE}):",
            f"transform.sequence %outer : {HANDLE} failures(propagate) {{",
            f"^bb0(%function: {HANDLE}):",
            *matches,
            *self._steps,
            "}\n}\ntransform.yield\n}\n}",
        ]
        return "\n".join(lines)
