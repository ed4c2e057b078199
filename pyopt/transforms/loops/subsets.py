"""Lets a loop carry a slice that it would otherwise take out of a tensor, and put back, in every iteration."""

from __future__ import annotations

from pyopt.dialects import scf, tensor
from pyopt.ir.core import Value
from pyopt.ir.mixed import constant_int, same_mixed
from pyopt.rewrite.observers import decline
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.edits import spans_at_least

Slice = tensor.ExtractSlice | tensor.InsertSlice


def hoist_invariant_subsets(loop: scf.For, rewriter: Rewriter) -> None:
    """Legal when the slice's place is fixed, and the loop touches the tensor otherwise only in slices apart from it.

    The slice is then taken even if the loop does not run, so the loop must run or the slice must surely be in bounds.
    """
    for position in range(len(loop.results)):
        slices = _slices_of(loop, position) or []
        for extract in [op for op in slices if isinstance(op, tensor.ExtractSlice)]:
            later = slices[slices.index(extract) + 1 :]
            insert = next((op for op in later if isinstance(op, tensor.InsertSlice) and _coincide(op, extract)), None)
            if insert and _can_hoist(extract, insert, slices, loop):
                loop = _hoist(extract, insert, loop, position, rewriter)
                slices = [op for op in slices if op not in (extract, insert)]


def _slices_of(loop: scf.For, position: int) -> list[Slice] | None:
    """All that the loop does to a carried tensor, in order. None if it does anything but slice it and yield it."""
    found: list[Slice] = []
    value: Value = loop.iter_args[position]
    while list(value.uses) != [(loop.body.terminator, position)]:
        found += [user for user in reversed(value.users) if isinstance(user, tensor.ExtractSlice)]
        match [use for use in value.uses if not isinstance(use[0], tensor.ExtractSlice)]:
            case [(tensor.InsertSlice() as insert, 1)]:
                found.append(insert)
                value = insert.result
            case [(scf.For() as inner, number)] if (nested := _slices_of(inner, number - 3)) is not None:
                found += nested
                value = inner.results[number - 3]
            case _:
                return None
    return found


def _coincide(a: Slice, b: Slice) -> bool:
    return all(all(map(same_mixed, mine, theirs)) for mine, theirs in zip(a.window, b.window, strict=True))


def _span(op: Slice, axis: int) -> range | None:
    offset, size, stride = (constant_int(items[axis]) for items in op.window)
    if offset is None or size is None or stride is None or stride < 1:
        return None
    return range(offset, offset + (size - 1) * stride + 1)


def _are_apart(a: Slice, b: Slice) -> bool:
    spans = [(_span(a, axis), _span(b, axis)) for axis in range(len(a.mixed_sizes))]
    return any(mine and theirs and (mine.stop <= theirs.start or theirs.stop <= mine.start) for mine, theirs in spans)


def _can_hoist(extract: tensor.ExtractSlice, insert: tensor.InsertSlice, slices: list[Slice], loop: scf.For) -> bool:
    if extract.block is not loop.body or insert.block is not loop.body or extract.result.type is not insert.source.type:
        return False
    if any(map(loop.defines, extract.operands[1:] + insert.operands[2:])):
        return False
    if not all(_are_apart(extract, other) for other in slices if other not in (extract, insert)):
        return decline("hoist", "another slice of the same tensor may overlap this one", extract)
    spans = [(_span(extract, axis), size) for axis, size in enumerate(extract.source.type.shape)]
    if not spans_at_least(loop, 1) and not all(span and span.stop <= size for span, size in spans):
        return decline("hoist", "the loop may not run, and the slice may then be out of bounds", extract)
    return True


def _hoist(
    extract: tensor.ExtractSlice, insert: tensor.InsertSlice, loop: scf.For, position: int, rewriter: Rewriter
) -> scf.For:
    body, types = loop.body, [*loop.result_types, extract.result.type]
    rewriter.replace_uses(extract.result, body.add_argument(extract.result.type, extract.location))
    rewriter.set_operands(body.terminator, [*body.terminator.operands, insert.source])
    rewriter.replace_uses(insert.result, insert.dest)
    rewriter.move_before(extract, loop)
    rewriter.set_operand(extract, 0, loop.init_args[position])
    rewriter.before(loop)
    new = rewriter.insert(scf.For([*loop.operands, extract.result], types, loop.attributes, [loop.regions[0].take()]))
    rewriter.replace(loop, new.results[:-1])
    rewriter.move_after(insert, new)
    rewriter.replace_uses(new.results[position], insert.result)
    rewriter.set_operands(insert, [new.results[-1], new.results[position], *insert.operands[2:]])
    return new
