"""An op that adds 1 to an element of a tensor, and tells bufferization that it can do so in place."""

import pyopt
from pyopt import Trait, field

Load, Store, Add = map(pyopt.op_class, ["memref.load", "memref.store", "arith.addi"])


class Bump(pyopt.Op, name="counts.bump"):
    traits = Trait.PURE
    counts, position, updated = field.operand(), field.operand(), field.result()


@pyopt.bufferizes(Bump)
class BumpRule(pyopt.Bufferizable):
    def writes(self, index):
        return True

    def aliases(self, index):
        return [pyopt.Alias((self.op, index), self.op.updated)]

    def rewrite(self, rewriter):
        counts, at = rewriter.buffer(self.op.counts), [self.op.position]
        old = rewriter.add(Load.build(counts, at))
        rewriter.insert(Store.build(rewriter.add(Add.build(old, rewriter.constant(1, old.type))), counts, at))
        rewriter.replace_with_buffers(self.op, [counts])


pyopt.register_dialect("counts")
