"""The functions of the public API. docs/python-api.md describes them; `pyopt.__all__` lists all that is public."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir import verifier
from pyopt.ir.core import Op
from pyopt.ir.interned import Attribute, Type
from pyopt.passes.pipeline import ANY_OP, Instrument, Nest, parse_pipeline, run_pipeline
from pyopt.support.diagnostics import Source
from pyopt.support.recursion import deep_recursion
from pyopt.syntax import reader
from pyopt.syntax.printer import PrintOptions, print_op
from pyopt.syntax.sources import read_source

if TYPE_CHECKING:
    from pyopt.checking import Equivalence
    from pyopt.interpreter.numbers import Data

_LARGE_TEXT = 4 << 20


def parse(text: str, *, name: str = "<string>", allow_unregistered: bool = False) -> Op:
    """Read and verify MLIR text, and give its `builtin.module`. Errors call the text `name`."""
    return _verified(Source(text.removeprefix("\N{BYTE ORDER MARK}"), name), allow_unregistered)


def parse_file(path: str | os.PathLike[str], *, allow_unregistered: bool = False) -> Op:
    """Like `parse`, for a UTF-8 file."""
    return _verified(read_source(os.fspath(path)), allow_unregistered)


def _verified(source: Source, allow_unregistered: bool) -> Op:
    if len(source.text) > _LARGE_TEXT and gc.isenabled():
        gc.collect()  # The collector counts objects, not bytes, so it would let dropped modules' weights pile up.
    with deep_recursion():
        root = reader.parse(source, allow_unregistered=allow_unregistered, keep_names=True)
        verifier.verify(root)
        return root


def parse_type(text: str) -> Type:
    """The type that the text spells, such as `tensor<4xf32>`. Equal types are the same object."""
    with deep_recursion():
        type: Type = reader.parse_part(Source(text), "type")
        return type


def parse_attribute(text: str) -> Attribute:
    """The attribute that the text spells, such as `2.0 : f32`. Equal attributes are the same object."""
    with deep_recursion():
        attribute: Attribute = reader.parse_part(Source(text), "attribute")
        return attribute


def run_passes(
    op: Op, pipeline: str, *, instruments: Iterable[Instrument] = (), verify_semantics: bool = False
) -> None:
    """Run passes on the op in place, verifying after each.

    The pipeline is a list, such as `canonicalize{top-down=false}, func.func(cse)`, or what `--pass-pipeline` takes.
    `verify_semantics` executes each function around each pass, and raises an `Error` if its results change.
    """
    watching = list(instruments)
    if verify_semantics:
        from pyopt.instruments.semantics import SemanticsCheck  # It loads NumPy.

        watching.insert(0, SemanticsCheck(verifies_each=True))
    steps = parse_pipeline(pipeline)
    if len(steps) == 1 and isinstance(steps[0], Nest) and steps[0].anchor in (op.name, ANY_OP):
        steps = steps[0].steps
    with deep_recursion():
        verifier.verify(op)  # The caller may have edited it, and passes take valid IR for granted.
        run_pipeline(op, steps, watching)


def run(program: Op, *arrays: Any, function: str | None = None) -> list[Data]:
    """Execute a function, or a module's `main` or only public one, and give its results as NumPy arrays.

    The final contents of its memref arguments follow them. An undefined element becomes NaN, or 0 in an integer type.
    """
    from pyopt.interpreter import execute  # It loads NumPy.
    from pyopt.interpreter.entry_points import choose_function

    verify(program)
    return execute(choose_function(program, function, "function="), *arrays)


def equivalent(
    before: Op, after: Op, *, inputs: Sequence[Any] | None = None, seed: int = 0, prove: bool = False
) -> Equivalence:
    """Compare two modules or two functions as `pyopt-equiv` does. The verdict is true only if they agree.

    `inputs` are the arguments of the function that `run` would choose; by default all functions get random ones.
    """
    from pyopt.checking import Equivalence, check_equivalence  # It loads NumPy.
    from pyopt.checking.equivalence import PROOF_SECONDS
    from pyopt.interpreter.entry_points import choose_function

    verify(before)
    verify(after)
    only = None if inputs is None else choose_function(before, None, "its op in place of the module")
    arrays = None if inputs is None else {f"arg{position}": data for position, data in enumerate(inputs)}
    seconds = PROOF_SECONDS if prove else None
    with deep_recursion():
        return Equivalence(check_equivalence(before, after, only=only, seed=seed, inputs=arrays, proof_seconds=seconds))


def verify(op: Op) -> None:
    """Raise an `Error` if the op, or anything inside it, is invalid."""
    with deep_recursion():
        verifier.verify(op)


def to_text(
    op: Op, *, generic: bool = False, locations: bool = False, keep_names: bool = False, elide_above: int | None = None
) -> str:
    """The op's text, ending in a newline. `str(op)` is this with no options and without that newline.

    `elide_above` leaves out the data of constants with more elements than that.
    """
    options = PrintOptions(generic=generic, locations=locations, keep_names=keep_names, elide_above=elide_above)
    with deep_recursion():
        return print_op(op, options if elide_above is None else options._replace(elide_resources_above=0))


def _pickled(op: Op) -> tuple[Callable[[str, str], Op], tuple[str, str]]:
    """An op pickles as its text, which every later release reads."""
    if any(not op.defines(value) for inner in op.walk() for value in inner.operands):
        raise op.error("uses values from outside, so it cannot be pickled: pickle its function or module")
    return _unpickled, (to_text(op.clone() if op.parent else op, locations=True, keep_names=True), op.name)


def _unpickled(text: str, name: str) -> Op:
    with deep_recursion():
        root = reader.parse(Source(text), allow_unregistered=True, keep_names=True)
    op = root if root.name == name else root.body.terminator
    op.detach()
    return op
