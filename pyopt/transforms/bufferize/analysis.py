"""Decides, operand by operand, whether an op may work in the buffer of its operand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

from pyopt.ir.core import Op, Use, Value
from pyopt.transforms.bufferize.alias_sets import AliasSet, AliasSets, Read, Write
from pyopt.transforms.bufferize.buffer_types import is_tensor, tensor_positions
from pyopt.transforms.bufferize.conflicts import Conflict, Judge, Overwrite, Race, ReadOnly, used
from pyopt.transforms.bufferize.flow import Flow
from pyopt.transforms.bufferize.heuristics import analysis_order
from pyopt.transforms.bufferize.interface import Bufferizable
from pyopt.transforms.bufferize.options import Options
from pyopt.transforms.bufferize.order import Order

_IMPOSSIBLE = "not bufferizable under the given constraints"


def require_structured(rule: Bufferizable[Op]) -> None:
    if not rule.allows_branches and any(len(region.blocks) > 1 for region in rule.op.regions):
        raise rule.op.error(
            "op or BufferizableOpInterface implementation does not support unstructured control flow, "
            "but at least one region has multiple blocks"
        )


class Analysis(Flow):
    """An operand is used in place unless that lets a write spoil a read, or change a tensor that is not writable."""

    is_analyzed = True

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.sets = AliasSets()
        self.conflicts: dict[Use, Conflict] = {}
        """Why each operand that is not in place is not, in the order of the decisions."""
        self._in_place: set[Use] = set()
        self._undefined: set[Use] = set()
        self._original: dict[Value, Value] = {}
        """Leads from a value towards the one that stands for all with the same buffer."""

    def is_in_place(self, use: Use) -> bool:
        return use in self._in_place

    def are_equivalent(self, first: Value, second: Value) -> bool:
        return self.original(first) is self.original(second)

    def original(self, value: Value) -> Value:
        while value in self._original:
            value = self._original[value]
        return value

    def sharing(self, value: Value) -> Iterable[Value]:
        return self.sets[value].members if value in self.sets else ()

    def is_written(self, value: Value) -> bool:
        return value in self.sets and bool(self.sets[value].writes)

    def needs_contents(self, use: Use) -> bool:
        return use not in self._undefined and self.leads_to_read(use)

    def why_not_in_place(self, use: Use) -> str:
        return str(self.conflicts[use])

    def analyze(self, root: Op) -> None:
        self._order = Order(root, self)
        self._judge = Judge(self, self._order)
        ops = [op for op in root.walk_post_order() if self.has_tensors(op)]
        rules = [rule for op in ops if (rule := self.rule(op))]
        for rule in rules:
            require_structured(rule)
            rule.check_input()
        uses = [(op, index) for op in ops for index in tensor_positions(op)]
        self._gather(ops, uses)
        for group in [group for rule in rules for group in rule.shared_results()]:
            for first, second in pairwise(group):
                self.sets.unite(first, second)
        self._place_forced(uses)
        for op in analysis_order(root, self):
            for index in tensor_positions(op):
                self._decide((op, index))
        for rule in rules:
            self._note_equivalents(rule)
        for rule in rules:
            rule.check_decisions()

    def _gather(self, ops: list[Op], uses: list[Use]) -> None:
        """Start each tensor in a set of its own, with its reads."""
        arguments = [value for op in ops for region in op.regions for b in region.blocks for value in b.arguments]
        for value in (*arguments, *[value for op in ops for value in op.results], *map(used, uses)):
            if is_tensor(value) and value not in self.sets:
                self.sets[value] = AliasSet(value, self.is_writable(value))
        for use in uses:
            definitions = self.definitions(used(use))
            if not definitions:
                self._undefined.add(use)
            if self.leads_to_read(use):
                exposure = self._order.exposure(use[0], definitions) if definitions else []
                self.sets[used(use)].reads.append(Read(use, definitions, exposure))

    def _place_forced(self, uses: list[Use]) -> None:
        """Place the operands that leave no choice. If those conflict, nothing can be done."""
        ruled = [(use, rule) for use in uses if (rule := self.rule(use[0]))]
        spoiled: list[Value] = []
        for use, rule in ruled:
            if rule.must_be_in_place(use[1]):
                if self._overwrite(use, self._write(use)):
                    spoiled.append(used(use))
                self._place(use)
        if not any(self.writes(use) for use, _ in ruled if use in self._in_place):
            return
        spoiled_sets = {self.sets[value] for value in spoiled}
        for use, _ in ruled:
            if not spoiled_sets.isdisjoint(self._sets_joined_by(use)) or self._overwrite(use, None):
                raise use[0].error(f"{_IMPOSSIBLE}: cannot avoid RaW conflict")
            if use in self._in_place and self._read_only(use):
                raise use[0].error(f"{_IMPOSSIBLE}: would write to read-only buffer")

    def _decide(self, use: Use) -> None:
        if use in self._in_place:
            return
        if conflict := self._read_only(use) or self._overwrite(use, self._write(use)):
            self.conflicts[use] = conflict
        else:
            self._place(use)

    def _place(self, use: Use) -> None:
        self._in_place.add(use)
        value = used(use)
        for alias in self.aliases(use):
            self.sets.unite(alias.value, value)
        if write := self._write(use):
            self.sets[value].add_write(write)
            self.sets[value].race = self.sets[value].race or self._race(write)
            if (rule := self.rule(use[0])) and rule.computes_in_operands:
                self.sets[value].reads.append(Read(use, (), [range(write.number, write.number + 1)], is_own=True))

    def _write(self, use: Use) -> Write | None:
        return Write(use, self._order.spans[use[0]].start) if self.writes(use) else None

    def _race(self, write: Write | None) -> Write | None:
        return write if write and self.options.check_parallel_regions and self._judge.is_race(write.use) else None

    def _sets_joined_by(self, use: Use) -> list[AliasSet]:
        values = [used(use), *[alias.value for alias in self.aliases(use)]]
        return list(dict.fromkeys([self.sets[value] for value in values]))

    def _read_only(self, use: Use) -> ReadOnly | None:
        sets = self._sets_joined_by(use)
        if not any(shared.read_only for shared in sets):
            return None
        write = use if self.writes(use) else next((shared.writes[0].use for shared in sets if shared.writes), None)
        return write and ReadOnly(write, [value for shared in sets for value in shared.read_only])

    def _overwrite(self, use: Use, write: Write | None) -> Overwrite | Race | None:
        sets = self._sets_joined_by(use)
        race = next((shared.race for shared in sets if shared.race), None) or self._race(write)
        if race and (read := next((read for shared in sets for read in shared.reads if not read.is_own), None)):
            return Race(race.use, read.use)
        for read, other in _new_meetings(sets, write):
            if conflict := self._judge.overwrite(read, other.use):
                return conflict
        return None

    def _note_equivalents(self, rule: Bufferizable[Op]) -> None:
        """A result has its operand's very buffer if it is certain to, or if all its possible sources have one."""
        for result in filter(is_tensor, rule.op.results):
            sources = rule.sources(result)
            kept = [alias for alias in sources if alias.is_whole and alias.use in self._in_place]
            originals = [self.original(alias.source) for alias in kept if alias.is_certain][:1]
            if not originals and len(kept) == len(sources):
                originals = list(dict.fromkeys([self.original(alias.source) for alias in kept]))
            if len(originals) == 1 and originals[0] is not result:
                self._original[result] = originals[0]


def _new_meetings(sets: list[AliasSet], write: Write | None) -> Iterator[tuple[Read, Write]]:
    """The reads and writes that would come to share a buffer, and are near enough to conflict."""
    if write:
        yield from ((read, write) for shared in sets for read in shared.reads_near(write))
    for first, second in combinations(sets, 2):
        yield from first.meetings(second)
