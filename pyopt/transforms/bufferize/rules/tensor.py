"""Views of tensors become views of buffers, and ops that make a tensor fill a new buffer."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product, starmap

from pyopt import registry
from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith, memref, scf, tensor, ub
from pyopt.dialects.memref.layout import is_strided, space_of
from pyopt.dialects.memref.reshapes import collapsed_type, expanded_type, is_collapsible
from pyopt.dialects.memref.subview import window_type
from pyopt.families.buffers import layout_of
from pyopt.families.slicing import Window, rank_reduction
from pyopt.interfaces.loops import shared_output_init
from pyopt.ir.affine_expr import Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import TRUE
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.effects import is_removable
from pyopt.ir.mixed import Mixed, as_mixed, constant_int, same_mixed
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.blocks import move_indexed_body
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.buffer_types import any_strides, contiguous, owner_of, with_layout
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.conflicts import spell_op, spell_value
from pyopt.transforms.bufferize.interface import Bufferizable, BufferizableView, Insertion, bufferizes

_ON_BUFFERS: dict[type[Op], type[Op]] = {tensor.Dim: memref.Dim, tensor.Rank: memref.Rank, tensor.Extract: memref.Load}


@bufferizes(*_ON_BUFFERS)
class Query(Bufferizable[Op]):
    def reads(self, index: int) -> bool:
        return isinstance(self.op, tensor.Extract)

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        rewriter.replace(op, _ON_BUFFERS[type(op)](map(rewriter.buffer, op.operands), op.result_types))


@bufferizes(tensor.Insert)
class Insert(Bufferizable[tensor.Insert]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        target = rewriter.buffer(op.dest)
        rewriter.insert(memref.Store([op.scalar, target, *op.indices]))
        rewriter.replace_with_buffers(op, [target])


@bufferizes(tensor.Cast)
class Cast(BufferizableView[tensor.Cast]):
    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        source = rewriter.buffer_type(self.op.source)
        if not source.has_rank:
            return any_strides(value.type, space_of(source))
        return with_layout(value.type, layout_of(source), space_of(source))

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        rewriter.replace_with_buffers(op, [rewriter.cast(rewriter.buffer(op.source), rewriter.buffer_type(op.result))])


def _contiguous_copy(op: Op, rewriter: Bufferizer) -> Value:
    source = op.operands[0]
    rewriter.explain(op, f"its operand's buffer, {rewriter.buffer_type(source)}, may not be contiguous")
    copy = rewriter.new_tensor(source, copy=True)
    return rewriter.to_buffer(copy, contiguous(source.type, rewriter.space(source)))


@bufferizes(tensor.CollapseShape)
class CollapseShape(BufferizableView[tensor.CollapseShape]):
    def reads(self, index: int) -> bool:
        """It may have to copy."""
        return True

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        source, groups = rewriter.buffer_type(self.op.src), self.op.groups
        collapsed = collapsed_type(source, groups) if is_collapsible(source, groups) else None
        return collapsed or contiguous(value.type, space_of(source))

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        source = rewriter.buffer(op.src)
        if not is_collapsible(source.type, op.groups):
            source = _contiguous_copy(op, rewriter)
        rewriter.replace_with_buffers(op, [rewriter.add(memref.CollapseShape.build(source, op.groups))])


@bufferizes(tensor.ExpandShape)
class ExpandShape(BufferizableView[tensor.ExpandShape]):
    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return expanded_type(_strided(rewriter.buffer_type(self.op.src), self.op), self.op.groups, value.type.shape)

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        source, type = rewriter.buffer(op.src), rewriter.buffer_type(op.result)
        view = memref.ExpandShape.build(source, op.groups, type, op.mixed_output_shape)
        rewriter.replace_with_buffers(op, [rewriter.add(view)])


@bufferizes(tensor.Reshape)
class Reshape(BufferizableView[tensor.Reshape]):
    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return contiguous(value.type, rewriter.space(self.op.source))

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        source, shape = map(rewriter.buffer, op.operands)
        if layout_of(source.type):
            source = _contiguous_copy(op, rewriter)
        view = memref.Reshape([source, shape], [rewriter.buffer_type(op.result)])
        rewriter.replace_with_buffers(op, [rewriter.add(view)])


def _strided(type: Type, op: Op) -> Type:
    if not is_strided(type):
        raise op.error(f"needs a strided buffer, but gets '{type}'")
    return type


def _subview(rewriter: Bufferizer, whole: Value, op: tensor.ExtractSlice | tensor.SliceInsertion) -> Value:
    _strided(whole.type, op)
    return rewriter.add(memref.SubView.build(whole, *op.window, op.part.type.shape))


@bufferizes(tensor.ExtractSlice)
class ExtractSlice(BufferizableView[tensor.ExtractSlice]):
    is_whole = False

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        window = self.op.window
        dropped = rank_reduction(window.shape, value.type.shape) or ()
        return window_type(_strided(rewriter.buffer_type(self.op.source), self.op), window, dropped)

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        rewriter.replace_with_buffers(op, [_subview(rewriter, rewriter.buffer(op.source), op)])


def _are_equal(first: Mixed, second: Mixed) -> bool:
    if same_mixed(first, second):
        return True
    if isinstance(as_mixed(first), int) and isinstance(as_mixed(second), int):
        return False
    bounds = Bounds()
    bounds.assume_definitions([first, second])
    return bounds.constant(bounds.of(first) - bounds.of(second)) == 0


@bufferizes(tensor.InsertSlice)
class InsertSlice(Insertion[tensor.SliceInsertion]):
    def reads(self, index: int) -> bool:
        type = self.op.dest.type
        return index == self.SOURCE or not (type.is_static and self.op.window.covers(type.shape))

    def is_same_part(self, value: Value) -> bool:
        other = value.producer
        if not isinstance(other, tensor.ExtractSlice) or other.source is not self.op.dest:
            return False
        return all(all(map(_are_equal, *pair)) for pair in zip(other.window, self.op.window, strict=True))

    def extract_part(self, rewriter: Rewriter) -> Value:
        op = self.op
        return rewriter.add(tensor.ExtractSlice.build(op.dest, *op.window, op.source.type))

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        target = rewriter.buffer(op.dest)
        part = _subview(rewriter, target, op)
        rewriter.copy(rewriter.buffer(op.source), part)
        rewriter.replace_with_buffers(op, [target])


@bufferizes(tensor.ParallelInsertSlice)
class ParallelInsertSlice(InsertSlice):
    """The insertions of one iteration all see their sources as they were before the first of them."""

    def reads(self, index: int) -> bool:
        return index == self.SOURCE or not self._is_whole()

    def writes(self, index: int) -> bool:
        return index == self.DESTINATION

    def _is_whole(self) -> bool:
        """A part that is as large as the whole, and in bounds, starts at 0."""
        dest, window = self.op.dest, self.op.window
        init = shared_output_init(owner_of(dest), dest)

        def spans(axis: int, size: Mixed) -> bool:
            dim = size.producer if isinstance(size, Value) else None
            if isinstance(dim, tensor.Dim) and dim.source in (dest, init) and dim.axis == axis:
                return True
            return constant_int(size) == dest.type.shape[axis]

        return window.has_unit_strides and all(starmap(spans, enumerate(window.sizes)))

    def is_same_part(self, value: Value) -> bool:
        return self._is_whole() if value is self.op.dest else super().is_same_part(value)

    def is_simultaneous_with(self, op: Op) -> bool:
        return op.block is self.op.block

    def group(self) -> Sequence[InsertSlice]:
        rules = map(self.flow.rule, self.op.computation_point.body.ops)
        return [rule for rule in rules if isinstance(rule, InsertSlice) and rule.op.dest is self.op.dest]

    def insert_copies(self, rewriter: Bufferizer) -> None:
        """The destination is never copied. The source is, if this insertion or an earlier one may overwrite it."""
        op, end = self.op, self.op.computation_point
        writers = {other.operands[1]: other for other in end.body.ops if other is op or other.is_before(op)}
        for origin in self.flow.trace([op.source], self.is_same_part):
            if origin in writers and not self.is_same_part(origin):
                write = spell_op(writers[origin])
                reason = f"the write by {write} may overwrite it, and {spell_op(op)} still reads it"
                rewriter.explain(op, f"{spell_value(op.source)} is copied: {reason}")
                rewriter.before(end)
                return rewriter.set_operand(op, self.SOURCE, rewriter.new_tensor(op.source, copy=True))
        return None

    def rewrite(self, rewriter: Bufferizer) -> None:
        op, end = self.op, self.op.computation_point
        rewriter.before(end)
        target, source = rewriter.buffer(op.dest), rewriter.buffer(op.source)
        rewriter.copy(source, _subview(rewriter, target, op))
        for user in source.users:
            if isinstance(user, memref.Dealloc) and user.block is end.block:
                rewriter.move_before(user, end)
        rewriter.erase(op)


@bufferizes(tensor.Empty)
class Empty(Bufferizable[tensor.Empty]):
    def defines(self, result: Value) -> bool:
        return False

    def rewrite(self, rewriter: Bufferizer) -> None:
        if self.op.result.uses:
            rewriter.replace(self.op, rewriter.new_tensor(self.op.result, copy=False))
        else:
            rewriter.erase(self.op)


def store_elements(rewriter: Rewriter, op: tensor.FromElements, buffer: Value) -> None:
    shape = op.result.type.shape
    numbers = [rewriter.index(number) for number in range(max(shape, default=0) if op.elements else 0)]
    for element, indices in zip(op.elements, product(*[numbers[:size] for size in shape]), strict=True):
        rewriter.insert(memref.Store([element, buffer, *indices]))


@bufferizes(tensor.FromElements)
class FromElements(Bufferizable[tensor.FromElements]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        fresh = rewriter.new_tensor(self.op.result, copy=False)
        buffer = rewriter.to_buffer(fresh, rewriter.buffer_type(fresh))
        store_elements(rewriter, self.op, buffer)
        rewriter.replace_with_buffers(self.op, [buffer])


def _map_into(rewriter: Rewriter, target: Value) -> Op:
    """A `linalg.map` with no inputs and an empty body. It is found by name, so that most tensors do not load linalg."""
    return rewriter.insert(registry.op_class("linalg.map").build([], target, Region(Block([target.type.element]))))


@bufferizes(tensor.Generate)
class Generate(Bufferizable[tensor.Generate]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        fresh = rewriter.new_tensor(self.op.result, copy=False)
        rewriter.replace(self.op, move_indexed_body(self.op.body, _map_into(rewriter, fresh), rewriter))


@bufferizes(tensor.Splat)
class Splat(Bufferizable[tensor.Splat]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        loops = _map_into(rewriter, rewriter.new_tensor(self.op.result, copy=False))
        with rewriter.inside(loops.body):
            rewriter.insert(registry.op_class("linalg.yield").build([self.op.input]))
        rewriter.replace(self.op, loops)


def _confine_to_padding(op: tensor.Pad, rewriter: Bufferizer) -> None:
    """Make the body do nothing at the positions that the source fills."""
    sizes, padding = tensor.sizes_of(rewriter, op.source), Block()
    for inner in op.body.ops[:-1]:
        rewriter.move(inner, padding)
    end = op.body.terminator
    padding.insert(scf.Yield(end.operands))
    with rewriter.inside(op.body) as positions:
        is_inside = rewriter.constant(TRUE)
        for position, low, size in zip(positions, op.mixed_low, sizes, strict=True):
            shifted = rewriter.add(arith.SubI.build(position, rewriter.index(low)))
            fits = rewriter.add(arith.CmpI.build("ult", shifted, rewriter.index(size)))
            is_inside = rewriter.add(arith.AndI.build(is_inside, fits))
        unused = ub.Poison.build(op.result.type.element)
        skipped = Region(Block(ops=[unused, scf.Yield(unused.results)]))
        rewriter.set_operand(end, 0, rewriter.add(scf.If.build(end.operand_types, is_inside, skipped, Region(padding))))


@bufferizes(tensor.Pad)
class Pad(Bufferizable[tensor.Pad]):
    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        return contiguous(value.type, rewriter.space(self.op.source))

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        low, high = [*map(as_mixed, op.mixed_low)], [*map(as_mixed, op.mixed_high)]
        # Nothing uses these sums, but upstream prints them.
        total = AffineMap(0, [Symbol(0) + Symbol(1) + Symbol(2)], 3)
        for axis, edges in enumerate(zip(low, high, strict=True)):
            if op.result.type.shape[axis] == DYNAMIC:
                terms = [rewriter.add(rewriter.new_dim(op.source, axis)), *map(rewriter.index, edges)]
                rewriter.insert(affine.Apply.build(total, terms))
        if not is_removable(op):  # The body is about to run for every element.
            _confine_to_padding(op, rewriter)
        fresh = rewriter.new_tensor(op.result, copy=False)
        filled = move_indexed_body(op.body, _map_into(rewriter, fresh), rewriter).result
        sizes = tensor.sizes_of(rewriter, op.source)
        window = Window(low, sizes, [1] * len(sizes))
        rewriter.replace(op, tensor.InsertSlice.with_window([op.source, filled], window, [filled.type]))


@bufferizes(tensor.Concat)
class Concat(Bufferizable[tensor.Concat]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        fresh = rewriter.new_tensor(op.result, copy=False)
        target = rewriter.to_buffer(fresh, rewriter.buffer_type(fresh))
        sizes = tensor.sizes_of(rewriter, target)
        offsets: list[Mixed] = [0] * len(sizes)
        for value in op.inputs:
            source = rewriter.buffer(value)
            sizes[op.axis] = rewriter.size(source, op.axis)
            part = rewriter.add(memref.SubView.build(target, offsets, sizes, [1] * len(sizes)))
            rewriter.copy(source, part)
            ends = [offsets[op.axis], sizes[op.axis]]
            offsets[op.axis] = affine.composed_apply(rewriter, Symbol(0) + Symbol(1), ends)
        rewriter.replace_with_buffers(op, [target])
