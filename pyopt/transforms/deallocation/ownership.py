"""Ends each block with a `bufferization.dealloc` of the buffers that it owns and that nothing later needs.

Beside each buffer goes an `i1` that says whether the block owns it. A function owns none of its arguments, and gives
its caller ownership of each result. A region never owns what it uses from outside.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from pyopt.analysis.buffer_origins import buffers_among
from pyopt.analysis.control_flow import region_edges
from pyopt.dialects import arith, cf, func, memref, scf
from pyopt.dialects.bufferization import Clone, Dealloc
from pyopt.ir.attributes import TRUE, ArrayAttr, DictionaryAttr, TypeAttr, bool_attr
from pyopt.ir.branching import Branching
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.mixed import same_mixed
from pyopt.ir.symbols import SymbolTables, visibility
from pyopt.ir.traits import Effect, Trait
from pyopt.ir.types import I1, BufferType, FunctionType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.deallocation.liveness import live_buffers
from pyopt.transforms.deallocation.preconditions import CALLS, MANUAL, require_acyclic, require_supported


class _Unknown(Enum):
    """The ownership of a buffer that may be any of several, which are owned under different conditions."""

    OWNERSHIP = auto()


Ownership = Value | _Unknown


def _combined(ownerships: Iterable[Ownership | None]) -> Ownership | None:
    known = [ownership for ownership in ownerships if ownership]
    if not known:
        return None
    first, *others = known
    agree = all(isinstance(first, Value) and isinstance(other, Value) and same_mixed(first, other) for other in others)
    return first if agree else _Unknown.OWNERSHIP


def _depth_first(region: Region) -> list[Block]:
    """Each block comes after those that dominate it. Unreachable ones come last."""
    order: dict[Block, None] = {}
    pending = region.blocks[::-1]
    while pending:
        block = pending.pop()
        if block not in order:
            order[block] = None
            pending += reversed(block.successors)
    return list(order)


def _blocks_inside(op: Op) -> Iterable[Block]:
    """A block comes after those nested in it. The body of an op such as a mask owns nothing, and takes no more ops."""
    for region in () if op.traits & Trait.QUALIFIES_BODY else op.regions:
        for block in _depth_first(region):
            for inner in block.ops:
                yield from _blocks_inside(inner)
            yield block


def _returns_ownership(function: Op | None, is_dynamic: bool) -> bool:
    if not is_dynamic or not isinstance(function, func.Function):
        return False
    return visibility(function) == "private" and not function.is_declaration


class _BlockOwner:
    """Follows ownership through one block."""

    def __init__(self, block: Block, function: _FunctionOwner) -> None:
        self.block, self.function = block, function
        self.rewriter = Rewriter()
        self.ownership: dict[Value, Ownership] = {}
        self.held: dict[Value, Value] = {}
        """The buffers that the block may have to free, each with the condition for that."""

    def boolean(self, value: bool) -> Value:
        return self.rewriter.constant(bool_attr(value))

    def boolean_at_start(self, value: bool) -> Value:
        with self.rewriter.excursion():
            self.rewriter.at_start(self.block)
            return self.boolean(value)

    def hold(self, buffer: Value, is_owned: Value) -> None:
        self.ownership[buffer] = self.held[buffer] = is_owned

    def run(self) -> None:
        block, ops = self.block, self.block.ops
        self.rewriter.location = block.parent.location if block.parent else self.rewriter.location
        self.rewriter.at_start(block)
        for buffer in self.function.live[block]:
            if buffer.block and buffer.block.region is block.region:
                is_owned = self.function.at_definition(buffer)
                self.hold(buffer, is_owned if isinstance(is_owned, Value) else self.boolean(False))
            else:
                self.ownership[buffer] = self.boolean(False)
        is_entry = isinstance(block.parent, func.Function) and block is block.parent.body
        for argument in buffers_among(block.arguments):
            self.hold(argument, self.boolean(False) if is_entry else block.add_argument(I1))
        for op in ops:
            self.rewriter.before(op)
            self.rewriter.location = op.location
            self.visit(op)

    def visit(self, op: Op) -> None:
        require_supported(op)
        if isinstance(op, cf.CondBranch):
            self.leave_conditionally(op)
        elif isinstance(op, Branching):
            if len(op.successors) > 1:
                raise op.plain_error("BranchOpInterface operations with multiple successors are not supported yet")
            (block, values), *_ = op.destinations
            owned = self.free(self.due(), buffers_among(values) + self.function.live[block])
            op.set_destination(0, block, values + owned[: len(buffers_among(values))])
        elif op.traits & Trait.TERMINATOR:
            self.leave_region(op)
        elif isinstance(op, CALLS):
            self.receive_from_call(op)
        elif op.regions and region_edges(op) is not None:
            self.enter_regions(op)
        else:
            self.apply_effects(op)
        for result in buffers_among(op.results):
            if result not in self.ownership:  # It may be a view of any operand.
                inherited = _combined(map(self.function.at_definition, buffers_among(op.operands)))
                self.ownership[result] = inherited or self.boolean(False)

    def apply_effects(self, op: Op) -> None:
        effects = op.effects() or ()
        for buffer in buffers_among(op.operands):
            if (Effect.FREE, buffer) in effects and isinstance(owned := self.ownership.get(buffer), Value):
                is_foreign = self.rewriter.add(arith.XOrI.build(owned, self.boolean(True)))
                self.rewriter.insert(cf.Assert.build(is_foreign, "expected that the block does not have ownership"))
        for buffer in buffers_among(op.results):
            if (Effect.ALLOCATE, buffer) not in effects:
                continue
            if op.traits & Trait.ALLOCATES_ON_STACK or MANUAL in op.attributes:
                self.ownership[buffer] = self.boolean_at_start(False)
            else:
                self.hold(buffer, self.boolean_at_start(True))

    def receive_with_ownership(self, op: Op) -> None:
        """Give the op one more result for each buffer that it gives."""
        for buffer in buffers_among(op.results):
            op.results.append(Value(I1, op, len(op.results)))
            self.hold(buffer, op.results[-1])
        self.rewriter.modified(op)

    def receive_from_call(self, op: Op) -> None:
        callee = self.function.symbols.lookup(op, op.callee) if isinstance(op, func.DirectCall) else None
        if _returns_ownership(callee, self.function.is_dynamic):
            self.receive_with_ownership(op)
            _pad_result_attributes(op, len(op.results))
            return
        owned = self.boolean(True)
        for buffer in buffers_among(op.results):
            self.hold(buffer, owned)

    def enter_regions(self, op: Op) -> None:
        """The regions do not take over the buffers that they start with."""
        passed = next((edge.passed for edge in region_edges(op) or () if edge.source is op), [])
        added = [self.boolean_at_start(False)] * len(buffers_among(passed))
        segments = (*op.segments[:-1], op.segments[-1] + len(added)) if op.segments else ()
        op.set_operands([*op.operands, *added], segments)
        self.receive_with_ownership(op)

    def with_known_ownership(self, buffer: Value) -> tuple[Value, Value]:
        """The buffer and its ownership; or, if no one value tells that, a copy that is surely owned."""
        select = buffer.producer
        if isinstance(select, arith.Select) and buffer.block is self.block:
            if_true, if_false = map(self.ownership.get, select.operands[1:])
            if isinstance(if_true, Value) and isinstance(if_false, Value):
                return buffer, self.rewriter.add(arith.Select.build(select.operands[0], if_true, if_false))
        if isinstance(ownership := self.ownership[buffer], Value):
            return buffer, ownership
        copy, owned = self.rewriter.add(Clone([buffer], [buffer.type])), self.boolean(True)
        self.hold(copy, owned)
        return copy, owned

    def surely_owned(self, buffer: Value) -> Value:
        """The buffer where the block owns it, and otherwise a copy."""
        buffer, is_owned = self.with_known_ownership(buffer)
        if is_owned.constant is TRUE:
            return buffer
        clone = Clone([buffer], [buffer.type], location=self.rewriter.location)
        kept, copied = Block(ops=[scf.Yield([buffer])]), Block(ops=[clone, scf.Yield(clone.results)])
        owned = self.rewriter.add(scf.If.build([buffer.type], is_owned, Region(kept), Region(copied)))
        self.hold(owned, self.boolean(True))
        return owned

    def due(self) -> list[tuple[Value, Value]]:
        """The allocation of each held buffer, and the condition for freeing it."""
        pairs = []
        for buffer, is_owned in self.held.items():
            if not buffer.type.has_rank:
                buffer = self.rewriter.add(memref.ReinterpretCast.build(buffer, [0], [], []))
            pairs.append((self.rewriter.add(memref.ExtractStridedMetadata.build(buffer)), is_owned))
        return pairs

    def free(self, due: Sequence[tuple[Value, Value]], retained: Sequence[Value]) -> list[Value]:
        """Insert the `dealloc`, and give the ownership of each retained buffer after it."""
        groups = [[buffer for buffer, _ in due], [condition for _, condition in due], retained]
        owned = self.rewriter.insert(Dealloc.from_groups(groups, [I1] * len(retained))).results
        self.ownership.update(zip(retained, owned, strict=True))
        return owned

    def leave_region(self, op: Op) -> None:
        parent = op.parent
        is_strict = isinstance(parent, func.Function) and not _returns_ownership(parent, self.function.is_dynamic)
        if is_strict:
            for position, value in enumerate(op.operands):
                if buffers_among([value]):
                    op.set_operand(position, self.surely_owned(value))
        due, retained = self.due(), buffers_among(op.operands)
        if due or retained:
            owned = self.free(due, retained)
            if not is_strict:
                self.rewriter.set_operands(op, [*op.operands, *owned])

    def leave_conditionally(self, op: cf.CondBranch) -> None:
        """Each side has a `dealloc` of its own, which does nothing if the other side is taken."""
        rewriter, due, condition = self.rewriter, self.due(), op.operands[0]
        sides = []
        for side, (block, values) in enumerate(op.destinations):
            guarded = []
            for buffer, is_owned in due:
                is_taken = rewriter.add(arith.XOrI.build(self.boolean(True), condition)) if side else condition
                guarded.append((buffer, rewriter.add(arith.AndI.build(is_owned, is_taken))))
            retained = buffers_among(values) + self.function.live[block]
            sides.append(dict(zip(retained, self.free(guarded, retained), strict=True)))
            op.set_destination(side, block, values + [sides[side][value] for value in buffers_among(values)])
        for buffer, otherwise in sides[1].items():
            if buffer in sides[0]:
                self.ownership[buffer] = rewriter.add(arith.Select.build(condition, sides[0][buffer], otherwise))


class _FunctionOwner:
    def __init__(self, function: func.Function, is_dynamic: bool, symbols: SymbolTables) -> None:
        self.is_dynamic, self.symbols = is_dynamic, symbols
        self.live = live_buffers(function)
        self.blocks = {block: _BlockOwner(block, self) for block in _blocks_inside(function)}

    def at_definition(self, buffer: Value) -> Ownership | None:
        """Its latest ownership in the block that defines it; None if that block is still to come."""
        return self.blocks[buffer.block].ownership.get(buffer) if buffer.block in self.blocks else None


def _pad_result_attributes(op: Op, count: int) -> None:
    if isinstance(op, func.HasArgumentAttributes) and op.res_attrs:
        op.set_attribute("res_attrs", ArrayAttr([*op.res_attrs.items, *[DictionaryAttr({})] * count][:count]))


def insert_deallocations(function: func.Function, symbols: SymbolTables, *, is_dynamic: bool = False) -> None:
    """Free each buffer of a function that has a body, no cyclic branches, and no op that frees.

    With `is_dynamic` a private function returns the ownership of its results, where it would otherwise copy.
    """
    require_acyclic(function)
    for owner in _FunctionOwner(function, is_dynamic, symbols).blocks.values():
        owner.run()
    if _returns_ownership(function, is_dynamic):
        inputs, results = function.signature.inputs, function.signature.results
        results = (*results, *[I1 for type in results if isinstance(type, BufferType)])
        function.set_attribute("function_type", TypeAttr(FunctionType(inputs, results)))
        _pad_result_attributes(function, len(results))
