"""Replaces GELU, as front ends spell it out, by a call to a library function."""

import math

import pyopt

Generic, Func, Call = map(pyopt.op_class, ["linalg.generic", "func.func", "func.call"])


def gelu_for(type, near):
    name = "_".join(["gelu", *[str(size) if size >= 0 else "n" for size in type.shape], str(type.element)])
    return pyopt.lookup_symbol(near, name) or pyopt.insert_symbol(near, Func.build(name, [type], [type], declare=True))


@pyopt.pattern(Generic)
def call_gelu(op, rewriter):
    """x * ((erf(x / sqrt(2)) + 1) * 0.5) is gelu(x), in one body or spread over several ops."""
    for term in pyopt.terms(op.result) if len(op.results) == 1 else ():
        match term:
            case ("arith.mulf", x, ("arith.mulf", ("arith.addf", ("math.erf", ("arith.divf", y, root)), 1.0), 0.5)):
                if x == y and root == math.sqrt(2) and x.value.type is op.result.type:
                    rewriter.replace(op, Call.build(gelu_for(op.result.type, op), [x.value]))
                    return True
    return False


@pyopt.register_pass("outline-gelu")
def outline_gelu(root):
    """Call a declared function for each GELU."""
    pyopt.apply_greedily(root, [call_gelu])
