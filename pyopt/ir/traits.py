"""What an op promises, and what it does to memory."""

from typing import Final


class Trait:
    """Bits of `Op.traits`. Plain ints, because the driver tests them on every op."""

    PURE: Final = 1 << 0
    """No memory effects. It may still trap, so running it unasked takes `SPECULATABLE` too."""
    RECURSIVE_EFFECTS: Final = 1 << 1
    """Has the effects of the ops inside it, besides those that `effects()` lists."""
    CONSTANT: Final = 1 << 2
    """`fold()` always gives its value."""
    COMMUTATIVE: Final = 1 << 3
    IDEMPOTENT: Final = 1 << 4
    """f(f(x)) is f(x), or f(x, x) is x."""
    INVOLUTION: Final = 1 << 5
    """f(f(x)) is x."""
    CAST: Final = 1 << 6
    """Folds away when its operands already have its result types."""
    ELEMENTWISE: Final = 1 << 7
    """A scalar op that also maps over tensors and vectors."""
    SAME_TYPES: Final = 1 << 8
    """All operands and results have one type."""
    TERMINATOR: Final = 1 << 9
    ISOLATED: Final = 1 << 10
    """Its regions use no value from outside."""
    SINGLE_BLOCK: Final = 1 << 11
    """Each region has at most one block."""
    NO_TERMINATOR: Final = 1 << 12
    GRAPH: Final = 1 << 13
    """Values in its regions may be used before they are defined."""
    SYMBOL_TABLE: Final = 1 << 14
    AFFINE_SCOPE: Final = 1 << 15
    UNREGISTERED: Final = 1 << 16
    """Nothing is known, so any other trait might hold."""
    SPECULATABLE: Final = 1 << 17
    """Defined for all operands: at worst it gives poison. `Op.is_speculatable` can say so for some operands only."""
    SPECULATABLE_IF_STATIC: Final = 1 << 18
    """Defined when no size or index is left to run time, since the verifier has then checked them all."""
    POSITIONAL: Final = 1 << 19
    """Its value depends on which op holds it, so it never moves to another and equals no op in another."""
    DIVISION: Final = 1 << 20
    """An integer quotient or remainder."""
    QUALIFIES_BODY: Final = 1 << 21
    """It changes what the ops directly inside it compute, as a mask does. They count as `POSITIONAL`."""
    ALLOCATES_ON_STACK: Final = 1 << 28
    """Takes memory that lowered code gives back only when its function or `memref.alloca_scope` ends."""
    RUNS_REGIONS_ONCE: Final = 1 << 29
    """Is no loop: it enters each of its regions once at most."""


class Effect:
    READ: Final = "read"
    WRITE: Final = "write"
    ALLOCATE: Final = "allocate"
    FREE: Final = "free"
