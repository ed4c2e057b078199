"""The no-recompute policy: which legal fusions lower the cost, and in what order to try them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from pyopt.analysis.weights import is_dequantised, is_weight
from pyopt.analysis.work import (
    Reshape,
    behind_reshapes,
    is_batched,
    is_contraction,
    is_heavy,
    only_moves_data,
    only_widens,
    reads_per_element,
)
from pyopt.dialects import tensor
from pyopt.dialects.linalg import REDUCTION, Generic, Structured
from pyopt.interfaces.scalars import added_product, is_arithmetic, is_library_call
from pyopt.ir.core import Op
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.collapsing import collapsing_patterns
from pyopt.transforms.fusion.constants import inline_constant_input, read_fill_value
from pyopt.transforms.fusion.elementwise import Fuser, FusionCandidate
from pyopt.transforms.fusion.expansion import expansion_patterns
from pyopt.transforms.fusion.scheduling import plan_hoist
from pyopt.transforms.fusion.siblings import SiblingEdge, fold_transpose_into_producer, siblings_before

_MOST_OPERANDS = 64
_MOST_USES = 32
_MOST_SIBLINGS = 6
"""Past these, a fusion gains little and would make the pass quadratic."""
_LATER = "left to elementwise fusion"
_NO_GAIN = "moving the reshape would let nothing more fuse"

Objection = Callable[[Structured, Structured, int], "str | None"]
"""Given a producer, its consumer and the operand between them: why not to fuse them, or None."""


def _waste(producer: Structured, consumer: Structured, position: int) -> str | None:
    """Why computing the producer inside the consumer would cost more, if it would."""
    if only_moves_data(producer):
        if is_contraction(consumer) and not (
            producer.input_count and all(m.is_projected_permutation for m in producer.maps)
        ):
            return "the consumer would no longer be a plain contraction"
        if _scatters_batches(producer, consumer, position):
            return "each batch's matrix, which is read many times, would no longer lie together"
        return None
    times = reads_per_element(consumer, position)
    if times != 1:
        name = max(producer.body.ops, key=lambda op: (is_heavy(op), is_library_call(op), is_arithmetic(op))).name
        return f"would evaluate {name} {'many' if times == DYNAMIC else times} times over"
    if is_contraction(consumer):
        return "the consumer would no longer be a plain contraction"
    if _sums_products(consumer) and producer.index_ops:
        return "an index in the body would keep the contraction from being vectorised"
    return None if producer.block is consumer.block else "the consumer is in another block"


def _scatters_batches(copy: Structured, consumer: Structured, position: int) -> bool:
    """Whether the copy is a transpose that brings a batch axis forward, as splitting attention's heads does."""
    if len(copy.maps) != 2 or not all(map.is_permutation for map in copy.maps) or not is_batched(consumer):
        return False
    read, written = (map.bare_dims for map in copy.maps)
    return read[:-2] != written[:-2] and reads_per_element(consumer, position) != 1


def _sums_products(op: Structured) -> bool:
    """A contraction, though it may compute its factors first."""
    if op.is_all_parallel or len(op.results) != 1 or added_product(op.yielded[0].producer) is None:
        return False
    summed = {loop for loop, iterator in enumerate(op.iterators) if iterator == REDUCTION}
    return len({map.used_dims for map in op.maps[: op.input_count] if map.used_dims & summed}) > 1


def _more_than_reading(producer: Structured, consumer: Structured, position: int, max_rows: int = 1) -> str | None:
    """Why the producer is not just a way for the consumer to read a tensor, if it is not.

    Data movement is, and so is the widening of a weight. A dequantisation is if the matmul has at most `max_rows`
    rows: the wide tensor then never goes through memory.
    """
    if only_moves_data(producer):
        return _waste(producer, consumer, position)
    operand = consumer.operands[position]
    if not (_sums_products(consumer) and producer.block is consumer.block):
        return _LATER
    if only_widens(producer) and is_weight(operand):
        return None
    is_cheap = not producer.index_ops and not any(map(is_heavy, producer.body.ops))
    has_few_rows = 0 < reads_per_element(consumer, position) <= max_rows
    return None if is_cheap and has_few_rows and is_dequantised(operand) else _LATER


def _is_cheap_to_copy(producer: Generic) -> bool:
    return len(producer.results) == 1 and (only_moves_data(producer) or only_widens(producer))


def _plan(edge: FusionCandidate, fuser: Fuser, several_uses: bool) -> list[Op] | str:
    """The ops to hoist first (see `plan_hoist`), or why the edge stays as it is."""
    producer, consumer = edge.producer, edge.consumer
    if len(producer.operands) + len(consumer.operands) > _MOST_OPERANDS:
        return f"more than {_MOST_OPERANDS} operands"
    if not (fuser.is_effect_free(producer) or edge.repeats_producer_exactly):
        return "an assert in the producer might not run"
    uses = producer.use_count
    if uses == len(edge.positions) or (edge.positions and _is_cheap_to_copy(producer)):
        return []
    if not several_uses or uses > _MOST_USES:
        return f"{uses} uses"
    if producer.is_all_parallel and not consumer.is_all_parallel:
        return f"{uses} uses, and back ends want a reduction to write only its totals, as in a normalisation"
    if sum(value.producer is producer for value in consumer.operands) > len(edge.positions):
        return "the consumer also reads other elements of the producer"
    if not edge.repeats_producer_exactly:
        return f"{uses} uses, and the consumer reads only a part"
    return plan_hoist(producer, consumer)


def _carry_out(edge: FusionCandidate, hoisted: Sequence[Op], fuser: Fuser, rewriter: Rewriter) -> None:
    for op in hoisted[:-1]:
        rewriter.move_before(op, hoisted[-1])
    rewriter.before(edge.consumer)
    fuser.fuse(edge, rewriter)


def _producer_fusion(several_uses: bool, objection: Objection = _waste) -> Pattern:
    sharing, copying = Fuser(share=True, move_asserts=True), Fuser()

    @pattern(Generic)
    def fuse_without_recomputing(consumer: Generic, rewriter: Rewriter) -> bool:
        """Fuse a legal edge if no arithmetic then runs more often and no cycle forms."""
        for position, value in enumerate(consumer.inputs):
            producer = value.producer
            if not isinstance(producer, Generic):
                continue
            edge = FusionCandidate(consumer, position, producer)
            fuser = copying if _is_cheap_to_copy(producer) else sharing
            reason = edge.obstacle() or objection(producer, consumer, position)
            if not reason:
                edge.absorb_aligned_inputs()
            plan = reason or fuser.obstacle(edge) or _plan(edge, fuser, several_uses)
            if isinstance(plan, str):
                if plan != _LATER:
                    decline("fuse", plan, consumer, producer)
                continue
            accept("fuse", "data movement" if only_moves_data(producer) else "elementwise producer", consumer, producer)
            _carry_out(edge, plan, fuser, rewriter)
            return True
        return False

    return fuse_without_recomputing


def _could_share_loops(op: Generic) -> bool:
    """Work on weights alone stays apart, for a back end to do ahead of time."""
    if not op.use_count or only_moves_data(op) or is_contraction(op) or _sums_products(op):
        return False
    return not is_weight(op.results[0])


def _sibling_fusion(reductions_only: bool) -> Pattern:
    fuser = Fuser(share=True)

    @pattern(Generic)
    def fuse_siblings(op: Generic, rewriter: Rewriter) -> bool:
        """Two independent ops that read one producer over the same loops share those loops."""
        if (reductions_only and op.is_all_parallel) or not _could_share_loops(op):
            return False
        for sibling in islice(filter(_could_share_loops, siblings_before(op, _MOST_USES)), _MOST_SIBLINGS):
            edge = SiblingEdge(op, sibling)
            plan = fuser.obstacle(edge) or _plan(edge, fuser, True)
            if not isinstance(plan, str):
                accept("fuse", "siblings over the same loops", op, sibling)
                _carry_out(edge, plan, fuser, rewriter)
                return True
        return False

    return fuse_siblings


def _readers(reshape: Op) -> list[tuple[Op, int]]:
    """The uses of a reshape, looking through further ones."""
    found: list[tuple[Op, int]] = []
    pending = [reshape]
    while pending and len(found) < _MOST_USES:
        for use in list(pending.pop().result.uses)[:_MOST_USES]:
            if isinstance(use[0], Reshape):
                pending.append(use[0])
            else:
                found.append(use)
    return found


def _splits_a_sum(op: Structured, position: int) -> bool:
    """Whether moving the reshape that makes this operand past the op would split a reduction loop."""
    reshape, loops = op.operands[position].producer, op.maps[position].result_dims
    if not isinstance(reshape, tensor.CollapseShape):
        return False
    split = [loop for loop, group in zip(loops, reshape.groups, strict=True) if len(group) > 1]
    return any(loop is not None and op.iterators[loop] == REDUCTION for loop in split)


def _kept_apart(producer: Op | None, consumer: Op, position: int) -> str | None:
    """Why the two would not fuse even if no reshape lay between them, if they would not."""
    if not (isinstance(producer, Generic) and isinstance(consumer, Generic) and position < consumer.input_count):
        return _NO_GAIN
    if (is_contraction(consumer) or _sums_products(consumer)) and _splits_a_sum(consumer, position):
        return "back ends want a contraction's sum in one loop"
    if producer.is_all_parallel:
        return _waste(producer, consumer, position)
    transposes = only_moves_data(consumer) and all(map.is_permutation for map in consumer.maps)
    return None if producer.use_count == 1 and transposes and not is_batched(producer) else "producer has a reduction"


def _frees_an_edge(op: Op, position: int) -> str | None:
    """Move a reshape only if it keeps apart two ops that could fuse."""
    value = op.operands[position]
    if isinstance(op, Reshape):
        reasons = [_kept_apart(value.producer, *use) for use in _readers(op)]
        return None if None in reasons else reasons[0] if len(set(reasons)) == 1 else _NO_GAIN
    return _kept_apart(behind_reshapes(value), op, position)


def _frees_an_edge_without_dividing(op: Op, position: int) -> str | None:
    merged = op.operands[position].producer if isinstance(op, Reshape) else op
    if isinstance(merged, Generic) and merged.index_ops:
        return "merging loops would add divisions to recover linalg.index"
    return _frees_an_edge(op, position)


def _sparing_contractions(inner: Pattern) -> Pattern:
    return inner._replace(rewrite=lambda op, rewriter: not is_contraction(op) and inner.rewrite(op, rewriter))


def _frees_a_dequantisation(op: Op, position: int) -> str | None:
    producer = behind_reshapes(op.operands[position])
    if isinstance(op, Generic) and isinstance(producer, Generic) and not only_moves_data(producer):
        is_read_once = _sums_products(op) and reads_per_element(op, position) == 1
        return _more_than_reading(producer, op, position) if is_read_once and producer.is_all_parallel else _NO_GAIN
    return _NO_GAIN


def reading_patterns(split_sums: bool, max_rows: int) -> list[Pattern]:
    """What comes before all other fusion, so that it goes to the reader and not to the op that came before."""
    return [
        _producer_fusion(several_uses=False, objection=partial(_more_than_reading, max_rows=max_rows)),
        _sparing_contractions(read_fill_value),
        _sparing_contractions(inline_constant_input),
        *(expansion_patterns(_frees_a_dequantisation) if split_sums else ()),
    ]


def stages() -> list[list[Pattern]]:
    """Pattern sets, each to run until nothing changes. Choices that close off others come last."""
    always = [
        _sparing_contractions(read_fill_value),
        _sparing_contractions(inline_constant_input),
        fold_transpose_into_producer,
    ]
    single, several = _producer_fusion(several_uses=False), _producer_fusion(several_uses=True)
    return [
        [single, *always, *expansion_patterns(_frees_an_edge)],
        [single, *always, _sibling_fusion(reductions_only=True), *collapsing_patterns(_frees_an_edge_without_dividing)],
        [several, *always, _sibling_fusion(reductions_only=False), *expansion_patterns(_frees_an_edge)],
    ]
