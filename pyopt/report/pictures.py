"""The report's two graphs, tied to each other and to the remarks."""

from __future__ import annotations

import html
from concurrent.futures import ThreadPoolExecutor

from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument
from pyopt.report.costs import HEADINGS, figures
from pyopt.report.findings import Verdict
from pyopt.report.graph import Graph
from pyopt.report.graphviz import DrawingFault, draw, to_dot
from pyopt.report.remarks import Remarks
from pyopt.report.subjects import Identity, Subject, printable

_LONGEST_ARROW = 30
"""In rows. A mask that every layer reads would otherwise fill the picture, and take most of the time to draw."""


class _Side:
    """The graphs of the input's sections, or of the output's."""

    def __init__(self, letter: str) -> None:
        self.letter = letter
        self.dots: list[str] = []
        self.ids: dict[Identity, str] = {}

    def draw(self) -> str:
        try:
            return draw("".join(self.dots))
        except DrawingFault as fault:
            return f'<p class="notice">{html.escape(str(fault))}</p>'


class Pictures(Instrument):
    def __init__(self, remarks: Remarks) -> None:
        self.remarks = remarks
        self._input, self._output = _Side("i"), _Side("o")
        self._nodes: dict[str, object] = {}
        self._arrows: dict[str, object] = {}
        self._kernels: dict[Identity, int] = {}

    def start(self, root: Op) -> None:
        self._first = Graph(root, self.remarks.subjects)

    def finish(self, root: Op) -> None:
        kernel = self.remarks.ledger.kernel
        edges = {
            (producer.identity, op.identity): verdict
            for verdict, op, producer in self.remarks.ledger.findings()
            if producer
        }
        left = {(kernel(tail), kernel(head)): verdict for (tail, head), verdict in edges.items() if not verdict.applied}
        self._add(self._input, self._first, edges)
        self._add(self._output, Graph(root, self.remarks.subjects), left)

    def _add(self, side: _Side, graph: Graph, verdicts: dict[tuple[Identity, Identity], Verdict]) -> None:
        prefix, ends, labels = f"{side.letter}{len(side.dots)}_", {}, {}
        for number, node in enumerate(graph.nodes):
            if subject := node.subject:
                kernel = self.remarks.ledger.kernel(subject.identity)
                ends[number] = kernel if side is self._output else subject.identity
                side.ids[subject.identity] = f"{prefix}{number}"
                self._nodes[f"{prefix}{number}"] = {
                    "kernel": self._kernels.setdefault(kernel, len(self._kernels)),
                    "value": node.name,
                    "gist": node.gist,
                    "places": [printable(str(place)) for place in (subject.place, subject.origin) if place],
                    "cost": list(zip(HEADINGS, figures(node.cost), strict=True))[1:] if node.cost else [],
                    "text": node.text,
                }
        for tail, head in graph.arrows:
            if tail in ends and head in ends and (verdict := verdicts.get((ends[tail], ends[head]))):
                self._arrows[f"{prefix}{tail}-{head}"] = {
                    "from": f"{prefix}{tail}",
                    "to": f"{prefix}{head}",
                    "applied": verdict.applied,
                    "outcome": verdict.outcome,
                    "reason": verdict.reason,
                }
                if side is self._output:
                    labels[tail, head] = verdict.reason.partition(";")[0]
        side.dots.append(to_dot(graph, prefix, labels, graph.arrows_longer_than(_LONGEST_ARROW)))

    def input_node(self, subject: Subject | None) -> str:
        """The id of the op's node, or nothing."""
        return self._input.ids.get(subject.identity, "") if subject else ""

    def output_node(self, subject: Subject) -> str:
        return self._output.ids.get(subject.identity, "")

    def draw(self) -> list[str]:
        """The HTML of the two pictures."""
        with ThreadPoolExecutor() as pool:
            return list(pool.map(_Side.draw, [self._input, self._output]))

    def data(self) -> object:
        """What page.js knows of the nodes and arrows, by their ids."""
        return {"nodes": self._nodes, "arrows": self._arrows}
