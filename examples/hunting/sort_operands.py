"""A pass with a fault, to hunt for: it takes subtraction to be commutative."""

import pyopt

ADDITIVE = tuple(map(pyopt.op_class, ["arith.addf", "arith.subf"]))


@pyopt.register_pass("sort-operands")
def sort_operands(root):
    """Put the later of two block arguments first."""
    for op in root.walk():
        if isinstance(op, ADDITIVE) and not any(value.producer for value in op.operands):
            op.set_operands(sorted(op.operands, key=lambda value: -value.index))
