"""A global tensor becomes a global buffer."""

from __future__ import annotations

from pyopt.dialects import memref, ml_program
from pyopt.dialects.func import DirectCall
from pyopt.ir.attributes import UNIT, Attribute, TypeAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.types import TensorType, Type
from pyopt.transforms.bufferize.buffer_types import contiguous
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.conflicts import spell_op, spell_value
from pyopt.transforms.bufferize.interface import Bufferizable, bufferizes


def _get_global(op: ml_program.Access, type: Type, rewriter: Bufferizer) -> Value:
    return rewriter.add(memref.GetGlobal((), [contiguous(type, None)], {"name": op.symbol}))


@bufferizes(ml_program.Global)
class Global(Bufferizable[ml_program.Global]):
    def has_tensors(self) -> bool:
        return isinstance(self.op.type.value, TensorType)

    def rewrite(self, rewriter: Bufferizer) -> None:
        op = self.op
        if op.value is None:
            raise op.plain_error("global op must have a value")
        attributes: dict[str, Attribute | None] = {
            "sym_name": op.sym_name,
            "sym_visibility": op.sym_visibility,
            "type": TypeAttr(contiguous(op.type.value, None)),
            "initial_value": op.value,
            "constant": None if op.is_mutable else UNIT,
        }
        rewriter.replace(op, memref.Global((), (), {name: value for name, value in attributes.items() if value}))


@bufferizes(ml_program.GlobalLoad)
class GlobalLoad(Bufferizable[ml_program.GlobalLoad]):
    def is_writable(self, value: Value) -> bool:
        return False

    def insert_copies(self, rewriter: Bufferizer) -> None:
        """The loaded tensor is the global's own buffer, unless something may store there while it is still needed."""
        op = self.op
        if store := self._store_in_lifetime():
            reason = f"the write by {spell_op(store)} may overwrite the global while the loaded value is still read"
            rewriter.explain(op, f"{spell_value(op.result)} is copied: {reason}")
            rewriter.after(op)
            copy = rewriter.new_tensor(op.result, copy=True)
            rewriter.replace_uses(op.result, copy, lambda user: user is not copy.producer)

    def _store_in_lifetime(self) -> Op | None:
        op = self.op
        shared = list(self.flow.sharing(op.result)) or [op.result]
        users = {user for value in shared for user, _ in value.uses}
        store, following = None, op.next
        while following and users:
            inside = following.walk()
            if store and not users.isdisjoint(inside):
                return store
            store = store or next(filter(self._may_store, inside), None)
            if store and store is not following and not users.isdisjoint(inside):
                return store
            users.difference_update(inside)
            following = following.next
        return store if users else None

    def _may_store(self, op: Op) -> bool:
        return isinstance(op, DirectCall) or (isinstance(op, ml_program.GlobalStore) and op.symbol is self.op.symbol)

    def rewrite(self, rewriter: Bufferizer) -> None:
        rewriter.replace_with_buffers(self.op, [_get_global(self.op, self.op.result.type, rewriter)])


@bufferizes(ml_program.GlobalStore)
class GlobalStore(Bufferizable[ml_program.GlobalStore]):
    def rewrite(self, rewriter: Bufferizer) -> None:
        target = _get_global(self.op, self.op.value.type, rewriter)
        rewriter.copy(rewriter.buffer(self.op.value), target)
        rewriter.erase(self.op)
