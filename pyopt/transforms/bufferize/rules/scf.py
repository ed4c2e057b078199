"""Branches yield buffers, and loops carry them."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import scf
from pyopt.dialects.bufferization import ToTensor
from pyopt.ir.core import Op, Region, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import Type
from pyopt.transforms.bufferize.buffer_types import is_tensor, tensor_positions
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.conflicts import spell_value
from pyopt.transforms.bufferize.interface import Alias, AnOp, Bufferizable, bufferizes
from pyopt.transforms.bufferize.order import block_in
from pyopt.transforms.bufferize.rules.cf import HoldsBranches


def _replace(op: Op, operands: Sequence[Value], types: Sequence[Type], rewriter: Bufferizer, *, keep: bool) -> None:
    """Move the regions to a like op with other operands and results. Upstream does not always `keep` attributes."""
    attributes = {name: value for name, value in op.attributes.items() if keep or name in op.inherent}
    new = rewriter.insert(type(op)(operands, types, attributes, [region.take() for region in op.regions]))
    rewriter.replace_with_buffers(op, new.results)


def _buffers_as(values: Sequence[Value], receivers: Sequence[Value], rewriter: Bufferizer) -> list[Value]:
    """The values' buffers, cast to the types of the values that receive them."""
    pairs = zip(values, receivers, strict=True)
    return [rewriter.cast(rewriter.buffer(value), rewriter.buffer_type(receiver)) for value, receiver in pairs]


@bufferizes(scf.Yield)
class Yield(Bufferizable[scf.Yield]):
    def aliases(self, index: int) -> Sequence[Alias]:
        parent = self.op.parent
        if not isinstance(parent, (scf.If, scf.IndexSwitch, scf.ExecuteRegion)):
            return ()
        return [Alias((self.op, index), parent.results[index], is_certain=isinstance(parent, scf.ExecuteRegion))]

    def must_be_in_place(self, index: int) -> bool:
        return True

    def rewrite(self, rewriter: Bufferizer) -> None:
        op, parent = self.op, self.op.parent
        assert parent is not None
        receivers = parent.before.arguments if isinstance(parent, scf.While) else parent.results
        values = _buffers_as(op.operands, op.operands if isinstance(parent, scf.ExecuteRegion) else receivers, rewriter)
        rewriter.replace(op, scf.Yield(values))


@bufferizes(scf.Condition)
class Condition(Bufferizable[scf.Condition]):
    def must_be_in_place(self, index: int) -> bool:
        return True

    def rewrite(self, rewriter: Bufferizer) -> None:
        op, loop = self.op, self.op.parent
        assert isinstance(loop, scf.While)
        rewriter.replace(op, scf.Condition([op.condition, *_buffers_as(op.args, loop.after.arguments, rewriter)]))


@bufferizes(scf.If, scf.IndexSwitch)
class Choice(Bufferizable[Op]):
    def sources(self, value: Value) -> Sequence[Alias]:
        ends = [region.blocks[0].terminator for region in self.op.regions]
        return [Alias((end, value.index), value, is_certain=False) for end in ends]

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        where = "then/else branches" if isinstance(self.op, scf.If) else "switch cases"
        sources = [alias.source for alias in self.sources(value)]
        return rewriter.common_type(value, sources, f"inconsistent memory space on {where}")

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        _replace(op, op.operands, [rewriter.buffer_type(result) for result in op.results], rewriter, keep=False)


@bufferizes(scf.ExecuteRegion)
class ExecuteRegion(HoldsBranches[scf.ExecuteRegion]):
    @property
    def end(self) -> Op:
        ends = [block.last for block in self.op.regions[0].blocks if isinstance(block.last, scf.Yield)]
        if len(ends) != 1:
            raise self.op.error("op without unique scf.yield is not supported")
        return ends[0]

    def sources(self, value: Value) -> Sequence[Alias]:
        return [Alias((self.end, value.index), value)] if value.producer else super().sources(value)

    def is_writable(self, value: Value) -> bool:
        return True

    def rewrite(self, rewriter: Bufferizer) -> None:
        for block in self.op.regions[0].blocks:
            rewriter.bufferize_block(block)
        _replace(self.op, (), self.end.operand_types, rewriter, keep=False)


class Loop(Bufferizable[AnOp]):
    """A loop works in the buffers of its inits, so it counts as writing them."""

    computes_in_operands = True

    def writes(self, index: int) -> bool:
        return True

    def is_writable(self, value: Value) -> bool:
        return True

    def carried_type(self, argument: Value, init: Value, yielded: Value, rewriter: Bufferizer) -> Type:
        """The type of both the init and what is yielded, which may itself follow from the argument's type."""
        if rewriter.asked.count(argument) >= 2:
            return rewriter.buffer_type(init)
        mismatch = f"'{self.op.name}' op init_arg and yielded value bufferize to inconsistent memory spaces"
        return rewriter.common_type(argument, [init, yielded], mismatch)

    def keeps(self, arguments: Sequence[Value], passed: Sequence[Value], index: int) -> bool:
        """Whether a block passes on the very buffer that it got."""
        is_paired = index < min(len(arguments), len(passed))
        return is_paired and self.flow.are_equivalent(arguments[index], passed[index])

    def require_kept(self, end: Op, arguments: Sequence[Value], passed: Sequence[Value], noun: str) -> None:
        for index, value in enumerate(passed):
            if is_tensor(value) and not self.keeps(arguments, passed, index):
                raise end.plain_error(f"{noun} #{index} is not equivalent to the corresponding iter bbArg")

    def is_private(self, end: Op, index: int, arguments: Sequence[Value]) -> bool:
        """Whether what is yielded is made in this block, or from these of its arguments, and is yielded only once."""
        block, earlier = end.block, set(end.operands[:index])
        assert block is not None

        def is_inside(value: Value) -> bool:
            is_argument = value.producer is None and value.block is block
            return value in arguments if is_argument else block_in(block.region, value.block) is not None

        shared = self.flow.sharing(end.operands[index])
        return all(is_inside(value) and value not in earlier and not self.flow.is_constant(value) for value in shared)

    def copy_passed(self, end: Op, index: int, rewriter: Bufferizer) -> None:
        value = end.operands[index]
        rewriter.explain(end, f"{spell_value(value)} is copied: what a loop carries needs a buffer of its own")
        rewriter.before(end)
        rewriter.set_operand(end, index, rewriter.new_tensor(value, copy=True))


@bufferizes(scf.For)
class For(Loop[scf.For]):
    def _position(self, index: int) -> int:
        """Of an operand among the inits."""
        return index - len(self.op.operands) + len(self.op.results)

    def reads(self, index: int) -> bool:
        op = self.op
        lower, upper = constant_int(op.lower_bound), constant_int(op.upper_bound)
        surely_runs = lower is not None and upper is not None and lower < upper and not (op.unsigned_cmp and lower < 0)
        return not surely_runs or self.flow.is_read(op.iter_args[self._position(index)])

    def aliases(self, index: int) -> Sequence[Alias]:
        op, position = self.op, self._position(index)
        is_kept = self.keeps(op.iter_args, op.body.terminator.operands, position)
        return [Alias((op, index), op.results[position], is_kept, is_kept)]

    def check_decisions(self) -> None:
        if not self.flow.options.allow_return_allocs_from_loops:
            end = self.op.body.terminator
            self.require_kept(end, self.op.iter_args, end.operands, "Yield operand")

    def insert_copies(self, rewriter: Bufferizer) -> None:
        """The analysis took each result to share a buffer with its own init at most. Copies make that true."""
        super().insert_copies(rewriter)
        op, end = self.op, self.op.body.terminator
        for index in tensor_positions(end):
            if not self.is_private(end, index, [op.iter_args[index]]):
                self.copy_passed(end, index, rewriter)

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        op = self.op
        if value.producer:
            return rewriter.buffer_type(op.iter_args[value.index])
        position = value.index - 1
        return self.carried_type(value, op.init_args[position], op.body.terminator.operands[position], rewriter)

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        inits = _buffers_as([rewriter.buffer(value) for value in op.init_args], op.results, rewriter)
        types = [value.type for value in inits]
        rewriter.retype_arguments(op.body, [op.induction_var.type, *types])
        _replace(op, [op.lower_bound, op.upper_bound, op.step, *inits], types, rewriter, keep=True)


@bufferizes(scf.While)
class While(Loop[scf.While]):
    keeps_space = False

    def _keeps(self, index: int) -> bool:
        op = self.op
        before = self.keeps(op.before.arguments, op.condition_op.args, index)
        return before and self.keeps(op.after.arguments, op.after.terminator.operands, index)

    def aliases(self, index: int) -> Sequence[Alias]:
        op = self.op
        if index >= len(op.results) or op.operands[index].type is not op.results[index].type:
            return ()
        return [Alias((op, index), op.results[index], self._keeps(index), self._keeps(index))]

    def check_decisions(self) -> None:
        op = self.op
        if not self.flow.options.allow_return_allocs_from_loops:
            self.require_kept(op.condition_op, op.before.arguments, op.condition_op.args, "Condition arg")
            self.require_kept(op.after.terminator, op.after.arguments, op.after.terminator.operands, "Yield operand")

    def insert_copies(self, rewriter: Bufferizer) -> None:
        super().insert_copies(rewriter)
        op, end = self.op, self.op.after.terminator
        copied = [value for value in op.after.arguments if is_tensor(value) and not self._keeps(value.index)]
        for index in tensor_positions(end):
            is_exposed = not self._keeps(index) and self.flow.is_written(op.before.arguments[index])
            if is_exposed and not self.is_private(end, index, copied):
                self.copy_passed(end, index, rewriter)
        for value in copied if self.flow.is_analyzed else ():
            self.copy_passed(op.condition_op, value.index + 1, rewriter)

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        op, index = self.op, value.index
        if value.block is op.before:
            return self.carried_type(value, op.inits[index], op.after.terminator.operands[index], rewriter)
        return rewriter.buffer_type(op.condition_op.args[index])

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        inits = _buffers_as([rewriter.buffer(value) for value in op.inits], op.before.arguments, rewriter)
        types = [rewriter.buffer_type(value) for value in op.after.arguments]
        rewriter.retype_arguments(op.before, [value.type for value in inits])
        rewriter.retype_arguments(op.after, types)
        _replace(op, inits, types, rewriter, keep=False)


@bufferizes(scf.Forall)
class Forall(Loop[scf.Forall]):
    def repeats(self, region: Region) -> bool:
        for numbers in zip(*self.op.ranges, strict=True):
            lower, upper, step = map(constant_int, numbers)
            if lower is None or upper is None or step is None or lower + step < upper:
                return True
        return False

    def runs_in_parallel(self, region: Region) -> bool:
        return self.repeats(region)

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return rewriter.buffer_type(self.op.outputs[value.index - (0 if value.producer else self.op.rank)])

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        if op.insertions:
            raise op.error("cannot be bufferized while the ops that write its shared outputs are left on tensors")
        buffers = [rewriter.buffer(value) for value in op.outputs]
        with rewriter.excursion():
            rewriter.at_start(op.body)
            for shared, buffer in zip(op.shared_outs, buffers, strict=True):
                rewriter.replace_uses(shared, rewriter.add(ToTensor([buffer], [shared.type])))
        op.body.set_arguments(op.body.arguments[: op.rank])
        bounds = [op.dynamic_lower_bound, op.dynamic_upper_bound, op.dynamic_step]
        rewriter.insert(scf.Forall.from_groups([*bounds, []], (), op.attributes, [op.regions[0].take()]))
        rewriter.replace_with_buffers(op, buffers)


@bufferizes(scf.InParallel)
class InParallel(Bufferizable[scf.InParallel]):
    def repeats(self, region: Region) -> bool:
        return False


@bufferizes(scf.Parallel)
class Parallel(Bufferizable[scf.Parallel]):
    """It carries no tensors, but its iterations must not share what they write."""

    def runs_in_parallel(self, region: Region) -> bool:
        return True

    def rewrite(self, rewriter: Bufferizer) -> None:
        """An op that reduces tensors is left, and reported."""
