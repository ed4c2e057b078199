"""The report's two graphs, tied to each other and to the remarks."""

from __future__ import annotations

import html
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument
from pyopt.report.costs import HEADINGS, figures
from pyopt.report.findings import Verdict
from pyopt.report.graph import Graph, Node
from pyopt.report.graphviz import DrawingFault, draw, to_dot
from pyopt.report.remarks import Remarks
from pyopt.report.subjects import Identity, Subject, printable

_MOST_NODES = 1200
"""In one picture. The time that `dot` takes grows much faster than the graph."""


class _Side:
    """The graphs of the input's sections, or of the output's."""

    def __init__(self, letter: str) -> None:
        self.letter = letter
        self.dots: list[str] = []
        self.room = _MOST_NODES
        """For more nodes; it is negative once some are left out."""

    def draw(self) -> str:
        note = f'<p class="notice">The last {-self.room} nodes are not drawn. Search still finds them.</p>'
        try:
            return draw("".join(self.dots)) + (note if self.room < 0 else "")
        except DrawingFault as fault:
            return f'<p class="notice">{html.escape(str(fault))}</p>'


class Pictures(Instrument):
    def __init__(self, remarks: Remarks) -> None:
        self.remarks = remarks
        self._input, self._output = _Side("i"), _Side("o")
        self._nodes: dict[str, dict[str, object]] = {}
        self._arrows: dict[str, object] = {}
        self._input_ids: dict[Identity, str] = {}
        self._ids: dict[Op, str] = {}
        """Of the output's nodes."""
        self._parts: dict[str, list[str]] = {}
        """For each of those, the input's nodes that it is made from."""

    def start(self, root: Op) -> None:
        self._first = Graph(root, self.remarks.subjects)

    def finish(self, root: Op) -> None:
        ledger, last = self.remarks.ledger, Graph(root, self.remarks.subjects)
        edges = {(producer.identity, op.identity): verdict for verdict, op, producer in ledger.findings() if producer}

        def still_missed(producer: Identity, consumer: Identity) -> Verdict | None:
            verdict = ledger.verdict_between(producer, consumer)
            return verdict if verdict and not verdict.applied else None

        for id, node in self._add(self._input, self._first, lambda *edge: edges.get(edge)):
            assert node.subject
            self._input_ids[node.subject.identity] = id
        for id, node in self._add(self._output, last, still_missed):
            assert node.subject and node.op
            self._ids[node.op] = id
            parts = ledger.parts(node.subject.identity)
            self._parts[id] = [self._input_ids[part] for part in parts if part in self._input_ids]
        self._add_absorbed_parts([self._ids[node.op] for node in last.nodes if node.op])

    def _add_absorbed_parts(self, kernels: list[str]) -> None:
        """An op that no fusion explains and no kernel holds, such as a step of a softmax, went into its readers."""
        homes: defaultdict[str, list[str]] = defaultdict(list)
        for kernel in kernels:
            for part in self._parts[kernel]:
                homes[part].append(kernel)
        fused = set(homes)
        for tail, head in reversed(self._first.arrows):
            producer, consumer = self._first.nodes[tail].subject, self._first.nodes[head].subject
            if producer and consumer and (part := self.input_node(producer)) not in fused:
                for kernel in homes[self.input_node(consumer)]:
                    if kernel not in homes[part]:
                        homes[part].append(kernel)
                        self._parts[kernel].append(part)

    def _add(
        self, side: _Side, graph: Graph, verdict_on: Callable[[Identity, Identity], Verdict | None]
    ) -> list[tuple[str, Node]]:
        """Gives the nodes that are ops, with their ids."""
        prefix, added, labels = f"{side.letter}{len(side.dots)}_", [], {}
        for number, node in enumerate(graph.nodes):
            if subject := node.subject:
                added.append((f"{prefix}{number}", node))
                self._nodes[f"{prefix}{number}"] = {
                    "value": node.name,
                    "gist": node.gist,
                    "kind": node.kind,
                    "line": subject.place and subject.place.line,
                    "places": [printable(str(place)) for place in (subject.place, subject.origin) if place],
                    "cost": list(zip(HEADINGS, figures(node.cost), strict=True))[1:] if node.cost else [],
                    "text": node.text,
                }
        for tail, head in graph.arrows:
            producer, consumer = graph.nodes[tail].subject, graph.nodes[head].subject
            if producer and consumer and (verdict := verdict_on(producer.identity, consumer.identity)):
                self._arrows[f"{prefix}{tail}-{head}"] = {
                    "from": f"{prefix}{tail}",
                    "to": f"{prefix}{head}",
                    "applied": verdict.applied,
                    "outcome": verdict.outcome,
                    "reason": verdict.reason,
                }
                if side is self._output:
                    labels[tail, head] = verdict.reason.partition(";")[0]
        side.dots.append(to_dot(graph, prefix, labels, graph.awkward_arrows(), max(side.room, 0)))
        side.room -= len(graph.nodes)
        return added

    def input_node(self, subject: Subject | None) -> str:
        """The id of the op's node, or nothing."""
        return self._input_ids.get(subject.identity, "") if subject else ""

    def output_node(self, op: Op) -> tuple[str, object]:
        """The id of the op's node and its name, or nothing."""
        return (self._ids[op], self._nodes[self._ids[op]]["value"]) if op in self._ids else ("", "")

    def draw(self) -> list[str]:
        """The HTML of the two pictures."""
        with ThreadPoolExecutor() as pool:
            return list(pool.map(_Side.draw, [self._input, self._output]))

    def data(self) -> object:
        """What page.js knows of the nodes and arrows, by their ids."""
        return {"nodes": self._nodes, "arrows": self._arrows, "parts": self._parts}
