"""Ops that walk the payload and try a named sequence on each op, and the simplest tests that such a sequence makes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import Any

from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr, SymbolRef
from pyopt.ir.core import Op
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, QueryOp, TransformOp, array_of
from pyopt.schedules.failures import Silenceable
from pyopt.schedules.named import CONSUMED, READONLY, NamedSequence, defined_sequence
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, ANY_HANDLE, Entity, OpHandleType, Results, are_alike
from pyopt.support.diagnostics import emit
from pyopt.syntax.grammar import word
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer


class SingleMatcher(QueryOp):
    """Tests the one op that its operand holds."""

    format = "$target $attributes : $type(target)"
    target = field.operand(AN_OP_HANDLE)

    def match(self, op: Any, state: State) -> Results | None:
        """Give a list for each result, or raise a silenceable failure."""
        raise NotImplementedError

    def apply(self, rewriter: Rewriter, state: State) -> Results | None:
        ops = state.ops(self.operands[0])
        if len(ops) != 1:
            raise self.plain_error("SingleOpMatchOpTrait requires the operand handle to point to a single payload op")
        return self.match(ops[0], state)


class OperationName(SingleMatcher, name="transform.match.operation_name"):
    syntax = GRAMMAR.rule("operation_name_op")
    format = "$target $op_names $attributes : $type(target)"
    op_names = array_of(StringAttr, "string array attribute")

    def match(self, op: Op, state: State) -> None:
        if op.name not in self.op_names.value:
            raise self.silenceable("wrong operation name")


class OperationEmpty(SingleMatcher, name="transform.match.operation_empty"):
    def apply(self, rewriter: Rewriter, state: State) -> None:
        ops = state.ops(self.target)
        if len(ops) > 1:
            raise self.plain_error(
                "AtMostOneOpMatcherOpTrait requires the operand handle to point to at most one payload op"
            )
        if ops:
            raise self.silenceable("operation is not empty")


def _try_matcher(matcher: NamedSequence, arguments: Results, state: State) -> Results | None:
    """What the matcher yields, or None if it does not match."""
    with state.entering(matcher.body, arguments):
        for op in matcher.body.ops[:-1]:
            if not isinstance(op, TransformOp) or not op.is_matcher:
                raise op.plain_error("expected operations in the match part to implement MatchOpInterface")
            try:
                state.run(op)
            except Silenceable:
                return None
        return [state.payload(handle) for handle in matcher.body.terminator.operands]


def _resolved(user: Op, name: Attribute, state: State) -> NamedSequence:
    return defined_sequence(user, name, state, f"unresolved external symbol {name}")


def _unlike(first: Sequence[Type], second: Sequence[Type]) -> Iterator[int]:
    return (number for number, pair in enumerate(zip(first, second, strict=True)) if not are_alike(*pair))


class CollectMatching(QueryOp, name="transform.collect_matching"):
    syntax = GRAMMAR.rule("collect_matching_op")
    format = "$matcher in $root $attributes : $signature"
    is_matcher = False
    root, collected = field.operand(AN_OP_HANDLE), field.results(ANY_HANDLE)
    matcher = field.attribute(SymbolRef, description="symbol reference attribute")

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        matcher = _resolved(self, self.matcher, state)
        results: list[list[Entity]] = [[] for _ in self.results]
        for op in [op for root in state.ops(self.root) for op in root.walk_post_order()]:
            for number, entities in enumerate(_try_matcher(matcher, [[op]], state) or ()):
                if len(entities) != 1:
                    raise self.silenceable(
                        f"result #{number}, associated with {len(entities)} payload objects, expected 1"
                    )
                results[number] += entities
        return results

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        matcher = lookup(self.matcher)
        if not isinstance(matcher, NamedSequence):
            raise self.plain_error(f"unresolved matcher symbol {self.matcher}")
        inputs, results = matcher.signature.inputs, matcher.signature.results
        if len(inputs) != 1 or not isinstance(inputs[0], OpHandleType):
            raise self.plain_error("expected the matcher to take one operation handle argument")
        if not matcher.is_marked(0, READONLY):
            raise self.plain_error("expected the matcher argument to be marked readonly")
        if len(results) != len(self.results):
            raise self.plain_error(
                f"expected the matcher to yield as many values as op has results ({len(self.results)}), "
                f"got {len(results)}"
            )
        for number in _unlike(results, self.result_types):
            raise self.plain_error(f"mismatching type interfaces for matcher result and op result #{number}")


class ForeachMatch(TransformOp, name="transform.foreach_match"):
    """On each op inside the root, innermost first, runs the action of the first matcher that accepts it."""

    syntax = GRAMMAR.rule("foreach_match_op")
    format = "$options(restrict_root, flatten_results)in $operands $pairs(matchers, actions) $attributes : $signature"
    consumes = ("root",)
    allows_repeated_handles = runs_other_ops = True
    root, forwarded_inputs = field.operand(AN_OP_HANDLE), field.operands(ANY_HANDLE)
    updated, forwarded_outputs = field.result(AN_OP_HANDLE), field.results(ANY_HANDLE)
    restrict_root, flatten_results = field.flag(), field.flag()
    matchers = array_of(SymbolRef, "symbol ref array attribute")
    actions = array_of(SymbolRef, "symbol ref array attribute")

    @classmethod
    def read_options(cls, p: Parser, keywords: list[Token]) -> list[bool]:
        return [option in map(word, keywords) for option in ("restrict_root", "flatten_results")]

    def write_options(self, p: Printer) -> str:
        return "".join([f"{option} " for option in ("restrict_root", "flatten_results") if option in self.attributes])

    @classmethod
    def read_pairs(cls, p: Parser, pairs: list[list[SymbolRef]]) -> list[ArrayAttr]:
        return [ArrayAttr(symbols) for symbols in zip(*pairs, strict=True)]

    def write_pairs(self, p: Printer) -> str:
        return ", ".join([f"{p.newline}    {matcher} -> {action}" for matcher, action in self.pairs])

    @property
    def pairs(self) -> list[tuple[Attribute, Attribute]]:
        return list(zip(self.matchers.items, self.actions.items, strict=True))

    def result_names(self) -> Sequence[str | None]:
        return ["updated_root", *["yielded"] * len(self.forwarded_outputs)]

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        pairs = [(_resolved(self, matcher, state), _resolved(self, action, state)) for matcher, action in self.pairs]
        forwarded = [state.payload(handle) for handle in self.forwarded_inputs]
        outputs: list[list[Entity]] = [[] for _ in self.forwarded_outputs]
        failure = self.silenceable("actions failed")

        def record(action: Op, op: Op, cause: Silenceable) -> None:
            failure.note(f"failed action: {cause.message}", action.place())
            failure.note("when applied to this matching payload", op.place())

        for root in state.ops(self.root):
            for op in filterfalse(state.is_erased, root.walk_post_order()[: None if self.restrict_root else -1]):
                for matcher, action in pairs:
                    if (matched := _try_matcher(matcher, [[op], *forwarded], state)) is not None:
                        self._collect(
                            outputs, state.run_block(action.body, matched, partial(record, action, op)), action
                        )
                        break
        failure.results = [state.ops(self.root), *outputs]
        if failure.notes:
            raise failure
        return failure.results

    def _collect(self, outputs: list[list[Entity]], yielded: Results, action: NamedSequence) -> None:
        for output, entities in zip(outputs, yielded, strict=True):
            if len(entities) != 1 and not self.flatten_results:
                raise self.plain_error(
                    f"action @{action.sym_name.value} has results associated with multiple payload entities, "
                    "but flattening was not requested"
                )
            output += entities

    def verify(self) -> None:
        if len(self.matchers.items) != len(self.actions.items):
            raise self.error("expected the same number of matchers and actions")
        if not self.matchers.items:
            raise self.error("expected at least one match/action pair")
        for number, matcher in enumerate(self.matchers.items):
            if matcher in self.matchers.items[:number]:
                emit(
                    "warning",
                    self.plain_error(f"matcher {matcher} is used more than once, only the first match will apply"),
                )

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        for matcher_name, action_name in self.pairs:
            matcher, action = lookup(matcher_name), lookup(action_name)
            if not isinstance(matcher, NamedSequence):
                raise self.plain_error(f"unresolved matcher symbol {matcher_name}")
            if not isinstance(action, NamedSequence):
                raise self.plain_error(f"unresolved action symbol {action_name}")
            matcher.verify_marks()
            action.verify_marks()
            self._verify_matcher(matcher)
            self._verify_action(matcher, action)

    def _verify_matcher(self, matcher: NamedSequence) -> None:
        inputs, faults = matcher.signature.inputs, []
        if len(inputs) != len(self.operands):
            faults.append(
                f"the number of operands ({len(self.operands)}) doesn't match the number of matcher arguments "
                f"({len(inputs)}) for @{matcher.sym_name.value}"
            )
        for number, (operand, argument) in enumerate(zip(self.operand_types, inputs, strict=False)):
            if matcher.is_marked(number, CONSUMED):
                faults.append(f"'{self.name}' op does not expect matcher symbol to consume its operand #{number}")
            if not are_alike(operand, argument):
                faults.append(
                    f"mismatching type interfaces for operand and matcher argument #{number} of matcher "
                    f"@{matcher.sym_name.value}"
                )
        if faults:
            raise self.plain_error(faults[0]).note("symbol declaration", matcher.place())

    def _verify_action(self, matcher: NamedSequence, action: NamedSequence) -> None:
        matched, inputs, results = matcher.signature.results, action.signature.inputs, action.signature.results
        matcher_name, action_name = f"@{matcher.sym_name.value}", f"@{action.sym_name.value}"
        if len(matched) != len(inputs):
            raise self.plain_error(
                f"mismatching number of matcher results and action arguments between {matcher_name} ({len(matched)}) "
                f"and {action_name} ({len(inputs)})"
            )
        for number in _unlike(matched, inputs):
            raise self.plain_error(
                f"mismatching type interfaces for matcher result and action argument #{number}of matcher "
                f"{matcher_name} and action {action_name}"
            )
        if len(results) != len(self.forwarded_outputs):
            raise self.plain_error(
                f"the number of action results ({len(results)}) for {action_name} doesn't match the number of extra "
                f"op results ({len(self.forwarded_outputs)})"
            ).note("symbol declaration", action.place())
        for number in _unlike(results, self.result_types[1:]):
            raise self.plain_error(
                f"mismatching type interfaces for action result #{number} of action {action_name} and op result"
            ).note("symbol declaration", action.place())
