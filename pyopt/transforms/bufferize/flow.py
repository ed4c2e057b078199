"""How tensors flow through a program: what reads and writes them, and where their elements come from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pyopt.ir.core import Op, Region, Use, Value
from pyopt.ir.dialect import load
from pyopt.ir.interned import Memo
from pyopt.ir.symbols import SymbolTables
from pyopt.transforms.bufferize.buffer_types import is_tensor, owner_of, tensor_positions
from pyopt.transforms.bufferize.interface import Alias, Bufferizable, has_tensors, may_repeat, rule_class
from pyopt.transforms.bufferize.options import Options
from pyopt.transforms.bufferize.rules import RULES


class Summary(NamedTuple):
    """What a function does with its arguments, by position."""

    read: set[int]
    written: set[int]
    aliased_results: dict[int, list[int]]
    returned_argument: dict[int, int]
    """For each result that is always an argument's buffer, that argument."""
    shared_results: list[list[int]]
    """Groups of results that may be one buffer."""
    read_only_results: set[int]
    """Those that may be a constant of the function."""


class Flow:
    """Asks the ops' rules, and assumes the worst of an op with none. Without an analysis, every write needs a copy."""

    is_analyzed = False

    def __init__(self, options: Options) -> None:
        self.options = options
        self.symbols = SymbolTables()
        self.summaries: dict[Op, Summary] = {}
        self._classes: dict[type[Op], type[Bufferizable[Op]] | None] = {}
        self._rules = Memo(self._new_rule)
        self._is_read = Memo(self._find_read)
        self._defines = Memo(self._ask_defines)
        self._definitions: dict[Value, list[Value]] = {}

    def _class_of(self, op: Op) -> type[Bufferizable[Op]] | None:
        if type(op) not in self._classes:
            load(RULES.get(op.dialect))
            self._classes[type(op)] = rule_class(op)
        return self._classes[type(op)]

    def is_allowed(self, op: Op) -> bool:
        """Whether the options ask for this op to be bufferized."""
        options, kind = self.options, self._class_of(op)
        if kind and kind.is_boundary and not options.bufferize_function_boundaries:
            return False
        return not options.dialect_filter or op.dialect in options.dialect_filter

    def _new_rule(self, op: Op) -> Bufferizable[Op] | None:
        kind = self._class_of(op)
        return kind(op, self) if kind and self.is_allowed(op) else None

    def rule(self, op: Op) -> Bufferizable[Op] | None:
        return self._rules[op]

    def has_tensors(self, op: Op) -> bool:
        rule = self._rules[op] if op.regions or not (op.operands or op.results) else None
        return rule.has_tensors() if rule else has_tensors(op)

    def reads(self, use: Use) -> bool:
        rule = self._rules[use[0]]
        return rule is None or rule.reads(use[1])

    def writes(self, use: Use) -> bool:
        rule = self._rules[use[0]]
        return rule is None or rule.writes(use[1])

    def aliases(self, use: Use) -> Sequence[Alias]:
        op, index = use
        if rule := self._rules[op]:
            return rule.aliases(index)
        arguments = [value for region in op.regions for block in region.blocks[:1] for value in block.arguments]
        return [Alias(use, value, False, False) for value in (*op.results, *arguments) if is_tensor(value)]

    def sources(self, value: Value) -> Sequence[Alias]:
        op = owner_of(value)
        if rule := self._rules[op]:
            return rule.sources(value)
        return [Alias((op, index), value, False, False) for index in tensor_positions(op)]

    def is_writable(self, value: Value) -> bool:
        rule = self._rules[owner_of(value)]
        return rule is not None and rule.is_writable(value)

    def is_constant(self, value: Value) -> bool:
        """Whether an op is known to give the value in a buffer that must not be written."""
        return bool(value.producer and self._rules[value.producer]) and not self.is_writable(value)

    def repeats(self, region: Region) -> bool:
        assert region.parent is not None
        rule = self._rules[region.parent]
        return rule.repeats(region) if rule else may_repeat(region.parent)

    def is_read(self, value: Value) -> bool:
        """Whether anything reads the value, be it through views."""
        return self._is_read[value]

    def _find_read(self, value: Value) -> bool:
        pending, seen = [value], {value}
        while pending:
            for use in pending.pop().uses:
                if self.reads(use):
                    return True
                for alias in () if self.writes(use) else self.aliases(use):
                    if alias.value not in seen:
                        seen.add(alias.value)
                        pending.append(alias.value)
        return False

    def leads_to_read(self, use: Use) -> bool:
        return self.reads(use) or (not self.writes(use) and any(self.is_read(a.value) for a in self.aliases(use)))

    def defines(self, value: Value) -> bool:
        """Whether the value gets its elements where it is defined."""
        return self._defines[value]

    def _ask_defines(self, value: Value) -> bool:
        rule = self._rules[value.producer] if value.producer else None
        return rule is None or rule.defines(value)

    def trace(
        self, starts: Iterable[Value], stop: Callable[[Value], bool], follow: Callable[[Alias], bool] | None = None
    ) -> Iterator[Value]:
        """Go back through aliases, and give the values at which that ends: where told to, or for lack of a way on."""
        pending, seen = list(starts), set()
        while pending:
            value = pending.pop()
            if value in seen:
                continue
            seen.add(value)
            sources = () if stop(value) or not self._rules[owner_of(value)] else self.sources(value)
            followed = [alias.source for alias in sources if follow is None or follow(alias)]
            if not sources or len(followed) < len(sources):
                yield value
            pending += followed

    def definitions(self, value: Value) -> list[Value]:
        """The values that may have given this one its elements. With none, its elements are undefined."""
        known = self._definitions
        if value not in known:
            found: dict[Value, None] = {}
            for end in self.trace([value], lambda value: value in known or self.defines(value)):
                found.update(dict.fromkeys(known.get(end, [end] if self.defines(end) else [])))
            known[value] = list(found)
        return known[value]

    def needs_contents(self, use: Use) -> bool:
        """Whether a new buffer for this operand must start as a copy."""
        return self.leads_to_read(use)

    # What an analysis knows better.

    def is_in_place(self, use: Use) -> bool:
        return not self.writes(use)

    def are_equivalent(self, first: Value, second: Value) -> bool:
        """Whether the two surely have the same buffer."""
        return False

    def sharing(self, value: Value) -> Iterable[Value]:
        """The values that are known to share a buffer with this one, perhaps."""
        return ()

    def is_written(self, value: Value) -> bool:
        """Whether some op is known to write in place to a buffer that the value may have."""
        return False

    def why_not_in_place(self, use: Use) -> str:
        return "no analysis was run, so every write gets a buffer of its own"
