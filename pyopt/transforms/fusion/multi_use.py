"""Fuses an elementwise producer into its first user, and lets the fused op serve its other users too."""

from __future__ import annotations

from pyopt.analysis.bodies import may_access_memory
from pyopt.dialects.linalg import Generic
from pyopt.ir.core import Op
from pyopt.ir.dominance import is_available
from pyopt.ir.traits import Trait
from pyopt.rewrite.constants import ConstantPool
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
        if user is not consumer and not any(is_available(result, user) for result in consumer.results):
            return "the consumer is not the producer's first user"
    shared = [result for result in producer.results if any(user is not consumer for user, _ in result.uses)]
    for edge in _edges(producer, consumer):
        if reason := fuser.obstacle(edge):
            return reason
        if not all(map(edge.makes_whole, shared)):
            return "the fused op would not compute all that the other users read"
    return None


def _find_pairs(root: Op, control: Control, fuser: Fuser) -> list[tuple[Generic, Generic]]:
    """Producers and their consumers, from the top. An op is in one pair at most."""
    pairs, paired = [], set()
    for consumer in root.walk_post_order():
        if not (isinstance(consumer, Generic) and consumer.is_all_parallel):
            continue
        for position, value in enumerate(consumer.inputs):
            producer = value.producer
            if not isinstance(producer, Generic) or producer in paired:
                continue
            if reason := _obstacle(producer, consumer, fuser) or control(consumer, position):
                decline("fuse", reason, consumer, producer)
                continue
            pairs.append((producer, consumer))
            paired |= {producer, consumer}
            break
    return pairs


def _fuse(edge: FusionCandidate, fuser: Fuser, rewriter: Rewriter) -> Generic:
    """As in IREE, a consumer that asserts stays behind for that alone. Any other effect must not happen twice."""
    consumer, operands = edge.consumer, list(edge.consumer.operands)
    if fuser.is_effect_free(consumer) or may_access_memory(consumer):
        return fuser.fuse(edge, rewriter)
    shared = [(index, result) for index, result in enumerate(edge.kept_results) if edge.makes_whole(result)]
    leftover = consumer.clone()
    leftover.set_operands(())  # The fusion must not count it as a user.
    fused = fuser.fuse(edge, rewriter)
    taken_over = {result: fused.results[index] for index, result in shared}
    leftover.set_operands([taken_over.get(value, value) for value in operands])
    rewriter.after(fused)
    rewriter.insert(leftover)
    return fused


def fuse_multi_use_producers(root: Op, control: Control) -> bool:
    """One round over the ops in `root`; False if nothing fused. Unused results and ops stay for a later clean-up.

    Legal where plain elementwise fusion is. The fused op must also compute all that the other users read.
    """
    fuser, rewriter = Fuser(share=True, leave_producers=True), Rewriter()
    pairs = _find_pairs(root, control, fuser)
    constants = ConstantPool(rewriter)
    for op in root.walk_post_order() if pairs else ():
        if op.traits & Trait.CONSTANT:  # Their final order is the one that they have before any body moves.
            constants.keep(op)
    for producer, consumer in pairs:
        while (edges := _edges(producer, consumer)) and not fuser.obstacle(edges[0]):
            accept("fuse", "elementwise producer, with its other users", consumer, producer)
            rewriter.before(consumer)
            rewriter.location = consumer.location
            consumer = _fuse(edges[0], fuser, rewriter)
            rewritten("fuse_multi_use_producers", consumer)
    return bool(pairs)
