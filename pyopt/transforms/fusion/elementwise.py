"""Producer-consumer fusion: consumer(producer(x)[m(i)]) computes the producer's element m(i) on the spot."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from pyopt.analysis.bodies import may_access_memory
from pyopt.analysis.coverage import covers, is_injective, misstated_axes
from pyopt.dialects import affine
from pyopt.dialects.func import DirectCall
from pyopt.dialects.linalg import Generic, Index, Yield
from pyopt.dialects.linalg.loops import Maps, indexing_fault, loop_sources
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import is_available
from pyopt.ir.effects import all_effects
from pyopt.ir.types import BufferType
from pyopt.rewrite.observers import accept, decline, wants_remarks
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control

_MANY_USERS, _WIDE = 32, 32


class FusionCandidate:
    """An input of one generic that is a result of another, and how the two would fuse."""

    def __init__(self, consumer: Generic, position: int, producer: Generic) -> None:
        self.consumer = consumer
        self.producer = producer
        self.position = position
        self.positions = [position]
        """The consumer's inputs that the producer's body replaces."""

    @property
    def result(self) -> Value:
        return self.consumer.operands[self.position]

    @cached_property
    def result_map(self) -> AffineMap:
        return self.producer.maps[self.producer.input_count + self.result.index]

    @cached_property
    def to_producer_loops(self) -> AffineMap:
        """From an iteration of the consumer to the producer's iteration that makes the element it reads."""
        assert self.result_map.inverse is not None
        return self.result_map.inverse.compose(self.consumer.maps[self.position])

    @cached_property
    def producer_maps(self) -> Maps:
        """The producer's maps over the consumer's loops."""
        to_producer = self.to_producer_loops
        return tuple([map.compose(to_producer) for map in self.producer.maps])

    def absorb_aligned_inputs(self) -> None:
        """Also replace every other input that reads what the same iteration of the producer makes."""
        producer, maps = self.producer, self.producer_maps
        self.positions = [
            position
            for position, value in enumerate(self.consumer.inputs)
            if value.producer is producer
            and producer.maps[producer.input_count + value.index].is_permutation
            and maps[producer.input_count + value.index] is self.consumer.maps[position]
        ]

    def obstacle(self) -> str | None:
        """Why fusing would be illegal, if it would."""
        producer, consumer = self.producer, self.consumer
        if not producer.is_all_parallel:
            return "producer has a reduction"
        if not self.result_map.is_permutation:
            return "result map is not a permutation"
        maps = self.producer_maps
        if not consumer.is_all_parallel:
            others = [
                map for value, map in zip(consumer.operands, consumer.maps, strict=True) if value is not self.result
            ]
            remaining = (*others, *maps[: producer.input_count])
            if not remaining or loop_sources(remaining) is None:
                return "a reduction would lose its trip count"
        for position in producer.init_positions:
            if producer.reads(position) and not is_injective(maps[position], consumer.known_loop_sizes):
                return "producer reads its outs, and would accumulate more than once"
        if not all(map.is_projected_permutation for map in producer.maps) and self._misleads_about_sizes(maps):
            return "an operand would give a loop the wrong size"
        return None

    def _misleads_about_sizes(self, maps: Maps) -> bool:
        sizes = self.consumer.known_loop_sizes
        return any(
            misstated_axes(old, new, value.type.shape, sizes)
            for value, old, new in zip(self.producer.operands, self.producer.maps, maps, strict=True)
        )

    @property
    def repeats_producer_exactly(self) -> bool:
        """Whether the fused op runs each iteration of the producer once, whenever the producer would."""
        return self.to_producer_loops.is_permutation and self.producer.block is self.consumer.block

    def makes_whole(self, result: Value) -> bool:
        """Whether the fused op would compute all of this result of the producer."""
        if self.to_producer_loops.is_permutation:
            return True
        position = self.producer.input_count + result.index
        return self.producer.maps[position].is_permutation and covers(
            self.producer_maps[position], result.type.shape, self.consumer.known_loop_sizes
        )

    @cached_property
    def kept_results(self) -> list[Value]:
        """The producer's results that the fused op has too: read as outs, used elsewhere, or giving a loop its size."""
        producer, consumer = self.producer, self.consumer
        # As upstream does, this sets the two ops' maps side by side without translating either.
        others = [map for position, map in enumerate(consumer.maps) if position not in self.positions]
        others += producer.maps[: producer.input_count]
        kept: list[Value] = []
        for position, result in enumerate(producer.results, producer.input_count):
            maps = [*others, *producer.maps[position + 1 :]]
            loops = max([map.dim_count for map in maps] or [producer.loop_count, consumer.loop_count])
            if (
                producer.reads(position)
                or len({dim for map in maps for dim in map.bare_dims}) < loops
                or any(user is not consumer for user, _ in result.uses)
            ):
                kept.append(result)
                others.append(producer.maps[position])
        return kept

    @cached_property
    def layout(self) -> tuple[list[Value], Maps, list[tuple[Generic, int]]]:
        """The fused op's operands and maps, and the op and position that each comes from."""
        producer, consumer = self.producer, self.consumer
        remaining = [position for position in range(consumer.input_count) if position not in self.positions]
        order = [(consumer, position) for position in remaining if position < self.position]
        order += [(producer, position) for position in range(producer.input_count)]
        order += [(consumer, position) for position in remaining if position >= self.position]
        order += [(producer, producer.input_count + result.index) for result in self.kept_results]
        order += [(consumer, position) for position in consumer.init_positions]
        maps = {producer: self.producer_maps, consumer: consumer.maps}
        return [op.operands[at] for op, at in order], tuple([maps[op][at] for op, at in order]), order


class Fuser:
    """Fuses edges. It remembers what it found in each body, so that a growing one is not scanned again and again."""

    def __init__(self, *, share: bool = False, move_asserts: bool = False, leave_producers: bool = False) -> None:
        self.share = share
        """The producer's later users take the fused op's results, where it makes them whole."""
        self.move_asserts = move_asserts
        """Upstream copies a producer that asserts, and leaves the original behind for its asserts alone."""
        self.leave_producers = leave_producers
        """A producer without effects stays until the driver finds it dead. Bottom-up, that decides what fuses next."""
        self._effect_free: set[Op] = set()
        self._indices: dict[Op, list[Index]] = {}
        """Both go by a body's yield, which every fusion replaces. Another fuser may have added to the same block."""

    def is_effect_free(self, op: Generic) -> bool:
        end = op.body.terminator
        if end not in self._effect_free and all_effects(op) == []:
            self._effect_free.add(end)
        return end in self._effect_free

    def _index_ops(self, op: Generic) -> list[Index]:
        """A rewrite that builds new ones erases the old, which shows that the list is stale."""
        known = self._indices.get(op.body.terminator)
        if known is None or any(index.block is not op.body for index in known):
            known = self._indices[op.body.terminator] = op.index_ops
        return known

    def obstacle(self, edge: FusionCandidate) -> str | None:
        if reason := edge.obstacle():
            return reason
        if not self.is_effect_free(edge.producer) and _depends_on_memory(edge):
            return "producer's body accesses memory"
        operands, maps, _ = edge.layout
        if indexing_fault(maps, tuple([value.type for value in operands]), edge.consumer.loop_count):
            return "a loop would lose its size"
        return None

    def _is_spent(self, edge: FusionCandidate) -> bool:
        """Whether nothing will need the producer, neither for its results nor for its effects."""
        producer = edge.producer
        effects = [] if self.is_effect_free(producer) else all_effects(producer)
        # A call in the body must not run twice, so it moves if the fused op repeats each iteration exactly.
        can_move = (effects is None or self.move_asserts) and edge.repeats_producer_exactly
        return ((effects == [] and not self.leave_producers) or can_move) and all(
            user is edge.consumer for result in producer.results for user, _ in result.uses
        )

    def fuse(self, edge: FusionCandidate, rewriter: Rewriter) -> Generic:
        """Replace the consumer by the fused op, inserted at the rewriter's point."""
        producer, consumer, kept = edge.producer, edge.consumer, edge.kept_results
        operands, maps, order = edge.layout
        input_count = len(operands) - len(kept) - len(consumer.inits)
        is_effect_free = self.is_effect_free(producer) and self.is_effect_free(consumer)
        indices, later_indices = self._index_ops(producer), self._index_ops(consumer)
        shared = [result for result in kept if self.share and edge.makes_whole(result)]

        fused = Generic.build(operands[:input_count], operands[input_count:], maps, consumer.iterators, Region())
        rewriter.insert(fused)
        for result in shared:
            _take_over(result, fused.results[kept.index(result)], consumer, rewriter)
        # A producer that is about to die gives up its body; one that lives on is copied.
        is_spent = self._is_spent(edge)
        first = producer.body
        if not is_spent:
            first = producer.regions[0].clone({}).blocks[0]
            indices = [op for op in first.ops if isinstance(op, Index)] if indices else []
        body = _join_bodies(edge, first, kept, order, fused, rewriter)
        indices = _translate_indices(indices, edge.to_producer_loops, body, rewriter)
        self._indices[body.terminator] = indices + later_indices
        if is_effect_free:
            self._effect_free.add(body.terminator)
        rewriter.revisit(body)
        rewriter.replace(consumer, fused.results[len(kept) :])
        if is_spent:
            rewriter.erase(producer)
        return fused


def _call_unrelated_declarations(first: Generic, second: Generic) -> bool:
    """Different functions without bodies are trusted not to share state, if they are given no buffer."""
    callees = []
    for op in first, second:
        steps = [step for step in op.body.ops if may_access_memory(step)]
        calls = [step for step in steps if isinstance(step, DirectCall) and step.calls_a_declaration]
        if calls != steps or any(isinstance(type, BufferType) for call in calls for type in call.operand_types):
            return False
        callees.append({call.callee for call in calls})
    return callees[0].isdisjoint(callees[1])


def _depends_on_memory(edge: FusionCandidate) -> bool:
    """Whether the producer's body must run where it is.

    A call may reach a global. So it moves only if it then runs as often and in the same order, and overtakes no access.
    """
    producer, consumer = edge.producer, edge.consumer
    if not may_access_memory(producer):
        return False
    if any(isinstance(type, BufferType) for op in producer.walk() for type in op.operand_types):
        return True
    if may_access_memory(consumer) and not _call_unrelated_declarations(producer, consumer):
        return True
    if not edge.to_producer_loops.is_identity or producer.use_count != len(edge.positions):
        return True
    between = producer.next
    while between is not None and between is not consumer and not may_access_memory(between):
        between = between.next
    return between is not consumer


def _take_over(old: Value, new: Value, consumer: Generic, rewriter: Rewriter) -> None:
    rewriter.replace_uses(old, new, lambda user: not consumer.contains(user) and is_available(new, user))


def _is_longer(a: Block, b: Block) -> bool:
    first, second = a.first, b.first
    while first is not None and second is not None:
        first, second = first.next, second.next
    return first is not None


def _join_bodies(
    edge: FusionCandidate,
    first: Block,
    kept: Sequence[Value],
    order: list[tuple[Generic, int]],
    fused: Op,
    rewriter: Rewriter,
) -> Block:
    """Give `fused` the ops of `first` and then the consumer's, moving the shorter body into the longer."""
    consumer, second = edge.consumer, edge.consumer.body
    arguments = [(second if op is consumer else first).arguments[position] for op, position in order]
    replaced = [(second.arguments[position], consumer.operands[position].index) for position in edge.positions]
    first_yield, second_yield = first.terminator, second.terminator
    produced = first_yield.operands
    body, other = (second, first) if _is_longer(second, first) else (first, second)
    for block in first, second:
        assert block.region is not None
        block.region.remove(block)
    fused.regions[0].insert(body)
    body.set_arguments(arguments)
    anchor = second.first if body is second else None
    for op in other.ops:
        rewriter.move(op, body, anchor)
    for argument, index in replaced:
        rewriter.replace_uses(argument, produced[index])
    with rewriter.excursion():
        rewriter.at_end(body)
        rewriter.insert(Yield.build([*(produced[result.index] for result in kept), *second_yield.operands]))
    rewriter.erase(first_yield)
    rewriter.erase(second_yield)
    return body


def _translate_indices(
    indices: Sequence[Index], to_producer: AffineMap, body: Block, rewriter: Rewriter
) -> list[Index]:
    """Restate the producer's `linalg.index` ops over the consumer's loops, and give the ops that stand for those."""
    if not indices:
        return []
    if to_producer.is_projected_permutation and any(index.use_count > _MANY_USERS for index in indices):
        return _renumber_indices(indices, to_producer.bare_dims, body, rewriter)
    with rewriter.excursion():
        rewriter.at_start(body)
        loops = [rewriter.insert(Index.build(loop)) for loop in range(to_producer.dim_count)]
        for index in indices:
            subscript = to_producer.with_results([to_producer.results[index.dim.value]])
            rewriter.replace(index, affine.Apply.build(subscript, [loop.result for loop in loops]))
    return loops


def _renumber_indices(indices: Sequence[Index], loops: Sequence[int], body: Block, rewriter: Rewriter) -> list[Index]:
    """What `_translate_indices` comes to after folding, without queueing every user again at each link of a chain."""
    kept: dict[int, Index] = {}
    for index in sorted(indices, key=lambda index: -index.use_count):
        twin = kept.setdefault(loops[index.dim.value], index)
        if twin is not index:
            rewriter.replace(index, twin)
    for loop in sorted(kept, reverse=True):
        rewriter.move(kept[loop], body, body.first)
        rewriter.set_attribute(kept[loop], "dim", Index.build(loop).dim)
    return list(kept.values())


def _sole_reader(op: Generic) -> FusionCandidate | None:
    """The edge to the next link of a plain chain: a generic whose other inputs no rewrite could absorb."""
    if len(op.results) != 1 or op.use_count != 1 or not op.is_all_parallel:
        return None
    [(reader, position)] = op.result.uses
    if not isinstance(reader, Generic) or position >= reader.input_count or not _has_one_computed_input(reader):
        return None
    edge = FusionCandidate(reader, position, op)
    return edge if op.block is reader.block and not edge.kept_results else None


def _has_one_computed_input(op: Generic) -> bool:
    return sum([value.producer is not None for value in op.inputs]) == 1


def _widen(op: Generic, width: int, fuser: Fuser, control: Control, rewriter: Rewriter) -> Generic:
    """Fuse the op with the links after it until it has so many operands.

    A fusion costs as much as the two ops have operands. Joining ops of like width makes a chain cost n log n, and
    along a plain chain the order does not change the result.
    """
    while len(op.operands) < width and (edge := _sole_reader(op)):
        if control(edge.consumer, edge.position) or fuser.obstacle(edge):
            break
        _widen(edge.consumer, len(op.operands), fuser, control, rewriter)
        if not (edge := _sole_reader(op)) or fuser.obstacle(edge):
            break
        accept("fuse", "elementwise producer", edge.consumer, op)
        rewriter.before(edge.consumer)
        rewriter.location = edge.consumer.location
        op = fuser.fuse(edge, rewriter)
    return op


def elementwise_fusion(control: Control, *, share: bool = False, leave_producers: bool = False) -> Pattern:
    fuser = Fuser(share=share, leave_producers=leave_producers)

    @pattern(Generic)
    def fuse_elementwise(consumer: Generic, rewriter: Rewriter) -> bool:
        """Fuse the first input that is legal (see `FusionCandidate.obstacle`) and that the policy wants."""
        for position, value in enumerate(consumer.inputs):
            producer = value.producer
            if not isinstance(producer, Generic):
                continue
            unwanted = control(consumer, position)
            if unwanted and not wants_remarks():
                continue
            edge = FusionCandidate(consumer, position, producer)
            reason = fuser.obstacle(edge) or unwanted  # The user should hear of what is illegal first.
            if reason:
                decline("fuse", reason, consumer, producer)
                continue
            is_behind = len(producer.operands) > _WIDE and _has_one_computed_input(consumer)
            if is_behind and _widen(consumer, len(producer.operands), fuser, control, rewriter) is not consumer:
                return True
            accept("fuse", "elementwise producer", consumer, producer)
            fuser.fuse(edge, rewriter)
            return True
        return False

    return fuse_elementwise
