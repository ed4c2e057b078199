"""Checks a whole op: each op's own rules, then block structure, dominance, isolation and symbols."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import block_dominates, dominated_spans
from pyopt.ir.signature import verify_signature
from pyopt.ir.symbols import SymbolTables, visibility
from pyopt.ir.traits import Trait
from pyopt.support.diagnostics import Error

_MAY_END_BLOCK = Trait.TERMINATOR | Trait.UNREGISTERED
_MAY_LACK_TERMINATOR = Trait.NO_TERMINATOR | Trait.UNREGISTERED
_MAY_BE_GRAPH = Trait.GRAPH | Trait.UNREGISTERED


def verify(root: Op) -> None:
    """Raise an Error for the first fault in `root`."""
    verifier = _Verifier(root)
    try:
        verifier.check_op(root)
        for op in verifier.symbol_users:
            verifier.current = op
            op.verify_symbol_uses(partial(verifier.symbols.lookup, op))
        for user, index in verifier.unproven_uses:
            verifier.current = user
            _check_distant_use(root, user, index, verifier.dominators)
    except Error as error:
        _name_authors(error, verifier.current)
        raise


def _name_authors(error: Error, invalid: Op) -> None:
    """The fault may be in a body that a pattern built whole, or in a terminator that it gave to one."""
    terminators = [block.last for region in invalid.regions for block in region.blocks if block.last]
    for op in invalid, *terminators, *invalid.ancestors():
        if op.authors:
            patterns = " and then ".join([f"pattern '{name}'" for name in op.authors])
            error.message += f" ('{op.name}' was built or changed by {patterns})"
            return


class _Verifier:
    def __init__(self, root: Op) -> None:
        self.current = root
        self.valid_signatures: dict[Hashable, bool] = {}
        """Whether ops with each signature also need `check_place`."""
        self.valid_bodies: set[Hashable] = set()
        self.symbols = SymbolTables()
        self.symbol_users: list[Op] = []
        self.visible: set[Value] = set()
        """Values defined earlier in the blocks being walked. Any other use needs a closer look."""
        self.unproven_uses: list[tuple[Op, int]] = []
        self.dominators: dict[Region, dict[Block, range]] = {}

    def check_op(self, op: Op) -> None:
        self.current = op
        operands, attributes = op.operands, op.attributes
        signature: list[object] = [type(op), op.segments, len(op.regions), len(op.successors), len(operands)]
        for value in operands + op.results:
            signature.append(value.type)
        if attributes:
            signature += attributes.items()
        has_more_rules = self.valid_signatures.get(key := tuple(signature))
        if has_more_rules is None:
            verify_signature(op)
            has_more_rules = self.valid_signatures[key] = _has_rules_of_place(op)
        if has_more_rules:
            self.check_place(op)
        if op.traits & Trait.TERMINATOR and op.next is not None:
            raise op.error("must be the last operation in the parent block")
        if op.regions:
            _check_region_shapes(op)
        op.verify()
        if not self.visible.issuperset(operands):
            self.unproven_uses += [(op, index) for index, value in enumerate(operands) if value not in self.visible]
        if op.regions:
            self.check_regions(op, signature)

    def check_place(self, op: Op) -> None:
        if op.parents and (op.parent is None or op.parent.name not in op.parents):
            one_of = "to be one of " if len(op.parents) > 1 else ""
            raise op.error(f"expects parent op {one_of}'{', '.join(op.parents)}'")
        if op.successors:
            if op.next is not None:
                raise op.plain_error("operation with block successors must terminate its parent block")
            _check_successors(op)
        if "sym_name" in op.inherent and "sym_name" in op.attributes:
            _check_symbol(op)
        self.symbol_users.append(op)

    def check_regions(self, op: Op, signature: list[object]) -> None:
        outer = self.visible
        if op.traits & Trait.ISOLATED:
            self.visible = set()
        for region in op.regions:
            for block in region.blocks:
                self.check_block(block, op, needs_end=len(region.blocks) > 1 or not op.traits & _MAY_LACK_TERMINATOR)
                signature += *block.argument_types, type(block.last)
            signature.append(None)
        self.visible = outer
        self.current = op
        if (key := tuple(signature)) not in self.valid_bodies:
            op.verify_body_types()
            self.valid_bodies.add(key)
        op.verify_regions()
        if op.traits & Trait.SYMBOL_TABLE:
            self.symbols.tables[op]

    def check_block(self, block: Block, parent: Op, needs_end: bool) -> None:
        if needs_end and block.last is None:
            raise parent.plain_error("empty block: expect at least a terminator")
        visible = self.visible
        defined: list[Value] = [*block.arguments]
        visible.update(defined)
        op = block.first
        while op is not None:
            self.check_op(op)
            defined += op.results
            visible.update(op.results)
            op = op.next
        visible.difference_update(defined)
        if needs_end and not block.terminator.traits & _MAY_END_BLOCK:
            raise block.terminator.plain_error(f"block with no terminator, has '{block.terminator.name}'")


def _has_rules_of_place(op: Op) -> bool:
    uses_symbols = type(op).verify_symbol_uses is not Op.verify_symbol_uses
    return bool(op.parents or op.successors or uses_symbols or "sym_name" in op.inherent)


def _check_region_shapes(op: Op) -> None:
    for index, region in enumerate(op.regions):
        if op.traits & Trait.SINGLE_BLOCK and region.blocks:
            if len(region.blocks) > 1:
                raise op.error(f"expects region #{index} to have 0 or 1 blocks")
            if region.blocks[0].last is None and not op.traits & Trait.NO_TERMINATOR:
                raise op.error("expects a non-empty block")
        for block in region.blocks:
            if block.last is not None and region.blocks[0] in block.last.successors:
                raise op.plain_error("entry block of region may not have predecessors")


def _check_successors(op: Op) -> None:
    for index, successor in enumerate(op.successors):
        if op.block is None or successor.region is not op.block.region:
            raise op.error("branching to block of a different region")
        passed = op.successor_operand_range(index)
        if passed is None:
            continue
        if len(passed) != len(successor.arguments):
            raise op.plain_error(
                f"branch has {len(passed)} operands for successor #{index}, "
                f"but target block has {len(successor.arguments)}"
            )
        for position, argument in zip(passed, successor.arguments, strict=True):
            if position >= len(op.operands) or op.operands[position].type is not argument.type:
                raise op.plain_error(f"type mismatch for bb argument #{argument.index} of successor #{index}")


def _check_symbol(op: Op) -> None:
    if visibility(op) not in ("public", "private", "nested"):
        raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got "{visibility(op)}"')
    if op.parent and not op.parent.traits & (Trait.SYMBOL_TABLE | Trait.UNREGISTERED):
        raise op.error("symbol's parent must have the SymbolTable trait")


def _check_distant_use(root: Op, user: Op, index: int, dominators: dict[Region, dict[Block, range]]) -> None:
    """A use from another block, from a graph region, or of something out of reach."""
    value = user.operands[index]
    home = value.block
    op: Op | None = user
    while op is not None and op.block is not None and (region := op.block.region) is not None:
        if len(region.blocks) > 1:
            if region not in dominators:
                dominators[region] = dominated_spans(region)
            if op is user and op.block not in dominators[region] and home and home.region is region:
                return  # Order means nothing in a block that never runs.
        if home is not None and region is home.region:
            if op.block is not home:
                if block_dominates(dominators[region], home, op.block):
                    return
            elif (
                value.producer is None
                or value.producer.is_before(op)
                or (len(region.blocks) == 1 and region.parent and region.parent.traits & _MAY_BE_GRAPH)
            ):
                return
            break
        op = region.parent
        if op is not None and op.traits & Trait.ISOLATED:
            error = user.error("using value defined outside the region")
            raise error.note("required by region isolation constraints", op.place())
    error = Error(f"operand #{index} does not dominate this use", user.place())
    if value.producer is not None and value.producer.block is not None:
        where = "op in the same block" if value.producer.block is user.block else "op in another block"
        error.note(f"operand defined here ({where})", value.producer.place())
    raise error
