"""How transform ops spell lists of sizes, and read them from handles and parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.schedules.base import TransformOp
from pyopt.schedules.failures import place_of
from pyopt.schedules.state import State
from pyopt.schedules.types import ParamType
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token

GRAMMAR = Grammar("transform_tiling.lark")
Written: TypeAlias = "Sequence[Token | int]"
Clauses: TypeAlias = "dict[str, Written | Token]"
"""By keyword, a list of sizes or the one handle that holds them all."""


@GRAMMAR.action
def fixed_size(p: Parser, size: Token | int) -> tuple[Token | int, bool]:
    return size, False


@GRAMMAR.action
def scaled_size(p: Parser, size: Token | int) -> tuple[Token | int, bool]:
    return size, True


@GRAMMAR.action
def clause(p: Parser, keyword: str, sizes: Written | Token) -> tuple[str, Written | Token]:
    return keyword, sizes


def read_clauses(p: Parser, clauses: Sequence[tuple[str, Written | Token]], *keywords: str) -> Clauses:
    found = dict(clauses)
    for keyword, _ in clauses:
        if keyword not in keywords:
            raise p.op_error(f"expected {' or '.join(keywords)}, found '{keyword}'")
    if len(found) < len(clauses):
        raise p.op_error("a clause can appear at most once")
    return found


def split_written(sizes: Written) -> tuple[list[Token], list[int]]:
    """The handles of a list, and its numbers with DYNAMIC in their places."""
    handles = [size for size in sizes if not isinstance(size, int)]
    return handles, [size if isinstance(size, int) else DYNAMIC for size in sizes]


def verify_list(op: Op, name: str, static: Sequence[int], handles: Sequence[Value]) -> None:
    if static.count(DYNAMIC) != len(handles):
        raise op.error(f"expected {static.count(DYNAMIC)} dynamic {name} values")


def gives_index(op: Op) -> bool:
    return op.result_types == [INDEX]


def all_sizes(op: TransformOp, handle: Value, state: State) -> list[Mixed]:
    """The numbers of a parameter, or the results of a handle's ops."""
    if isinstance(handle.type, ParamType):
        return [*state.integers(handle)]
    for producer in state.ops(handle):
        if not gives_index(producer):
            failure = op.silenceable("payload op must have exactly 1 index result")
            raise failure.note(f"has {len(producer.results)} results", producer.place())
    return [producer.result for producer in state.ops(handle)]


def listed_sizes(op: TransformOp, static: Sequence[int], handles: Sequence[Value], state: State) -> list[Mixed]:
    """A list in which each handle stands for one size."""

    def single(handle: Value) -> Mixed:
        if (count := len(state.payload(handle))) == 1:
            return all_sizes(op, handle, state)[0]
        if isinstance(handle.type, ParamType):
            raise op.plain_error("requires exactly one parameter associated")
        failure = op.silenceable("handle must be mapped to exactly one payload op")
        raise failure.note(f"mapped to {count} payload ops", place_of(handle))

    return [size if isinstance(size, int) else single(size) for size in merge_mixed(static, handles)]
