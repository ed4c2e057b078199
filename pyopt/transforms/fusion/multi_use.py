"""Fuses an elementwise producer into its first user, and lets the fused op serve its other users too."""

from __future__ import annotations

from pyopt.dialects.linalg import Generic
from pyopt.ir.core import Op
from pyopt.ir.dominance import in_block_order, is_available
from pyopt.rewrite.observers import accept, decline, rewritten
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.fusion.elementwise import Fuser, FusionCandidate


def _edges(producer: Generic, consumer: Generic) -> list[FusionCandidate]:
    positions = [position for position, value in enumerate(consumer.inputs) if value.producer is producer]
    return [FusionCandidate(consumer, position, producer) for position in positions]


def _obstacle(producer: Generic, consumer: Generic, fuser: Fuser) -> str | None:
    if producer.block is not consumer.block:
        return "the producer is in another block"
    if producer.loop_count != consumer.loop_count:
        return "the loops differ"
    for user, position in [use for result in producer.results for use in result.uses]:
        if user is consumer and position >= consumer.input_count:
            return "the consumer also writes into the producer's result"
        if user is not consumer and not is_available(consumer.results[0], user):
            return "the consumer is not the producer's first user"
    return next(filter(None, map(fuser.obstacle, _edges(producer, consumer))), None)


def _find_chains(root: Op, control: Control, fuser: Fuser) -> dict[Generic, list[Generic]]:
    """For each last consumer, the producers that will join it. Each op takes one producer at most."""
    chains: dict[Generic, list[Generic]] = {}
    last_of: dict[Generic, Generic] = {}
    for consumer in reversed(root.walk()):
        if not (isinstance(consumer, Generic) and consumer.is_all_parallel and consumer.results):
            continue
        for position, value in enumerate(consumer.inputs):
            producer = value.producer
            if not isinstance(producer, Generic) or producer in last_of:
                continue
            if reason := _obstacle(producer, consumer, fuser):
                decline("fuse", reason, consumer, producer)
                continue
            if reason := control(consumer, position):
                decline("fuse", reason, consumer, producer)
            else:
                last_of[producer] = last_of.get(consumer, consumer)
                chains.setdefault(last_of[producer], []).append(producer)
            break
    return chains


def fuse_multi_use_producers(root: Op, control: Control) -> bool:
    """One round over the ops in `root`; False if nothing fused. Unused results and ops stay for a later clean-up.

    Legal where plain elementwise fusion is. A later user keeps the producer unless the fused op makes all it reads.
    """
    fuser, rewriter = Fuser(share=True), Rewriter()
    chains = _find_chains(root, control, fuser)
    for consumer, producers in reversed(chains.items()):
        for producer in reversed(in_block_order(producers)):
            while (edges := _edges(producer, consumer)) and not fuser.obstacle(edges[0]):
                accept("fuse", "elementwise producer, with its other users", consumer, producer)
                rewriter.before(consumer)
                rewriter.location = consumer.location
                consumer = fuser.fuse(edges[0], rewriter)
                rewritten("fuse_multi_use_producers", consumer)
    return bool(chains)
