"""The base classes of transform ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import filterfalse
from types import new_class
from typing import Any, ClassVar

from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.core import Effects, Op, Value
from pyopt.ir.dialect import load
from pyopt.ir.traits import Effect
from pyopt.rewrite.pattern import Pattern, PatternSet
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.failures import Silenceable, joined
from pyopt.schedules.state import State
from pyopt.schedules.types import Entity, Results
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("transform.lark")


class TransformOp(CustomOp):
    """An op of a schedule. Unless it says otherwise, it is written `%target {attributes} : (types) -> types`."""

    syntax = GRAMMAR.rule("target_op")
    format = "$target $attributes : $signature"

    consumes: ClassVar[tuple[str, ...]] = ()
    """The operand fields whose payload it may erase. No handle to that payload may be used afterwards."""
    changes_payload: bool = True
    allows_repeated_handles: ClassVar[bool] = False
    """Whether a handle that it consumes may hold an op twice, or overlap with another operand."""
    reports_lost_handles: ClassVar[bool] = True
    """Whether it fails when it replaces an op that a later step needs, and no successor can be found."""
    is_matcher: ClassVar[bool] = False
    """Whether it may stand in a sequence that is used for matching."""
    runs_other_ops: ClassVar[bool] = False

    def apply(self, rewriter: Rewriter, state: State) -> Results | None:
        """Transform the payload, and give one list of ops, values or attributes for each result."""
        raise NotImplementedError

    def consumed_operands(self) -> Sequence[Value]:
        return [
            value for group in self.operand_groups if group.field_name in self.consumes for value in group.values(self)
        ]

    def result_names(self) -> Sequence[str | None]:
        """Where there are several fields of results, each is printed under its name."""
        groups = self.result_groups if len(self.result_groups) > 1 else ()
        return [None if at else group.field_name for group in groups for at in range(len(group.values(self)))]

    def effects(self) -> Effects:
        effects: list[tuple[str, Value | None]] = [(Effect.WRITE if self.changes_payload else Effect.READ, None)]
        effects += [(Effect.FREE, handle) for handle in self.consumed_operands()]
        return effects + [(Effect.ALLOCATE, handle) for handle in self.results]

    def silenceable(self, message: str) -> Silenceable:
        """A failure at this op, which an enclosing op may recover from."""
        return Silenceable(message, self.place())

    def failed_on(self, target: Op) -> Silenceable:
        return self.silenceable(f"{self.name} failed to apply").note("when applied to this op", target.place())


class QueryOp(TransformOp):
    """One that only looks at the payload."""

    changes_payload = False
    is_matcher = True


class EachOp(TransformOp):
    """One that is applied to each op of its first operand in turn. A failure on one does not stop the rest."""

    consumes: ClassVar[tuple[str, ...]] = ("target",)
    applies_to: ClassVar[type[Op] | tuple[type[Op], ...]] = Op

    def apply_to(self, op: Any, rewriter: Rewriter, state: State) -> Sequence[Entity | None] | None:
        """Transform one op, and give one entity or None for each result. The rewriter stands before the op."""
        raise NotImplementedError

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        targets = state.ops(self.operands[0])
        if state.checks_handles and self.operands[0] in self.consumed_operands():
            self._refuse_nested(targets)
        results: list[list[Entity]] = [[] for _ in self.results]
        failures = []
        for target in filterfalse(state.is_erased, targets):
            try:
                for result, entity in zip(results, self._apply_checked(target, rewriter, state), strict=True):
                    result += [] if entity is None else [entity]
            except Silenceable as failure:
                failures.append(failure)
        if failures:
            raise joined(failures, results)
        return results

    def wrong_kind(self, target: Op) -> Silenceable:
        return self.silenceable("transform applied to the wrong op kind").note(
            "when applied to this op", target.place()
        )

    def _apply_checked(self, target: Op, rewriter: Rewriter, state: State) -> Sequence[Entity | None]:
        if not isinstance(target, self.applies_to):
            raise self.wrong_kind(target)
        rewriter.block, rewriter.anchor, rewriter.location = target.block, target, target.location
        place = target.place()
        entities = self.apply_to(target, rewriter, state) or ()
        if len(entities) != len(self.results):
            raise self.plain_error(
                f"application of {self.name} expected to produce {len(self.results)} results "
                f"(actually produced {len(entities)})."
            ).note("when applied to this op", place)
        return entities

    def _refuse_nested(self, targets: Sequence[Op]) -> None:
        earlier: set[Op] = set()
        for target in targets:
            for ancestor in filter(earlier.__contains__, target.ancestors()):
                error = self.plain_error(
                    "transform operation consumes a handle pointing to an ancestor payload operation before its "
                    "descendant"
                )
                error.note(
                    "the ancestor is likely erased or rewritten before the descendant is accessed, leading to "
                    "undefined behavior",
                    self.place(),
                )
                raise error.note("ancestor payload op", ancestor.place()).note("descendant payload op", target.place())
            earlier.add(target)


class PatternsOp(CustomOp):
    """Names a set of patterns, inside `transform.apply_patterns`."""

    syntax = GRAMMAR.rule("patterns_op")
    format = "$attributes"

    def patterns(self) -> Iterable[Pattern]:
        raise NotImplementedError

    def patterns_for(self, target: Op) -> PatternSet:
        return PatternSet(self.patterns())


def pattern_set(name: str, *sources: str | Pattern | Sequence[Pattern]) -> None:
    """Define `transform.apply_patterns.<name>`. A source may be the text "module:attribute", which loads on use."""

    def patterns(self: PatternsOp) -> list[Pattern]:
        groups = [[found] if isinstance(found, Pattern) else found for found in map(load, sources)]
        return [pattern for group in groups for pattern in group]

    keywords = {"name": f"transform.apply_patterns.{name}"}
    new_class("Patterns", (PatternsOp,), keywords, lambda namespace: namespace.update(patterns=patterns))


def array_of(kind: type[Attribute], description: str) -> ArrayAttr:
    """Declare an attribute that is an array of one kind of attribute."""
    return field.attribute(
        ArrayAttr, where=lambda array: all(isinstance(item, kind) for item in array.items), description=description
    )
