"""Writes a graph in Graphviz's DOT, and has `dot` draw it."""

from __future__ import annotations

import html
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from collections.abc import Container, Mapping
from itertools import takewhile

from pyopt.ir.core import Op
from pyopt.report.costs import spell_count
from pyopt.report.graph import Arrow, Graph, Node
from pyopt.report.subjects import Subjects, printable

COLOURS = {
    "contraction": ("#d6e6ff", "#3b72c4"),
    "reduction": ("#e9ddfb", "#8257c9"),
    "elementwise": ("#d8f3e3", "#2f9160"),
    "data movement": ("#fdf0cf", "#b98a1b"),
    "other": ("#eef0f3", "#7b8494"),
}
"""The fill and the outline of each kind of node."""
_DEFAULTS = [
    'graph [fontname="Helvetica", fontsize=11, nodesep=0.2, ranksep=0.25, bgcolor=transparent];',
    'node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", height=0, margin="0.14,0.05"];',
    'edge [fontname="Helvetica", fontsize=9, color="#7b8494", arrowsize=0.6];',
]
_LONGEST_LINE = 40
_LABEL_WIDTH = 24
_PATIENCE_SECONDS = 30


def _text(text: str) -> str:
    """For an HTML-like label, in which Graphviz still expands backslashes, and which may not be empty."""
    short = text if len(text) <= _LONGEST_LINE else f"{text[: _LONGEST_LINE - 3]}..."
    return html.escape(printable(short)).replace("\\", "\\\\") or " "


def _name_only(name: str) -> str:
    return f'label=<{_text(name)}>, shape=plain, style="", fontsize=10, fontcolor="#5b6472"'


def _look(node: Node) -> str:
    if not node.kind:
        return _name_only(node.name)
    lines = [f"{node.name}  {node.shapes}".strip()]
    if node.cost and node.cost.heavy:
        lines.append(f"heavy math: {'>= ' if node.cost.dynamic else ''}{spell_count(node.cost.heavy)}")
    details = "".join([f'<br/><font point-size="10">{_text(line)}</font>' for line in lines])
    fill, outline = COLOURS[node.kind]
    return f'label=<<b>{_text(node.gist)}</b>{details}>, fillcolor="{fill}", color="{outline}"'


def to_dot(
    graph: Graph,
    prefix: str = "n",
    labels: Mapping[Arrow, str] = {},
    cut: Container[Arrow] = (),
    node_limit: int | None = None,
) -> str:
    """Node i has the id `<prefix>i`, and an arrow `<prefix>i-j`. A cut one starts at a name, `<prefix>i-j-from`."""
    nodes = graph.nodes[:node_limit]
    functions: defaultdict[str, list[str]] = defaultdict(list)
    for number, node in enumerate(nodes):
        functions[node.function].append(f'  {prefix}{number} [id="{prefix}{number}", {_look(node)}];')
    arrows = []
    for tail, head in takewhile(lambda arrow: arrow[1] < len(nodes), graph.arrows):
        id, start = f"{prefix}{tail}-{head}", f"{prefix}{tail}"
        if (tail, head) in cut:
            start = f'"{id}"'
            stub = f'  {start} [id="{id}-from", {_name_only(f"from {graph.nodes[tail].name}")}];'
            functions[graph.nodes[head].function].append(stub)
        rows = textwrap.wrap(labels.get((tail, head), ""), _LABEL_WIDTH)
        label = "".join([f'  {_text(row)}<br align="left"/>' for row in rows])
        arrows.append(f'{start} -> {prefix}{head} [id="{id}"{f", label=<{label}>" if label else ""}];')
    lines = [*_DEFAULTS]
    for number, (function, members) in enumerate(functions.items()):
        frame = f'  label=<{_text(function)}>; labeljust=r; color="#d5d9e0"; style=rounded;'
        lines += [f"subgraph cluster{number} {{", frame, *members, "}"]
    return "digraph kernels {\n" + "".join([f"  {line}\n" for line in lines + arrows]) + "}\n"


def view_op_graph(root: Op) -> None:
    """Print the kernel graph to standard error as Graphviz DOT: one node for each kernel, not each scalar op."""
    sys.stderr.write(to_dot(Graph(root, Subjects())))


class DrawingFault(Exception):
    """Says why there is no picture, and what to do about it."""


def draw(dot: str) -> str:
    """An `<svg>` element for each graph in the text."""
    try:
        result = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, timeout=_PATIENCE_SECONDS)
    except OSError:
        ways = "'apt install graphviz', 'brew install graphviz' or 'conda install graphviz'"
        raise DrawingFault(f"Drawing needs Graphviz's dot on PATH. Get it with {ways}, and run pyopt again.") from None
    except subprocess.TimeoutExpired:
        message = f"Graphviz's dot took over {_PATIENCE_SECONDS} s. --view-op-graph prints the graph for it to draw."
        raise DrawingFault(message) from None
    if result.returncode:
        raise DrawingFault(f"Graphviz's dot failed: {result.stderr.decode(errors='replace').strip()}")
    svg = "".join(re.findall(r"<svg.*?</svg>", result.stdout.decode(), re.S))
    # The titles would show node ids on hover, and these ids would repeat from graph to graph.
    return re.sub(r'<!--.*?-->\n|<title>.*?</title>\n?|(?<=<g) id="(?:graph|clust|page)[^"]*"', "", svg)
