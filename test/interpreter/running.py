"""What the interpreter's tests share."""

import numpy as np

import pyopt
from pyopt.interpreter import Machine, functions_of
from pyopt.interpreter.exchange import import_arguments


def main_of(text):
    return functions_of(pyopt.parse(text, name="test.mlir", allow_unregistered=True))["main"]


def run(text, *arguments, strategy="fast"):
    """The outputs of @main as lists, with None for each undefined element."""
    function = main_of(text)
    arrays = import_arguments(function, {f"arg{position}": data for position, data in enumerate(arguments)})
    outputs = Machine(strategy).run(function, arrays)
    return [np.where(output.mask, None, output.data.astype(object)).tolist() for output in outputs]


def function(arguments, body, result):
    """A @main that returns %r."""
    return f"func.func @main({arguments}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def generic(maps, iterators, ins, outs, body, name="%r"):
    """`maps` is like "i, j: i, j; j; i", and `iterators` like "pr". Operands are (name, type) pairs.

    The body sees the element of %x as %x_.
    """
    loops, results = maps.split(":")
    maps = ", ".join([f"affine_map<({loops}) -> ({result})>" for result in results.split(";")])
    kinds = ", ".join(['"parallel"' if letter == "p" else '"reduction"' for letter in iterators])
    arguments = ", ".join([f"{value}_: {pyopt.parse_type(type).element}" for value, type in (*ins, *outs)])
    groups = [
        f"{label}({', '.join([value for value, _ in group])} : {', '.join([type for _, type in group])})"
        for label, group in (("ins", ins), ("outs", outs))
        if group
    ]
    types = f" -> ({', '.join([type for _, type in outs])})" if name else ""
    head = f"{name}{' = ' * bool(name)}linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
    return f"{head} {' '.join(groups)} {{\n^bb0({arguments}):\n{body}\n}}{types}\n"
