"""Named sequences, which are a schedule's functions, and `include`, which calls one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects.func import FunctionForm, HasArgumentAttributes, verify_passed_types
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, DictionaryAttr, SymbolRef
from pyopt.ir.core import Effects, Op, Value
from pyopt.ir.symbols import find_symbol
from pyopt.ir.traits import Trait
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.base import GRAMMAR, TransformOp
from pyopt.schedules.blocks import BlockOp, Yield, failure_mode, is_consumed, on_failure, top_level_arguments
from pyopt.schedules.state import State
from pyopt.schedules.types import ANY_HANDLE, Results, are_alike
from pyopt.support.diagnostics import Error, emit

WITH_NAMED_SEQUENCE = "transform.with_named_sequence"
CONSUMED, READONLY = "transform.consumed", "transform.readonly"


class NamedSequence(FunctionForm, BlockOp, name="transform.named_sequence"):
    traits = Trait.ISOLATED | Trait.SINGLE_BLOCK
    region_count = 1

    def is_marked(self, number: int, mark: str) -> bool:
        entry = self.arg_attrs.items[number] if self.arg_attrs else None
        return isinstance(entry, DictionaryAttr) and mark in entry.entries

    def effects(self) -> Effects:
        return ()

    def apply(self, rewriter: Rewriter, state: State) -> None:
        if self.is_declaration:
            raise self.plain_error("unresolved external named sequence")
        state.run_block(self.body, top_level_arguments(self, state))

    def verify(self) -> None:
        super().verify()
        table = next((op for op in self.ancestors() if op.traits & Trait.SYMBOL_TABLE), None)
        if table and WITH_NAMED_SEQUENCE not in table.attributes:
            error = self.plain_error(f"expects the parent symbol table to have the '{WITH_NAMED_SEQUENCE}' attribute")
            raise error.note("symbol table operation", table.place())
        if outer := next((op for op in self.ancestors() if isinstance(op, TransformOp)), None):
            error = self.plain_error("cannot be defined inside another transform op")
            raise error.note("ancestor transform op", outer.place())

    def verify_regions(self) -> None:
        if not self.is_declaration:
            self._verify_yield(self.body.terminator)
        self.verify_marks(is_called=self.is_declaration)
        for argument in () if self.is_declaration else self.body.arguments:
            if self.is_marked(argument.index, CONSUMED) and not is_consumed(argument):
                message = f"op argument #{argument.index} is not consumed in the body but is marked as consumed"
                emit("warning", self.plain_error(message))

    def _verify_yield(self, terminator: Op) -> None:
        if not isinstance(terminator, Yield):
            raise self.plain_error("expected 'transform.yield' as terminator").note("terminator", terminator.place())
        if len(terminator.operands) != len(self.signature.results):
            raise terminator.plain_error("expected terminator to have as many operands as the parent op has results")
        for number, (found, wanted) in enumerate(zip(terminator.operand_types, self.signature.results, strict=True)):
            if found is not wanted:
                raise terminator.plain_error(
                    f"the type of the terminator operand #{number} must match the type of the corresponding parent op "
                    f"result ('{found}' vs '{wanted}')"
                )

    def verify_marks(self, is_called: bool = True) -> None:
        """A caller must be told what happens to each argument, and what it is told must be true."""
        for number in range(len(self.signature.inputs)):
            consumed, readonly = self.is_marked(number, CONSUMED), self.is_marked(number, READONLY)
            if consumed and readonly:
                raise self.plain_error(f"argument #{number} cannot be both readonly and consumed")
            if is_called and not consumed and not readonly:
                raise self.plain_error("must provide consumed/readonly status for arguments of external or called ops")
            if readonly and not self.is_declaration and is_consumed(self.body.arguments[number]):
                raise self.plain_error(f"argument #{number} is consumed in the body but is not marked as such")

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        """No chain of includes leads back here."""
        paths: dict[Op, list[Op]] = {self: []}
        pending: list[Op] = [self]
        for caller in pending:
            for callee in [lookup(op.target) for op in caller.walk() if isinstance(op, Include)]:
                if callee is self:
                    error = self.plain_error("recursion not allowed in named sequences")
                    for member in paths[caller]:
                        error.note("operation on recursion stack", member.place())
                    raise error
                if callee is not None and callee not in paths:
                    paths[callee] = [*paths[caller], callee]
                    pending.append(callee)


def defined_sequence(user: Op, name: Attribute, state: State, fault: str) -> NamedSequence:
    """The sequence that a running op names, which must have a body by now."""
    found = state.symbols.lookup(user, name)
    if not isinstance(found, NamedSequence) or found.is_declaration:
        raise Error(fault, user.place())
    return found


class Include(HasArgumentAttributes, TransformOp, name="transform.include"):
    syntax = GRAMMAR.rule("include_op")
    format = "$target failures($failure_propagation_mode) ($arguments) $attributes : $signature"
    is_matcher = runs_other_ops = True
    arguments, outcomes = field.operands(ANY_HANDLE), field.results(ANY_HANDLE)
    target = field.attribute(SymbolRef, description="symbol reference attribute")
    failure_propagation_mode = failure_mode()

    def consumed_operands(self) -> Sequence[Value]:
        callee = find_symbol(self, self.target)
        if not isinstance(callee, NamedSequence) or len(callee.signature.inputs) != len(self.operands):
            return ()
        return [value for number, value in enumerate(self.operands) if callee.is_marked(number, CONSUMED)]

    def apply(self, rewriter: Rewriter, state: State) -> Results:
        callee = defined_sequence(self, self.target, state, "unresolved external named sequence")
        arguments = [state.payload(handle) for handle in self.operands]
        return state.run_block(callee.body, arguments, on_failure(self.failure_propagation_mode))

    def verify_symbol_uses(self, lookup: Callable[[Attribute], Op | None]) -> None:
        callee = lookup(self.target)
        if not isinstance(callee, NamedSequence):
            raise self.error("does not reference a named transform sequence")
        inputs, results = callee.signature.inputs, callee.signature.results
        if len(inputs) != len(self.operands):
            raise self.plain_error("incorrect number of operands for callee")
        verify_passed_types(self, inputs)
        if len(results) != len(self.results):
            raise self.plain_error("incorrect number of results for callee")
        for result, wanted in zip(self.results, results, strict=True):
            if not are_alike(result.type, wanted):
                raise self.error(
                    f"type of result #{result.index} must implement the same transform dialect interface as the "
                    "corresponding callee result"
                )
        callee.verify_marks()
