"""Boils the remarks that patterns make, as often as the driver retries them, down to one final word on each thing."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.analysis.dataflow import VIEWS, behind_views, flows, is_node, readers_past_views
from pyopt.ir.core import Op
from pyopt.passes.pipeline import Instrument, Step
from pyopt.report.edges import EdgeLedger, Link
from pyopt.report.findings import Finding, Verdict
from pyopt.report.subjects import Identity, Subjects, identity
from pyopt.rewrite.observers import Remark


def _is_live(op: Op | None) -> bool:
    return op is None or op.block is not None


class Remarks(Instrument):
    """Fusion's remarks go to the edges between nodes, and all others to the ops that they name."""

    def start(self, root: Op) -> None:
        self.ledger = EdgeLedger()
        self.subjects = Subjects(root)
        self._about_ops: dict[Hashable, Finding] = {}

    def findings(self) -> list[Finding]:
        """In the order of the input."""
        return sorted([*self.ledger.findings(), *self._about_ops.values()], key=lambda finding: finding.position)

    def before(self, step: Step, op: Op) -> None:
        self._pass_name = step.name
        self._missed_links: dict[Link, None] = {}
        self._missed_ops: dict[Hashable, Remark] = {}
        self._fusing: list[tuple[Op, Identity]] = []
        self._links_in(op)

    def after(self, step: Step, op: Op) -> None:
        """A miss stands only if what it is about outlives the pass."""
        remaining = self._links_in(op) if self._missed_links else set()
        for link in self._missed_links:
            if link.verdict and not link.verdict.applied and link not in remaining:
                link.verdict = None
        for key, remark in self._missed_ops.items():
            if not (_is_live(remark.op) and _is_live(remark.producer)):
                del self._about_ops[key]

    def _link(self, producer: Op, consumer: Op) -> Link:
        return self.ledger.link(self.subjects.find(producer), self.subjects.find(consumer))

    def _links_in(self, root: Op) -> set[Link]:
        return {self._link(flow.producer, flow.consumer) for flow in flows(root)}

    def remarked(self, remark: Remark) -> None:
        verdict = Verdict(remark.topic, remark.applied, remark.reason, self._pass_name)
        consumer, producer = remark.op, remark.producer
        if remark.topic != "fuse" or producer is None:
            self._note_op(remark, verdict)
        elif isinstance(consumer, VIEWS):
            self._note_reshape(remark, verdict, consumer, [(producer, op) for op in readers_past_views(consumer)])
        elif isinstance(producer, VIEWS):
            source = behind_views(producer.result)[0].producer
            self._note_reshape(remark, verdict, producer, [(source, consumer)] if source else [])
        else:
            self._note_edge(producer, consumer, verdict)
            if remark.applied:
                self._fusing.append((producer, identity(consumer)))

    def _note_edge(self, producer: Op, consumer: Op, verdict: Verdict) -> None:
        link = self._link(producer, consumer)
        link.verdict = verdict
        self._missed_links[link] = None

    def _note_reshape(self, remark: Remark, verdict: Verdict, reshape: Op, ends: list[tuple[Op, Op]]) -> None:
        """Moving a reshape from between two nodes decides nothing yet. One with no node beyond stands for itself."""
        edges = [(producer, consumer) for producer, consumer in ends if is_node(producer) and is_node(consumer)]
        if not edges and identity(reshape) in self.subjects:
            self._note_op(remark, verdict)
        for producer, consumer in () if remark.applied else edges:
            self._note_edge(producer, consumer, verdict._replace(reason=f"stops at a reshape: {verdict.reason}"))

    def _note_op(self, remark: Remark, verdict: Verdict) -> None:
        """An edge has one reason, but an op may miss several rewrites."""
        op = self.subjects.find(remark.op)
        producer = self.subjects.find(remark.producer) if remark.producer else None
        key = remark.topic, op.identity, producer.identity if producer else remark.reason
        self._missed_ops.pop(key, None)
        if remark.applied or key not in self._about_ops or not self._about_ops[key].verdict.applied:
            self._about_ops[key] = Finding(verdict, op, producer)
            if not remark.applied:
                self._missed_ops[key] = remark

    def rewritten(self, name: str, op: Op) -> None:
        """Merge the fused ops. Only once the rewrite is done does it show whether the producer lives on."""
        for producer, consumer in self._fusing:
            self.ledger.fuse(identity(producer), consumer, is_copy=producer.use_count > 0)
        self._fusing = []
