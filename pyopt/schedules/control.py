"""Control flow in a schedule: `sequence`, `foreach` and `alternatives`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from pyopt.ir import field
from pyopt.ir.attributes import Attributes
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, TransformOp
from pyopt.schedules.blocks import BlockOp, Yield, consumers, failure_mode, on_failure, top_level_arguments
from pyopt.schedules.failures import Silenceable, spell
from pyopt.schedules.state import State
from pyopt.schedules.types import AN_OP_HANDLE, ANY_HANDLE, Entity, HandleType, OpHandleType, Results
from pyopt.support.diagnostics import Error
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class PossiblyTopLevel(BlockOp):
    """Without operands, its block works on the root of the payload."""

    implied_terminator = Yield

    def verify_entry(self) -> None:
        if not self.body.arguments:
            raise self.error("expects the entry block to have at least one argument")
        first, *trailing = self.body.arguments
        if not isinstance(first.type, OpHandleType):
            raise self.error(
                "expects the first entry block argument to be of type implementing TransformHandleTypeInterface"
            )
        if self.operands and first.type is not self.operands[0].type:
            raise self.error("expects the type of the block argument to match the type of the operand")
        for argument in trailing:
            if not isinstance(argument.type, HandleType):
                raise self.error(
                    "expects trailing entry block arguments to be of type implementing TransformHandleTypeInterface, "
                    "TransformValueHandleTypeInterface or TransformParamTypeInterface"
                ).note(f"argument #{argument.index} does not")
        outer = next((op for op in self.ancestors() if isinstance(op, PossiblyTopLevel)), None)
        if (outer or self.operands) and len(self.operands) != len(self.body.arguments):
            error = self.error("expects operands to be provided for a nested op")
            raise error.note("nested in another possible top-level op", outer.place()) if outer else error


class SequenceOp(PossiblyTopLevel, name="transform.sequence"):
    default_dialect = "transform"
    syntax = GRAMMAR.rule("sequence_op")
    format = (
        "$bindings(root, extra_bindings){ -> $type(outcomes)} failures($failure_propagation_mode) "
        "$keyword_attributes $region"
    )
    is_matcher = True
    root, extra_bindings = field.optional_operand(AN_OP_HANDLE), field.operands(ANY_HANDLE)
    outcomes = field.results(AN_OP_HANDLE)
    failure_propagation_mode = failure_mode()

    @classmethod
    def read_bindings(cls, p: Parser, values: list[Value] | None) -> tuple[list[Value], list[Value]] | None:
        return (values[:1], values[1:]) if values else None

    def write_bindings(self, p: Printer) -> str:
        if self.extra_bindings:
            return f"{p.values(self.operands)} : ({p.types_of(self.operands)})"
        return p.typed_values(self.operands) if self.operands else ""

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        arguments = [state.payload(handle) for handle in self.operands] or top_level_arguments(self, state)
        return state.run_block(self.body, arguments, on_failure(self.failure_propagation_mode))

    def verify(self) -> None:
        self.verify_blocks("body")
        self.verify_entry()
        if self.extra_bindings and not self.root:
            raise self.error("does not expect extra operands when used as top-level")

    def verify_regions(self) -> None:
        for argument in self.body.arguments:
            _verify_one_consumer(argument, self, f"'{self.name}' op block argument")
        for op in self.body.ops[:-1]:
            if not isinstance(op, TransformOp):
                error = self.error("expected children ops to implement TransformOpInterface")
                raise error.note("op without interface", op.place())
            for result in op.results:
                _verify_one_consumer(result, op, "result")
        if self.body.terminator.operand_types != self.result_types:
            error = self.error("expects the types of the terminator operands to match the types of the result")
            raise error.note("terminator", self.body.terminator.place())


def _verify_one_consumer(handle: Value, owner: Op, noun: str) -> None:
    if len(uses := consumers(handle)) > 1:
        error = Error(f"{noun} #{handle.index} has more than one potential consumer", owner.place())
        for user, number in uses[:2]:
            error.note(f"used here as operand #{number}", user.place())
        raise error


class Foreach(BlockOp, name="transform.foreach"):
    syntax = GRAMMAR.rule("foreach_op")
    format = "$targets{ $with_zip_shortest} : $type(targets){ -> $type(outcomes)} $region $attributes"
    implied_terminator = Yield
    targets, outcomes = field.operands(ANY_HANDLE), field.results(ANY_HANDLE)
    with_zip_shortest = field.flag()

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        payloads = [state.payload(handle) for handle in self.targets]
        for handle, payload in zip(self.targets, payloads, strict=True):
            if len(payload) != len(payloads[0]) and not self.with_zip_shortest:
                raise self.silenceable(
                    f"prior targets' payload size ({len(payloads[0])}) differs from payload size ({len(payload)}) "
                    f"of target {spell(handle)}"
                )
        results: list[list[Entity]] = [[] for _ in self.results]
        for entities in zip(*payloads, strict=False):
            arguments = [[] if state.is_erased(entity) else [entity] for entity in entities]
            for result, yielded in zip(results, state.run_block(self.body, arguments), strict=True):
                result += yielded
        return results

    def verify(self) -> None:
        self.verify_blocks("body")
        if len(self.targets) != len(self.body.arguments):
            raise self.error("expects the same number of targets as the body has block arguments")
        if self.operand_types != self.body.argument_types:
            raise self.error(
                "expects co-indexed targets and the body's block arguments to have the same op/value/param type"
            )
        yielded = self.body.terminator.operand_types
        if len(yielded) != len(self.results):
            raise self.error("expects the same number of results as the yield terminator has operands")
        if yielded != self.result_types:
            raise self.error("expects co-indexed results and yield operands to have the same op/value/param type")


def _draft_beside(original: Op, copy: Op) -> Block:
    """A block for the copy that is no part of the payload, but from which the same symbols are found."""
    block = Block((), [copy])
    Region(block).parent = original.parent
    return block


class Alternatives(PossiblyTopLevel, name="transform.alternatives"):
    """Tries each region on a copy of the scope, and keeps the first copy on which none of its ops fails."""

    traits = Trait.SINGLE_BLOCK | Trait.ISOLATED
    region_count = None
    syntax = GRAMMAR.rule("alternatives_op")
    changes_payload, runs_other_ops = True, False
    scope, outcomes = field.optional_operand(AN_OP_HANDLE), field.results(AN_OP_HANDLE)

    @classmethod
    def read(
        cls,
        p: Parser,
        scope: list[Value] | None,
        types: list[Type] | None,
        attributes: Attributes | None,
        regions: list[Region],
    ) -> Op:
        return p.create(cls, scope or (), types or (), attributes, [p.terminated(region, Yield) for region in regions])

    def write(self, p: Printer) -> str:
        scope = f" {p.typed_values(self.operands)}" if self.operands else ""
        types = f" -> {p.types_of(self.results)}" if self.results else ""
        attributes = p.attributes(self, keyword=True)
        regions = [p.region(region, terminator=bool(self.results)) for region in self.regions]
        return f"{scope}{types}{attributes} {', '.join(regions)}"

    def consumed_operands(self) -> Sequence[Value]:
        return self.operands

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        originals = state.ops(self.scope) if self.scope else [state.root]
        for original in originals:
            if original.contains(self):
                error = self.plain_error("scope must not contain the transforms being applied")
                raise error.note("scope", original.place())
            if not original.traits & Trait.ISOLATED or original.block is None:
                error = self.plain_error("only isolated-from-above ops can be alternative scopes")
                raise error.note("scope", original.place())
        for region in self.regions:
            copies = [original.clone() for original in originals]
            drafts = list(map(_draft_beside, originals, copies))
            with suppress(Silenceable):
                results = state.run_block(region.blocks[0], [copies])
                for original, copy, draft in zip(originals, copies, drafts, strict=True):
                    rewriter.inline_before(draft, original)
                    rewriter.replace(original, copy.results)
                return results
        raise self.silenceable("all alternatives failed")

    def verify(self) -> None:
        if not self.regions:
            raise self.error("expects at least one region")
        self.verify_blocks("alternatives")
        self.verify_entry()
        for block in [region.blocks[0] for region in self.regions]:
            if block.argument_types != self.body.argument_types[:1]:
                raise self.error("expects each region to have one argument, of the type of the scope")
            if block.terminator.operand_types != self.result_types:
                error = self.error("expects terminator operands to have the same type as results of the operation")
                raise error.note("terminator", block.terminator.place())
