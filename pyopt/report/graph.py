"""The graph of a program's kernels, in Graphviz's DOT."""

from __future__ import annotations

import html
import sys
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pyopt.analysis.cost import Cost, is_fill, is_kernel, kernel_cost
from pyopt.analysis.dataflow import behind_views, is_node, shaped_reads
from pyopt.analysis.work import is_contraction, only_moves_data
from pyopt.dialects.linalg import Structured
from pyopt.ir.core import BlockArgument, Op, Value
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import ShapedType, Type, spell_size
from pyopt.report.costs import spell_count
from pyopt.report.listing import steady_printer
from pyopt.report.subjects import Subject, gist, printable
from pyopt.syntax.aliases import Aliases
from pyopt.syntax.printer import PrintOptions

COLOURS = {
    "contraction": ("#d6e6ff", "#3b72c4"),
    "reduction": ("#e9ddfb", "#8257c9"),
    "elementwise": ("#d8f3e3", "#2f9160"),
    "data movement": ("#fdf0cf", "#b98a1b"),
    "other": ("#eef0f3", "#7b8494"),
}
"""The fill and the outline of each kind of node."""
_LONGEST_LINE = 40
_LABEL_WIDTH = 30
_QUICK_LAYOUT_ABOVE = 300


class Node(NamedTuple):
    function: str
    kind: str | None
    """One of `COLOURS`; None for an argument or a return."""
    title: str
    lines: list[str]
    subject: Subject | None = None
    cost: Cost | None = None
    text: str = ""


def _kind(op: Op) -> str:
    if not isinstance(op, Structured):
        return "data movement" if op.dialect == "tensor" else "other"
    if not op.is_all_parallel:
        return "contraction" if is_contraction(op) else "reduction"
    return "data movement" if only_moves_data(op) else "elementwise"


def _shape(type: Type) -> str:
    return "x".join([*map(spell_size, type.shape), str(type.element)]) if type.has_rank else str(type)


def _function(op: Op) -> str:
    return next((f"@{name}" for outer in (op, *op.ancestors()) if (name := symbol_name(outer)) is not None), "")


class Graph:
    """A snapshot: a node for each kernel and each other op that computes a tensor, and for arguments and returns."""

    def __init__(self, root: Op) -> None:
        self.nodes: list[Node] = []
        self.arrows: dict[tuple[int, int], None] = {}
        """Pairs of positions in `nodes`."""
        self._printer = steady_printer(root, PrintOptions(local_scope=True, elide_above=8), Aliases())
        self._makers: dict[Value, int] = {}
        for op in root.walk():
            if is_node(op) and not is_fill(op):
                self._add_op(op)
            elif op.traits & Trait.TERMINATOR and op.parent and not is_kernel(op.parent) and any(shaped_reads(op)):
                self._add(Node(_function(op), None, op.name.removeprefix("func."), []), op)

    def _add_op(self, op: Op) -> None:
        written = op.inits if isinstance(op, Structured) and not op.results else op.results
        cost = kernel_cost(op) if is_kernel(op) else None
        name = f"%{op.result.name}  " if op.results else ""
        lines = [name + ", ".join(dict.fromkeys([_shape(value.type) for value in written]))]
        if cost and cost.heavy:
            lines.append(f"heavy math: {'>= ' * cost.dynamic}{spell_count(cost.heavy)}")
        text = self._printer.op(op) if cost or not op.regions else op.name
        number = self._add(Node(_function(op), _kind(op), gist(op), lines, Subject.of(op), cost, text), op)
        self._makers.update({behind_views(value)[0]: number for value in written})

    def _add(self, node: Node, op: Op) -> int:
        sources = [self._maker(reader.operands[position]) for reader, position in shaped_reads(op)]
        self.arrows.update({(source, len(self.nodes)): None for source in sources if source is not None})
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _maker(self, value: Value) -> int | None:
        """The node that makes a tensor, or that last wrote a buffer. Constants, fills and empty tensors have none."""
        value = behind_views(value)[0]
        owner = value.owner.parent if isinstance(value, BlockArgument) else None
        if value not in self._makers and owner is not None and isinstance(value.type, ShapedType):
            self._makers[value] = len(self.nodes)
            self.nodes.append(Node(_function(owner), None, f"%{value.name}", []))
        return self._makers.get(value)

    def to_dot(self, prefix: str = "n", labels: Mapping[tuple[int, int], str] | None = None) -> str:
        """Node i has the id `<prefix><i>`, and the arrow from i to j has `<prefix><i>-<j>`."""
        functions: defaultdict[str, list[str]] = defaultdict(list)
        for number, node in enumerate(self.nodes):
            functions[node.function].append(f'    {prefix}{number} [id="{prefix}{number}", {_look(node)}];')
        lines = [
            "digraph kernels {",
            '  graph [fontname="Helvetica", fontsize=12, nodesep=0.2, ranksep=0.25, bgcolor=transparent];',
            '  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", height=0, margin="0.1,0.05"];',
            '  edge [fontname="Helvetica", fontsize=9, color="#7b8494", arrowsize=0.6];',
            *["  graph [nslimit=2, mclimit=0.2];"] * (len(self.nodes) > _QUICK_LAYOUT_ABOVE),
        ]
        for number, (function, members) in enumerate(functions.items()):
            frame = f'    label=<{_text(function) or " "}>; labeljust=l; color="#d5d9e0"; style=rounded;'
            lines += [f"  subgraph cluster{number} {{", frame, *members, "  }"]
        for tail, head in self.arrows:
            rows = textwrap.wrap((labels or {}).get((tail, head), ""), _LABEL_WIDTH)
            label = "".join([f' {_text(row)}<br align="left"/>' for row in rows])
            attributes = f'id="{prefix}{tail}-{head}"' + f", label=<{label}>" * bool(label)
            lines.append(f"  {prefix}{tail} -> {prefix}{head} [{attributes}];")
        return "\n".join([*lines, "}\n"])


def _text(text: str) -> str:
    """For an HTML-like label, in which Graphviz still expands backslashes."""
    short = text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 3]}..."
    return html.escape(printable(short)).replace("\\", "\\\\")


def _look(node: Node) -> str:
    if node.kind is None:
        return f'label=<{_text(node.title)}>, shape=plain, style="", fontsize=10, fontcolor="#5b6472"'
    fill, outline = COLOURS[node.kind]
    details = "".join([f'<br/><font point-size="10">{_text(line)}</font>' for line in node.lines if line])
    return f'label=<<b>{_text(node.title)}</b>{details}>, fillcolor="{fill}", color="{outline}"'


def view_op_graph(root: Op) -> None:
    """Print the kernel graph to standard error as Graphviz DOT: one node for each kernel, not each scalar op."""
    print(Graph(root).to_dot(), end="", file=sys.stderr)
