"""The interpreter of schedules: runs transform ops one by one, and keeps what their handles stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, cast

from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import Trait
from pyopt.rewrite.observers import listening, rewritten
from pyopt.rewrite.rewriter import Rewriter
from pyopt.schedules.bindings import Bindings
from pyopt.schedules.failures import Silenceable, joined
from pyopt.schedules.invalidation import Invalidations
from pyopt.schedules.tracking import Step, Tracker
from pyopt.schedules.types import Entity
from pyopt.schedules.types import Results as Results
from pyopt.support.diagnostics import Error, InternalError, emit

if TYPE_CHECKING:
    from pyopt.schedules.base import TransformOp

SILENCE_TRACKING = "transform.silence_tracking_failures"


class State:
    """What a transform op may ask while it runs."""

    def __init__(self, root: Op, extra_arguments: Results = (), *, checks_handles: bool = True) -> None:
        self.root = root
        self.extra_arguments = extra_arguments
        """What the entry point's arguments after the first stand for."""
        self.checks_handles = checks_handles
        self.symbols = SymbolTables()
        self._bindings = Bindings()
        self._invalidations = Invalidations(self._bindings, self._is_in_scope)
        self._steps: list[Step] = []
        self._blocks: list[Block] = []
        """The blocks of the schedule that are running, outermost first."""
        self._tracker = Tracker(self._bindings, self._steps, self._is_needed)

    def payload(self, handle: Value) -> list[Any]:
        """What a handle of any type stands for."""
        return self._bindings.payload(handle)

    def ops(self, handle: Value) -> list[Op]:
        return self.payload(handle)

    def values(self, handle: Value) -> list[Value]:
        return self.payload(handle)

    def params(self, handle: Value) -> list[Attribute]:
        return self.payload(handle)

    def integers(self, handle: Value) -> list[int]:
        """The numbers in a parameter. Anything else there is a silenceable failure."""
        attributes = self.params(handle)
        for attribute in attributes:
            if not isinstance(attribute, IntegerAttr):
                message = f"expected the parameter to be associated with an integer attribute, got {attribute}"
                raise Silenceable(message, self._steps[-1].op.place())
        return [attribute.value for attribute in cast("list[IntegerAttr]", attributes)]

    def is_erased(self, entity: Entity) -> bool:
        """For a list of payload that was read before other ops ran. Handles themselves never hold what is erased."""
        return (entity.producer if isinstance(entity, Value) else entity) in self._tracker.erased_ops

    def replace_op(self, old: Op, new: Op | None) -> None:
        """Make the handles to `old` point to `new`, where the rewriter could not tell that it is the successor."""
        self._bindings.replace(old, new)

    def run_schedule(self, entry: TransformOp) -> None:
        """Run the outermost op. A failure that nothing has silenced is now an error."""
        try:
            with listening(self._tracker):
                self.run(entry)
        except Silenceable as failure:
            for earlier in failure.earlier:
                emit("error", earlier)
            error = Error(failure.message, failure.place)
            error.notes = failure.notes
            raise error from None

    def run_block(
        self, block: Block, arguments: Results, on_failure: Callable[[Silenceable], object] | None = None
    ) -> Results:
        """Run a block's ops, and give what it yields. With `on_failure`, it carries on past silenceable failures."""
        with self.entering(block, arguments):
            for op in block.ops[:-1]:
                try:
                    self.run(cast("TransformOp", op))
                except Silenceable as failure:
                    if on_failure is None:
                        failure.results = ()
                        raise
                    on_failure(failure)
            return [self.payload(handle) for handle in block.terminator.operands]

    @contextmanager
    def entering(self, block: Block, arguments: Results) -> Iterator[None]:
        """Bind a block's arguments. All the handles that it defines are forgotten afterwards."""
        if block in self._blocks:
            raise self._steps[-1].op.plain_error("recursion not allowed in named sequences")
        self._blocks.append(block)
        try:
            for argument, entities in zip(block.arguments, arguments, strict=True):
                self._bindings.bind(argument, entities)
            yield
        finally:
            self._blocks.pop()
            for handle in (*block.arguments, *[result for op in block.ops for result in op.results]):
                self._bindings.forget(handle)
                self._invalidations.notices.pop(handle, None)

    def run(self, op: TransformOp) -> None:
        """Apply one op and bind its results, which it has even after a silenceable failure."""
        if not hasattr(op, "apply"):
            raise op.error("cannot run in a schedule, since it is not a transform op")
        step = Step(op, op.consumed_operands())
        if self.checks_handles:
            self._invalidations.check_and_record(op, step.consumed, op.allows_repeated_handles)
        failure = None
        try:
            results = self._apply(op, step)
        except Silenceable as caught:
            failure, results = caught, caught.results
        if step.losses and op.reports_lost_handles and SILENCE_TRACKING not in op.attributes:
            if failure:
                failure.note(f"tracking listener also failed: {step.losses[0].message}", failure.place)
            failure = failure or joined(step.losses, results)
        for handle in step.consumed:
            self._bindings.forget(handle)
        for result, entities in zip_longest(op.results, results):
            self._bindings.bind(result, entities or ())
        if op.changes_payload and not op.runs_other_ops:
            rewritten(op.name, op)
        if failure:
            raise failure

    def _apply(self, op: TransformOp, step: Step) -> Results:
        self._steps.append(step)
        try:
            results = op.apply(Rewriter(), self) or ()
        except (Error, InternalError, MemoryError, BrokenPipeError):
            raise
        except Exception as fault:
            raise InternalError("the schedule", op.name, op.place()) from fault
        finally:
            self._steps.pop()
        if len(results) != len(op.results):
            raise op.error(f"has {len(op.results)} results, but gave {len(results)} lists for them")
        return results

    def _is_in_scope(self, handle: Value) -> bool:
        """Whether the running op could name the handle: it does not belong to a caller."""
        for block in reversed(self._blocks):
            if block is handle.block:
                return True
            if block.parent and block.parent.traits & Trait.ISOLATED:
                break
        return False

    def _is_needed(self, handle: Value) -> bool:
        """Whether an op that has yet to run uses the handle."""
        running = next((step.op for step in reversed(self._steps) if step.op.block is handle.block), None)
        return running is None or not all(user is running or _comes_before(user, running) for user in handle.users)


def _comes_before(user: Op, running: Op) -> bool:
    return any(op.block is running.block and op.is_before(running) for op in (user, *user.ancestors()))
