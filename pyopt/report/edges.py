"""Follows a program's edges while fusion merges the ops at their ends."""

from __future__ import annotations

from collections import defaultdict

from pyopt.report.findings import Finding, Verdict
from pyopt.report.subjects import Identity, Subject


class Link:
    """An edge of the program as it is now. It stands for the edges that were there before their ends merged."""

    def __init__(self) -> None:
        self.edges: list[tuple[Subject, Subject]] = []
        """(producer, consumer) pairs."""
        self.verdict: Verdict | None = None


class EdgeLedger:
    def __init__(self) -> None:
        self._links: list[Link] = []
        self._merged_into: dict[Identity, Identity] = {}
        self._inputs: defaultdict[Identity, dict[Identity, Link]] = defaultdict(dict)
        self._outputs: defaultdict[Identity, dict[Identity, Link]] = defaultdict(dict)
        self._parts: dict[Identity, dict[Identity, None]] = {}

    def parts(self, op: Identity) -> dict[Identity, None]:
        """The ops that its kernel is made from: those that merged into it, and those of which it took a copy."""
        kernel = self.kernel(op)
        return self._parts.setdefault(kernel, {kernel: None})

    def verdict_between(self, producer: Identity, consumer: Identity) -> Verdict | None:
        """On the edge between their kernels as it is now, which may have come with a copy of another op."""
        link = self._inputs[self.kernel(consumer)].get(self.kernel(producer))
        return link.verdict if link else None

    def kernel(self, op: Identity) -> Identity:
        """One identity for all the ops that have merged with this one."""
        passed = []
        while op in self._merged_into:
            passed.append(op)
            op = self._merged_into[op]
        self._merged_into.update(dict.fromkeys(passed, op))
        return op

    def link(self, producer: Subject, consumer: Subject) -> Link:
        """The link between two ops; if there was none, this is a new edge."""
        source, target = self.kernel(producer.identity), self.kernel(consumer.identity)
        if source not in self._inputs[target]:
            self._connect(source, target, self._new_link()).edges.append((producer, consumer))
        return self._inputs[target][source]

    def fuse(self, producer: Identity, consumer: Identity, *, is_copy: bool) -> None:
        """The consumer now reads what the producer read. Unless it has only a copy, it also stands in for it."""
        source, target = self.kernel(producer), self.kernel(consumer)
        self._inputs[target].pop(source, None)
        self._outputs[source].pop(target, None)
        if is_copy:  # Those edges stay the producer's, and are reported there.
            self.parts(target).update(self.parts(source))
            for earlier in self._inputs[source]:
                self._connect(earlier, target, self._new_link())
        elif source != target:
            for earlier, link in self._inputs.pop(source, {}).items():
                del self._outputs[earlier][source]
                self._connect(earlier, target, link)
            for later, link in self._outputs.pop(source).items():
                del self._inputs[later][source]
                self._connect(target, later, link)
            fewer, more = sorted([self.parts(source), self.parts(target)], key=len)
            more.update(fewer)
            self._parts[target] = more
            self._merged_into[source] = target

    def findings(self) -> list[Finding]:
        return [
            Finding(link.verdict, consumer, producer)
            for link in self._links
            for producer, consumer in link.edges
            if link.verdict
        ]

    def _new_link(self) -> Link:
        self._links.append(Link())
        return self._links[-1]

    def _connect(self, source: Identity, target: Identity, link: Link) -> Link:
        if other := self._inputs[target].get(source):
            other, link = sorted([other, link], key=lambda candidate: len(candidate.edges))
            link.edges += other.edges
            link.verdict, other.edges = link.verdict or other.verdict, []
        self._inputs[target][source] = self._outputs[source][target] = link
        return link
