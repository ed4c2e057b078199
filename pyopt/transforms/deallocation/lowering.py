"""Writes `bufferization.dealloc` and `memref.realloc` as tests around `memref.dealloc` and `memref.alloc`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from pyopt.dialects import arith, func, memref, scf
from pyopt.dialects.bufferization import Dealloc
from pyopt.families.slicing import Window
from pyopt.ir.attributes import FALSE, TRUE, StringAttr
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, I1, INDEX, MemRefType, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.symbols import insert_symbol


@contextmanager
def _only_if(b: Builder, condition: Value) -> Iterator[None]:
    with b.inside(b.insert(scf.If.build((), condition, Region(Block(ops=[scf.Yield()])))).body):
        yield


def _free_if(b: Builder, condition: Value, buffer: Value) -> None:
    with _only_if(b, condition):
        b.insert(memref.Dealloc([buffer]))


def _pointer(b: Builder, buffer: Value) -> Value:
    return b.add(memref.ExtractAlignedPointer([buffer], [INDEX]))


def _load(b: Builder, row: Value, position: Value) -> Value:
    return b.add(memref.Load([row, position], [row.type.element]))


def _both(b: Builder, x: Value, y: Value) -> Value:
    return b.add(arith.AndI.build(x, y))


def _lower_one(op: Dealloc, b: Builder) -> list[Value]:
    """Free the one buffer if its condition holds and no retained one has its pointer."""
    (buffer,), (condition,) = op.memrefs, op.conditions
    if not op.retained:
        _free_if(b, condition, buffer)
        return []
    pointer = _pointer(b, buffer)
    differences = [b.add(arith.CmpI.build("ne", pointer, _pointer(b, retained))) for retained in op.retained]
    _free_if(b, reduce(lambda x, y: _both(b, x, y), [*differences, condition]), buffer)
    true = b.constant(TRUE)
    return [_both(b, b.add(arith.XOrI.build(differs, true)), condition) for differs in differences]


def _any_length(element: Type) -> MemRefType:
    return MemRefType([DYNAMIC], element)


def _build_helper(near: Op) -> func.Func:
    """A function of the listed pointers, the retained ones and the conditions, which fills in two more arguments.

    They tell which listed buffers to free, and which retained ones are owned.
    """
    helper = func.Func.build("dealloc_helper", [*[_any_length(INDEX)] * 2, *[_any_length(I1)] * 3], [])
    helper.set_attribute("sym_visibility", StringAttr("private"))
    listed, retained, conditions, to_free, owned = helper.body.arguments
    b = Builder(helper.body, near.location)
    zero, one, true, false = b.index(0), b.index(1), b.constant(TRUE), b.constant(FALSE)
    listed_count, retained_count = (b.add(memref.Dim([row, zero], [INDEX])) for row in (listed, retained))
    with b.loop(zero, retained_count, one) as clearing:
        b.insert(memref.Store([false, owned, clearing.induction_var]))
    with b.loop(zero, listed_count, one) as each:
        pointer, condition = (_load(b, row, each.induction_var) for row in (listed, conditions))

        def differs_too(search: scf.For, other: Value) -> None:
            b.insert(scf.Yield([_both(b, search.iter_args[0], b.add(arith.CmpI.build("ne", other, pointer)))]))

        with b.loop(zero, retained_count, one, [true]) as unretained:
            position = unretained.induction_var
            other = _load(b, retained, position)
            with _only_if(b, b.add(arith.CmpI.build("eq", other, pointer))):
                either = b.add(arith.OrI.build(_load(b, owned, position), condition))
                b.insert(memref.Store([either, owned, position]))
            differs_too(unretained, other)
        with b.loop(zero, each.induction_var, one, unretained.results) as first:
            differs_too(first, _load(b, listed, first.induction_var))
        b.insert(memref.Store([_both(b, first.result, condition), to_free, each.induction_var]))
    b.insert(func.Return())
    return helper


def _lower_many(op: Dealloc, helper: func.Func, b: Builder) -> list[Value]:
    """Pass the pointers and conditions to the helper in buffers, so that the code grows only with their number."""

    def new_row(items: Sequence[Value], element: Type) -> Value:
        return b.add(memref.Alloc.from_groups([[], []], [MemRefType([len(items)], element)]))

    def passed(*rows: Value) -> list[Value]:
        return [b.add(memref.Cast.build(row, _any_length(row.type.element))) for row in rows]

    inputs = (op.memrefs, INDEX), (op.conditions, I1), (op.retained, INDEX)
    rows = listed, conditions, retained = [new_row(*input) for input in inputs]
    for row, (items, element) in zip(rows, inputs, strict=True):
        for position, item in enumerate(items):
            b.insert(memref.Store([item if element is I1 else _pointer(b, item), row, b.index(position)]))
    first, third, second = passed(*rows)
    to_free, owned = new_row(op.memrefs, I1), new_row(op.retained, I1)
    b.insert(func.Call.build(helper, [first, second, third, *passed(to_free, owned)]))
    for position, buffer in enumerate(op.memrefs):
        _free_if(b, _load(b, to_free, b.index(position)), buffer)
    answers = [_load(b, owned, b.index(position)) for position in range(len(op.retained))]
    for row in listed, retained, conditions, to_free, owned:
        b.insert(memref.Dealloc([row]))
    return answers


def dealloc_lowering(root: Op) -> Pattern:
    """The pattern for the ops inside `root`. It adds a helper function to each module that needs one."""
    helpers: dict[Op, func.Func] = {}

    def helper_for(op: Op) -> func.Func:
        module = next((outer for outer in op.ancestors() if outer.traits & Trait.SYMBOL_TABLE), None)
        if module is None or not root.contains(module):
            raise op.plain_error(
                "library function required for generic lowering, "
                "but cannot be automatically inserted when operating on functions"
            )
        if module not in helpers:
            helper = helpers[module] = _build_helper(module)
            insert_symbol(module, helper).detach()
            module.body.insert(helper)
        return helpers[module]

    @pattern(Dealloc)
    def lower_dealloc(op: Dealloc, rewriter: Rewriter) -> bool:
        if not op.memrefs:
            answers = [rewriter.constant(FALSE)] * len(op.results)
        elif len(op.memrefs) == 1:
            answers = _lower_one(op, rewriter)
        else:
            answers = _lower_many(op, helper_for(op), rewriter)
        rewriter.replace(op, answers)
        return True

    return lower_dealloc


def realloc_lowering(*, frees: bool) -> Pattern:
    @pattern(memref.Realloc)
    def lower_realloc(op: memref.Realloc, b: Rewriter) -> bool:
        """A buffer that grows is copied to a new one. One that does not is viewed at its new size."""
        source, type = op.source, op.resized.type
        old_size = b.add(b.new_dim(source, 0)) if source.type.shape[0] == DYNAMIC else source.type.shape[0]
        new_size = op.size or type.shape[0]
        grows = b.add(arith.CmpI.build("ult", b.index(old_size), b.index(new_size)))
        choice = b.insert(scf.If.build([type], grows, Region(Block()), Region(Block())))
        with b.inside(choice.body):
            attributes = {"alignment": op.alignment} if op.alignment else None
            larger = b.add(memref.Alloc.from_groups([op.operands[1:], []], [type], attributes))
            # A buffer that is known to shrink never gets here, but its subview must still be in bounds.
            shrinks = isinstance(old_size, int) and isinstance(new_size, int) and old_size > new_size
            if not shrinks:
                b.insert(memref.Copy([source, b.add(memref.SubView.build(larger, [0], [old_size], [1]))]))
            if frees:
                b.insert(memref.Dealloc([source]))
            b.insert(scf.Yield([larger]))
        with b.inside(choice.regions[1].blocks[0]):
            b.insert(
                scf.Yield([b.add(memref.ReinterpretCast.with_window([source], Window([0], [new_size], [1]), [type]))])
            )
        b.replace(op, choice)
        return True

    return lower_realloc
