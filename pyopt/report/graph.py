"""A snapshot of a program as a graph of kernels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from pyopt.analysis.cost import Cost, is_fill, is_kernel, kernel_cost
from pyopt.analysis.dataflow import behind_views, is_node, outside_kernels, shaped_reads
from pyopt.analysis.work import is_contraction, only_moves_data
from pyopt.dialects.linalg import Structured
from pyopt.interfaces.memory import only_places_elements
from pyopt.ir.core import BlockArgument, Op, Value
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type, spell_size
from pyopt.report.listing import familiar_printer
from pyopt.report.subjects import Subject, Subjects, gist

Arrow: TypeAlias = tuple[int, int]
"""The positions of two nodes; the tail's is the lower."""
_MOST_ROWS, _MOST_READERS = 30, 40


class Node(NamedTuple):
    """An argument or a return has only a function and a name."""

    function: str
    name: str
    kind: str = ""
    gist: str = ""
    shapes: str = ""
    subject: Subject | None = None
    cost: Cost | None = None
    text: str = ""
    op: Op | None = None


def _kind(op: Op) -> str:
    if not isinstance(op, Structured):
        return "data movement" if only_places_elements(op) else "other"
    if not op.is_all_parallel:
        return "contraction" if is_contraction(op) else "reduction"
    return "data movement" if only_moves_data(op) else "elementwise"


def _shape(type: Type) -> str:
    return "x".join([*map(spell_size, type.shape), str(type.element)]) if type.has_rank else str(type)


def _function(op: Op) -> str:
    return next((f"@{name}" for outer in (op, *op.ancestors()) if (name := symbol_name(outer)) is not None), "")


def _longest_paths(count: int, steps: Iterable[Arrow]) -> list[int]:
    lengths = [0] * count
    for start, end in steps:
        lengths[end] = max(lengths[end], lengths[start] + 1)
    return lengths


class Graph:
    """A node for each kernel and each other op that computes a tensor, and for their arguments and returns."""

    def __init__(self, root: Op, subjects: Subjects) -> None:
        self.nodes: list[Node] = []
        self.arrows: list[Arrow] = []
        """In the order of their heads."""
        self._subjects = subjects
        self._printer = familiar_printer(root, subjects)
        self._makers: dict[Value, int] = {}
        for op in outside_kernels(root):
            if is_node(op) and not is_fill(op):
                self._add_op(op)
            elif op.traits & Trait.TERMINATOR and any(shaped_reads(op)):
                self._add(Node(_function(op), op.name.removeprefix("func.")), op)

    def awkward_arrows(self) -> set[Arrow]:
        """Those that would fill the picture and take most of the time to draw, such as a mask's to every layer.

        One is too long if it is so whether each node is drawn as early as it can be, or as late.
        """
        depths = _longest_paths(len(self.nodes), self.arrows)
        heights = _longest_paths(len(self.nodes), [(head, tail) for tail, head in reversed(self.arrows)])
        readers = Counter([tail for tail, _ in self.arrows])
        return {
            (a, b)
            for a, b in self.arrows
            if min(depths[b] - depths[a], heights[a] - heights[b]) > _MOST_ROWS or readers[a] > _MOST_READERS
        }

    def _add_op(self, op: Op) -> None:
        written = op.inits if isinstance(op, Structured) and not op.results else op.results
        subject, cost = self._subjects.find(op), kernel_cost(op) if is_kernel(op) else None
        names = [self._printer.value(result).partition("#")[0] for result in op.results]
        name = subject.value if subject.value and subject.value in names else next(reversed(names), "")
        shapes = ", ".join(dict.fromkeys([_shape(value.type) for value in written]))
        text = self._printer.op(op) if cost or not op.regions else op.name
        number = self._add(Node(_function(op), name, _kind(op), gist(op), shapes, subject, cost, text, op), op)
        self._makers.update(dict.fromkeys(written, number))

    def _add(self, node: Node, op: Op) -> int:
        sources = dict.fromkeys([self._maker(reader.operands[position]) for reader, position in shaped_reads(op)])
        self.arrows += [(source, len(self.nodes)) for source in sources if source is not None]
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _maker(self, value: Value) -> int | None:
        """The node that makes a tensor, or that last wrote a buffer. Constants, fills and empty tensors have none."""
        value = behind_views(value)[0]
        if value not in self._makers and isinstance(value, BlockArgument) and value.owner.parent:
            self._makers[value] = len(self.nodes)
            self.nodes.append(Node(_function(value.owner.parent), self._printer.value(value)))
        return self._makers.get(value)
