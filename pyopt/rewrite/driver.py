"""The greedy driver. Its order of work decides the printed bytes, so it is upstream's exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from pyopt.ir.core import Block, InPlace, Op, Region
from pyopt.ir.effects import is_dead
from pyopt.ir.interned import Memo
from pyopt.ir.traits import Trait
from pyopt.ir.verifier import verify
from pyopt.rewrite import folding
from pyopt.rewrite.constants import ConstantPool
from pyopt.rewrite.observers import listeners, rewritten
from pyopt.rewrite.pattern import Pattern, PatternSet
from pyopt.rewrite.regions import erase_unreachable_blocks, simplify_regions
from pyopt.rewrite.rewriter import FoldedByRewriter, Rewriter
from pyopt.support.diagnostics import Error, InternalError

Simplify = Literal["disabled", "normal", "aggressive"]

# Only a rewrite that never stops makes a chain of rewrites this long, or needs this many passes over the region.
_BASE_DEPTH, _DEPTH_PER_OP = 5_000, 50
_EARLY_DEPTH, _DEPTH_PER_NEW_OP = 50, 10
_SUSPECT_ITERATION = 1_000
_SUSPECTS = 100
_EARLIER_AUTHORS = 2


def apply_greedily(
    root: Op,
    patterns: Iterable[Pattern] | PatternSet,
    *,
    top_down: bool = False,
    max_iterations: int = 10,
    max_rewrites: int = -1,
    simplify: Simplify = "aggressive",
    may_fold: Callable[[Op], bool] | None = None,
    share_constants: bool = True,
) -> bool:
    """Erase dead ops, fold, and apply patterns inside `root`; True if that converged. -1 lifts a limit.

    `may_fold` can keep an op from folding. Without `share_constants`, equal constants stay apart and in place.
    """
    indexed = patterns if isinstance(patterns, PatternSet) else PatternSet(patterns)
    converged = True
    for region in root.regions:
        driver = _Driver(region, indexed)
        driver.may_fold, driver.shares_constants = may_fold, share_constants
        converged &= driver.run(top_down, max_iterations, max_rewrites, simplify)
    return converged


def apply_to_ops(root: Op, ops: Iterable[Op], patterns: PatternSet) -> None:
    """Like `apply_greedily`, but starts from these ops alone, last first, and goes only where their rewrites lead."""
    drivers = {region: _Driver(region, patterns) for region in root.regions}
    for op in ops:
        top = next(holder for holder in (op, *op.ancestors()) if holder.parent is root)
        assert top.block is not None
        assert top.block.region is not None
        driver = drivers[top.block.region]
        driver.worklist[op] = driver.depth
        driver.depth_limit += _DEPTH_PER_OP
    for driver in drivers.values():
        driver.drain(max_rewrites=-1)


def apply_within(ops: Sequence[Op], patterns: PatternSet) -> None:
    """Like `apply_to_ops`, but rewrites no op other than these and those that their rewrites make."""
    if ops:
        holders = [[holder.block.region for holder in (op, *op.ancestors()) if holder.block] for op in ops]
        scope = next(region for region in holders[0] if region and all(region in others for others in holders))
        _StrictDriver(scope, patterns, ops).drain(max_rewrites=-1)


def apply_once(root: Op, patterns: Iterable[Pattern], *, reverse: bool = False) -> None:
    """Offer each op inside `root` to the patterns once, in post-order or its reverse, with no folding or clean-up."""
    indexed, rewriter = PatternSet(patterns), _Signer()
    ops = root.walk_post_order()[:-1]
    for op in reversed(ops) if reverse else ops:
        rewriter.touched.clear()
        if op.block is not None and (name := try_patterns(op, indexed[type(op)], rewriter)):
            rewriter.sign(name)
            rewritten(name, op)


def try_patterns(op: Op, patterns: list[Pattern], rewriter: Rewriter) -> str | None:
    """The name of the first pattern that rewrites the op."""
    rewriter.location = op.location
    for pattern in patterns:
        rewriter.block, rewriter.anchor = op.block, op
        try:
            if pattern.rewrite(op, rewriter):
                return pattern.name
        except (Error, InternalError):
            raise
        except Exception as fault:
            raise InternalError(pattern.name, op.name, op.place()) from _invalidity(op) or fault
    return None


def _invalidity(op: Op) -> Error | None:
    """A rewrite that fails on an invalid op is not to blame; the pattern that built the op is."""
    try:
        if op.authors and op.block is not None:
            verify(op)
    except Error as error:
        return error
    return None


class _Signer(Rewriter):
    """Notes on each op which patterns built or changed it, for the verifier to name if the op is invalid."""

    def __init__(self) -> None:
        super().__init__()
        self.listeners = listeners()
        self.touched: list[Op] = []
        """The ops that the current rewrite has built or changed."""

    def push(self, op: Op) -> None:
        """Called for each op that deserves another look."""

    def inserted(self, op: Op) -> None:
        self.push(op)
        self.touched.append(op)
        for listener in self.listeners:
            listener.inserted(op)

    def modified(self, op: Op) -> None:
        self.push(op)
        self.touched.append(op)
        for listener in self.listeners:
            listener.modified(op)

    def sign(self, pattern: str) -> None:
        for op in self.touched:
            if pattern not in op.authors:
                op.authors = (*op.authors[-_EARLIER_AUTHORS:], pattern)


class _Driver(_Signer):
    def __init__(self, scope: Region, patterns: PatternSet) -> None:
        super().__init__()
        self.scope = scope
        self.patterns = patterns
        self.may_fold: Callable[[Op], bool] | None = None
        self.shares_constants = True
        self.worklist: dict[Op, int] = {}
        """A stack: assignment leaves a queued op where it is, and `popitem` takes the newest. Values are depths."""
        self.depth = 0
        """The length of the chain of rewrites, each caused by the one before, that ends in the current one."""
        self.depth_limit = _BASE_DEPTH
        self.suspects: list[str] = []

    def push(self, op: Op) -> None:
        """Queue the op and then its ancestors, provided that it lies within the scope."""
        block = op.block
        if block is None or (region := block.region) is None:
            return
        if region is self.scope:
            self.worklist[op] = self.depth
            return
        chain = [op]
        while (holder := region.parent) and (block := holder.block) and (region := block.region):
            chain.append(holder)
            if region is self.scope:
                worklist, depth = self.worklist, self.depth
                for op in chain:
                    worklist[op] = depth
                return

    def postpone(self, block: Block) -> None:
        for op in block.ops:
            for nested in op.walk():
                self.worklist.pop(nested, None)

    def requeue(self, op: Op) -> None:
        self.worklist.pop(op, None)
        self.push(op)

    def erased(self, op: Op) -> None:
        """Queue each producer that is left with at most one user, since it may now be dead or fusable."""
        for value in op.operands:
            if value.producer is None:
                continue
            other = None
            for user, _ in reversed(value.uses):
                if user is not op and user is not other:
                    # Counting spares a walk over the gaps that erased uses leave in a long list.
                    if other is not None or len(value.uses) > len(op.operands) + len(user.operands):
                        break
                    other = user
            else:
                self.push(value.producer)
        self.worklist.pop(op, None)

    def run(self, top_down: bool, max_iterations: int, max_rewrites: int, simplify: Simplify) -> bool:
        iteration, changed = 0, True
        while changed and iteration != max_iterations:
            iteration += 1
            ops = self.scope.collect([])
            self.seed(ops if top_down else self.scope.collect_post_order([]), top_down)
            if iteration == 1:
                self.depth_limit += _DEPTH_PER_OP * len(self.worklist)
            elif iteration == _SUSPECT_ITERATION and max_iterations < 0:
                self.depth_limit = 0
            changed = erase_unreachable_blocks(self.scope, ops, self)
            changed |= self.drain(max_rewrites)
            if simplify != "disabled" and simplify_regions(self.scope, self, simplify == "aggressive"):
                changed = True
                if self.scope.parent:
                    rewritten("simplify_regions", self.scope.parent)
        return not changed

    def seed(self, ops: list[Op], top_down: bool) -> None:
        self.worklist = {}
        constants = ConstantPool(self)
        for op in ops:
            if op.traits & Trait.CONSTANT and self.shares_constants and not constants.keep(op):
                continue
            if top_down:  # Its ancestors are queued already.
                self.worklist[op] = self.depth
            else:
                self.push(op)
        if top_down:
            self.worklist = dict.fromkeys(reversed(self.worklist), self.depth)

    def plan(self, kind: type[Op]) -> tuple[bool, list[Pattern]]:
        """Whether ops of this class have a plain fold, and what to try after it."""
        own = [Pattern("fold", (kind,), kind.fold_with)] if issubclass(kind, FoldedByRewriter) else []
        return folding.has_fold(kind), own + self.patterns[kind]

    def drain(self, max_rewrites: int) -> bool:
        worklist, changed, plans = self.worklist, False, Memo(self.plan)
        while worklist and max_rewrites:
            op, depth = worklist.popitem()
            self.depth = depth + 1
            self.touched.clear()
            has_fold, patterns = plans[type(op)]
            if is_dead(op):
                self.erase(op)
                name: str | None = "erase_dead_op"
            elif has_fold and self.fold(op):
                name = "fold"
            elif patterns and (name := try_patterns(op, patterns, self)):
                max_rewrites -= 1
                self.sign(name)
                if depth < _EARLY_DEPTH:  # What unrolling makes is as good as input; what a runaway makes is not.
                    self.depth_limit += _DEPTH_PER_NEW_OP * len(self.touched)
            else:
                continue
            changed = True
            if self.listeners and name:
                rewritten(name, op)
            if depth >= self.depth_limit and max_rewrites < 0 and name:
                self.suspect(name, op)
        return changed

    def suspect(self, name: str, op: Op) -> None:
        """Let a runaway go on for long enough to show which rewrites take part in it, then stop it."""
        self.suspects.append(name)
        if len(self.suspects) < _SUSPECTS:
            return
        names = [f"'{name}'" for name in sorted({*self.suspects} - {"erase_dead_op"})]
        if len(names) == 1:
            raise op.plain_error(f"pattern {names[0]} never stops: it keeps matching what it has just rewritten")
        raise op.plain_error(f"the rewrites {', '.join(names)} never stop: each keeps making work for another")

    def fold(self, op: Op) -> bool:
        if self.may_fold and not self.may_fold(op):
            return False
        try:
            folded = folding.fold(op)
        except Exception as fault:
            raise InternalError("fold", op.name, op.place()) from _invalidity(op) or fault
        if folded is None:
            return False
        if isinstance(folded, InPlace):
            self.modified(op)
            return True
        return self.replace_by_fold(op, folded)


class _StrictDriver(_Driver):
    def __init__(self, scope: Region, patterns: PatternSet, ops: Sequence[Op]) -> None:
        super().__init__(scope, patterns)
        self.allowed: set[Op] = set()
        for op in ops:
            self.allowed.add(op)
            self.push(op)

    def push(self, op: Op) -> None:
        if op in self.allowed:
            self.worklist[op] = self.depth

    def inserted(self, op: Op) -> None:
        self.allowed.add(op)
        super().inserted(op)
