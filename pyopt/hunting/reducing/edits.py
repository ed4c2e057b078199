"""The ways to make a program smaller. An edit need keep neither its meaning nor its validity: each result is tested."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from pyopt.analysis.symbol_uses import references
from pyopt.checking.correspondence import values_read
from pyopt.dialects import cf, linalg
from pyopt.dialects.arith.constant import Constant
from pyopt.dialects.func import DirectCall, Function, FunctionReturn
from pyopt.interpreter.functions import functions_of
from pyopt.ir.arrays import dense
from pyopt.ir.attributes import ArrayAttr, TypeAttr
from pyopt.ir.core import Block, BlockArgument, Op, Value
from pyopt.ir.dominance import all_operands
from pyopt.ir.effects import is_dead
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.symbols import find_symbol, symbol_name, visibility
from pyopt.ir.traits import Trait
from pyopt.ir.types import BufferType, FloatType, FunctionType, IndexType, IntegerType, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.regions import erase_unreachable_blocks
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.inline_call import can_inline, inline_call
from pyopt.transforms.unused_operands import erase_unused_operands

Target = TypeVar("Target")


class Edit(Generic[Target]):
    """`targets` lists what in a program it could change, and `apply` changes some of those, in place."""

    def __init__(
        self,
        name: str,
        targets: Callable[[Op], Sequence[Target]],
        apply: Callable[[Sequence[Target]], None],
        one_at_a_time: bool = False,
    ) -> None:
        self.name, self.targets, self.apply, self.one_at_a_time = name, targets, apply, one_at_a_time


def _each(change: Callable[[Target], object]) -> Callable[[Sequence[Target]], None]:
    def apply(targets: Sequence[Target]) -> None:
        for target in reversed(targets):
            change(target)

    return apply


def _is_alive(op: Op) -> bool:
    """An earlier change of the same edit may have erased it, or an op around it."""
    top = [op, *op.ancestors()][-1]
    return top is not op and bool(top.traits & Trait.SYMBOL_TABLE) and top.block is None


def _erase_if_dead(values: Iterable[Value]) -> None:
    """What was dead before the edit stays, since it may be what the command fails on."""
    pending = list(values)
    while pending:
        op = pending.pop().producer
        if op is not None and _is_alive(op) and is_dead(op):
            pending += all_operands(op)
            op.drop()


def _replace(op: Op, values: Sequence[Value]) -> None:
    operands = all_operands(op)
    for result, value in zip(op.results, values, strict=False):
        result.replace_uses(value)
    op.drop()
    _erase_if_dead(operands)


# Symbols.


def _referenced(root: Op) -> set[str]:
    return {name for op in root.walk() for reference in references(op) for name in reference.path}


def _unreferenced_members(root: Op) -> list[Op]:
    used = _referenced(root)
    tables = [op for op in root.walk() if op.traits & Trait.SYMBOL_TABLE]
    return [op for table in tables for op in table.body.ops if symbol_name(op) not in used and not op.use_count]


def _drop_and_publish(members: Sequence[Op]) -> None:
    """A private function that loses its last caller would be dropped unseen by many pipelines."""
    root = [*members[0].ancestors()][-1]
    used = _referenced(root)
    for op in members:
        op.drop()
    orphans = used - _referenced(root)
    for function in functions_of(root).values():
        if symbol_name(function) in orphans and visibility(function) != "public":
            function.set_attribute("sym_visibility", None)


def _callee(call: Op) -> Function | None:
    callee = find_symbol(call, call.callee) if isinstance(call, DirectCall) else None
    return callee if isinstance(callee, Function) and not callee.is_declaration else None


def _inline(call: Op) -> None:
    callee = _callee(call)
    if isinstance(call, DirectCall) and callee and not callee.contains(call) and can_inline(call, callee):
        inline_call(call, callee, consume=False)
        if symbol_name(callee) not in _referenced([*callee.ancestors()][-1]):
            callee.drop()


# Signatures.


def _uncalled_functions(root: Op) -> list[Function]:
    """Their signatures are free to change."""
    used = _referenced(root)
    return [function for function in functions_of(root).values() if symbol_name(function) not in used]


def _returns(function: Function) -> list[Op]:
    return [block.last for block in function.regions[0].blocks if isinstance(block.last, FunctionReturn)]


def update_signature(function: Function) -> None:
    """Make it say what the body takes and returns. Attributes of arguments and results go if their count changes."""
    old, returns = function.signature, _returns(function)
    new = FunctionType(function.body.argument_types, returns[0].operand_types if returns else old.results)
    function.set_attribute("function_type", TypeAttr(new))
    for name, types in ("arg_attrs", new.inputs), ("res_attrs", new.results), ("tied_operands", new.results):
        entries = function.attributes.get(name)
        if isinstance(entries, ArrayAttr) and len(entries.items) != len(types):
            function.set_attribute(name, None)


class _Result(NamedTuple):
    function: Function
    position: int


def _results(root: Op) -> list[_Result]:
    functions = _uncalled_functions(root)
    return [
        _Result(function, position) for function in functions for position in range(len(function.signature.results))
    ]


def _drop_result(result: _Result) -> None:
    for end in _returns(result.function):
        dropped = end.operands[result.position]
        end.set_operands(end.operands[: result.position] + end.operands[result.position + 1 :])
        _erase_if_dead([dropped])
    update_signature(result.function)


def _unused_arguments(root: Op) -> list[BlockArgument]:
    return [value for function in _uncalled_functions(root) for value in function.body.arguments if not value.uses]


def _drop_arguments(arguments: Sequence[BlockArgument]) -> None:
    dropped = set(arguments)
    for block in dict.fromkeys([argument.owner for argument in arguments]):
        block.set_arguments([argument for argument in block.arguments if argument not in dropped])
        assert isinstance(block.parent, Function)
        update_signature(block.parent)


# The ops of a function's own blocks.


def _is_leaf(op: Op | None) -> bool:
    """A constant or an empty tensor, which costs nothing to keep and goes with its last use."""
    return op is not None and not op.operands and not op.regions and op.use_count > 0


def _outer_ops(root: Op) -> list[Op]:
    blocks = [block for function in _uncalled_functions(root) for block in function.regions[0].blocks]
    return [op for block in blocks for op in block.ops[:-1]]


def _cut(ops: Sequence[Op], returns_operands: bool) -> None:
    """Arguments stand in for the ops' results. What only they used is erased, or else becomes a result."""
    by_function: dict[Op | None, list[Op]] = {}
    for op in ops:
        by_function.setdefault(op.parent, []).append(op)
    for function, doomed in by_function.items():
        assert isinstance(function, Function)
        read = dict.fromkeys([value for op in doomed for value in values_read(op)])
        operands = [value for op in doomed for value in all_operands(op)]
        results = [result for op in doomed for result in op.results]
        for op in doomed:
            op.drop()
        if len(returns := _returns(function)) == 1:
            gone = set(results)
            kept = [value for value in returns[0].operands if value not in gone]
            loose = [value for value in read if _is_left_unseen(value, returns[0])] if returns_operands else []
            returns[0].set_operands([*kept, *loose])
        for result in results:
            if result.uses:
                result.replace_uses(function.body.add_argument(result.type))
        _erase_if_dead(operands)
        update_signature(function)


def _is_left_unseen(value: Value, end: Op) -> bool:
    """A computed value that has lost its last use, or a buffer that other ops may have filled."""
    op = value.producer
    if op is None or op.block is None:
        return False
    if isinstance(value.type, BufferType):
        return bool(value.uses) and end not in value.users and not op.traits & Trait.PURE
    return not value.uses and bool(op.operands or op.regions)


def _working_ops(root: Op) -> list[Op]:
    return [op for op in _outer_ops(root) if not _is_leaf(op)]


# Ops at any depth.


def _inner_ops(root: Op) -> list[Op]:
    holders = [op for op in root.walk() if op.parent and op.parent.traits & Trait.SYMBOL_TABLE]
    inside = [op for holder in holders if not holder.traits & Trait.SYMBOL_TABLE for op in holder.walk()[1:]]
    return [op for op in inside if not op.traits & Trait.TERMINATOR and not _is_leaf(op)]


def _one(type: Type, before: Op) -> Value | None:
    if not isinstance(type.element, (IntegerType, IndexType, FloatType)) or not type.is_static:
        return None
    builder = Builder()
    builder.before(before)
    return builder.constant(1, type)


def _bypass(op: Op, choice: int) -> None:
    """Each result becomes an operand of its type, or failing that an argument of the block, or 1."""
    if not _is_alive(op) or op.block is None:
        return
    values = []
    for result in op.results:
        alike = [value for value in values_read(op) if value.type is result.type]
        alike = alike or [value for value in op.block.arguments if value.type is result.type]
        value = result if not result.uses else alike[choice] if alike else _one(result.type, op)
        if value is None:
            return
        values.append(value)
    _replace(op, values)


def _bodies(root: Op) -> list[Block]:
    """Those that yield what their op gives."""
    return [
        block
        for op in _inner_ops(root)
        for region in op.regions
        for block in region.blocks
        if len(region.blocks) == 1 and block.last and block.last.operand_types == op.result_types
    ]


def _unwrap(body: Block) -> None:
    """Run the body once in place of its loop or branch. Its last arguments take the op's last operands."""
    op = body.parent
    if op is None or not _is_alive(op):
        return
    operands = list(op.operands)
    for argument in reversed(body.arguments):
        alike = [value for value in operands if value.type is argument.type]
        is_carried = len(body.arguments) - argument.index <= len(op.results)
        value = alike[-1 if is_carried else 0] if alike else Builder(op.block).constant(0, argument.type)
        if alike:
            operands.remove(value)
        elif value.producer:
            value.producer.move_before(op)
        argument.replace_uses(value)
    for inner in body.ops[:-1]:
        inner.move_before(op)
    _replace(op, body.terminator.operands)


def _edges(root: Op) -> list[tuple[Op, int]]:
    return [(op, edge) for op in root.walk() if len(op.successors) > 1 for edge in range(len(op.successors))]


def _always_take(edge: tuple[Op, int]) -> None:
    branch, number = edge
    passed, block = branch.successor_operand_range(number), branch.block
    if passed is not None and block and block.region:
        block.insert(cf.Branch.build(branch.successors[number], [branch.operands[at] for at in passed]))
        _replace(branch, [])
        erase_unreachable_blocks(block.region, block.region.collect([]), Rewriter())


def _generics(root: Op) -> list[linalg.Generic]:
    return [op for op in root.walk() if isinstance(op, linalg.Generic)]


def _drop_unused_operands(op: linalg.Generic) -> None:
    if _is_alive(op):
        operands, rewriter = list(op.operands), Rewriter()
        rewriter.before(op)
        erase_unused_operands.rewrite(op, rewriter)
        _erase_if_dead(operands)


# Attributes.


def _data(root: Op) -> list[tuple[Op, str]]:
    attributes = [(op, name, value) for op in root.walk() for name, value in op.attributes.items()]
    return [(op, name) for op, name, value in attributes if isinstance(value, ElementsAttr) and not value.is_splat]


def _fill_with_ones(target: tuple[Op, str]) -> None:
    op, name = target
    op.set_attribute(name, dense(1, op.attributes[name].value_type))


def _weights(root: Op) -> list[Op]:
    constants = [op for op in _outer_ops(root) if isinstance(op, Constant)]
    return [op for op in constants if isinstance(op.value, ElementsAttr) and not op.value.is_splat]


def _annotations(root: Op) -> list[tuple[Op, str]]:
    return [
        (op, name)
        for op in root.walk()
        for name in op.attributes
        if name and (name not in op.inherent or name in ("arg_attrs", "res_attrs"))
    ]


def _drop_annotation(target: tuple[Op, str]) -> None:
    op, name = target
    op.set_attribute(name, None)


STRUCTURAL_EDITS: list[Edit[Any]] = [
    Edit("dropping functions", _unreferenced_members, _each(Op.drop)),
    Edit("dropping callers", _unreferenced_members, _drop_and_publish),
    Edit("dropping results", _results, _each(_drop_result)),
    Edit("dropping ops", _working_ops, partial(_cut, returns_operands=True)),
    Edit("dropping ops", _working_ops, partial(_cut, returns_operands=False)),
    Edit("dropping arguments", _unused_arguments, _drop_arguments),
    Edit("turning weights into arguments", _weights, partial(_cut, returns_operands=False)),
    Edit("inlining", lambda root: [op for op in root.walk() if _callee(op)], _each(_inline), one_at_a_time=True),
    Edit("choosing branches", _edges, _each(_always_take), one_at_a_time=True),
    Edit("bypassing ops", _inner_ops, _each(partial(_bypass, choice=0))),
    Edit("bypassing ops", _inner_ops, _each(partial(_bypass, choice=-1))),
    Edit("unwrapping bodies", _bodies, _each(_unwrap), one_at_a_time=True),
    Edit("dropping operands", _generics, _each(_drop_unused_operands)),
    Edit("flattening weights", _data, _each(_fill_with_ones)),
    Edit("dropping attributes", _annotations, _each(_drop_annotation)),
]
"""Those that remove the most come first."""
