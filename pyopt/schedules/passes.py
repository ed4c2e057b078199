"""The passes that run schedules, load libraries of them, and take them out of the IR."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from pyopt.dialects.builtin import Module
from pyopt.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr
from pyopt.ir.core import Op
from pyopt.ir.symbols import symbol_name
from pyopt.ir.verifier import verify
from pyopt.passes.pipeline import left_for_later_passes
from pyopt.schedules.base import TransformOp
from pyopt.schedules.blocks import is_consumed
from pyopt.schedules.named import CONSUMED, READONLY, WITH_NAMED_SEQUENCE, NamedSequence
from pyopt.schedules.state import State
from pyopt.schedules.types import Entity
from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.reader import parse

_TARGET_TAG = "transform.target_tag"
_LIBRARY = "transform library"


def transform_interpreter(
    root: Op,
    *,
    entry_point: str = "__transform_main",
    debug_payload_root_tag: str = "",
    debug_bind_trailing_args: tuple[str, ...] = (),
    disable_expensive_checks: bool = False,
) -> None:
    """Run a schedule: a named sequence of the transform dialect, from the input or from a preloaded library.

    entry-point: the name of the sequence.
    debug-payload-root-tag: start from the op whose transform.target_tag is this, and not from the whole input.
    debug-bind-trailing-args: what each later argument holds: the ops named NAME, their results for ^NAME, or #1;2;3.
    disable-expensive-checks: do not look for uses of handles that have been consumed.
    """
    payload = _tagged(root, debug_payload_root_tag) if debug_payload_root_tag else root
    library: Op | None = left_for_later_passes().get(_LIBRARY)
    entry = _sequence_named(entry_point, root) or (_sequence_named(entry_point, library) if library else None)
    if entry is None:
        raise root.plain_error(f"could not find a nested named sequence with name: {entry_point}")
    if library and not library.contains(entry):
        entry = _with_library(entry, library)
    arguments = [_binding(text, payload) for text in debug_bind_trailing_args]
    State(payload, arguments, checks_handles=not disable_expensive_checks).run_schedule(entry)


def _tagged(root: Op, tag: str) -> Op:
    found = [op for op in root.walk_post_order() if op.attributes.get(_TARGET_TAG) is StringAttr(tag)]
    if not found:
        raise root.plain_error(f'could not find the operation with {_TARGET_TAG}="{tag}" attribute')
    if found[1:]:
        error = found[1].plain_error(f"repeated operation with the target tag '{tag}'")
        raise error.note("previously seen operation", found[0].place())
    return found[0]


def _sequence_named(name: str, root: Op) -> NamedSequence | None:
    """One directly inside the root comes before any that lies deeper."""
    found = [op for op in root.walk() if isinstance(op, NamedSequence) and symbol_name(op) == name]
    return min(found, key=lambda op: op.parent is not root, default=None)


def _with_library(entry: NamedSequence, library: Op) -> NamedSequence:
    """Put a copy of the library beside the entry point, which the library may be the one to define."""
    from pyopt.schedules.libraries import merge_symbols

    table = entry.parent
    assert table is not None
    merge_symbols(table, library.clone())
    verify(table)
    return entry if entry.block else _sequence_named(entry.sym_name.value, table) or entry


def _binding(text: str, payload: Op) -> Sequence[Entity]:
    if text.startswith("#"):
        try:
            return [IntegerAttr(int(number)) for number in text[1:].split(";")]
        except ValueError:
            raise payload.plain_error(f"couldn't parse integer pass argument {text}") from None
    ops = [op for op in payload.walk_post_order() if op.name == text.removeprefix("^")]
    return [result for op in ops for result in op.results] if text.startswith("^") else ops


def preload_library(root: Op, *, transform_library_paths: tuple[str, ...] = ()) -> None:
    """Read named sequences for --transform-interpreter, later in the same pipeline, to run or to call.

    transform-library-paths: files, or folders whose .mlir files are all read.
    """
    from pyopt.schedules.libraries import merge_symbols

    shared = left_for_later_passes()
    library = shared[_LIBRARY].clone() if _LIBRARY in shared else Module.build("__transform")
    library.set_attribute(WITH_NAMED_SEQUENCE, UNIT)
    for path in map(Path, transform_library_paths):
        for file in sorted(path.glob("*.mlir")) if path.is_dir() else [path]:
            merge_symbols(library, _read_library(file, root))
    verify(library)
    shared[_LIBRARY] = library


def _read_library(file: Path, root: Op) -> Op:
    try:
        text = file.read_text("utf-8-sig", "surrogateescape")
    except OSError as fault:
        raise Error(f"failed to open transform file '{file}': {fault.strerror}", root.place()) from None
    module = parse(Source(text, str(file)))
    verify(module)
    return module


def erase_schedule(root: Op) -> None:
    """Erase every schedule, and leave the payload."""
    for op in root.walk():
        if isinstance(op, TransformOp) and not isinstance(op.parent, TransformOp):
            op.drop()


def infer_effects(root: Op) -> None:
    """Mark each argument of each named sequence as consumed or read-only, by what its body does."""
    for op in root.walk():
        if isinstance(op, NamedSequence) and not op.is_declaration and op.body.arguments:
            written = op.arg_attrs.items if op.arg_attrs else [DictionaryAttr({})] * len(op.body.arguments)
            entries = []
            for argument, entry in zip(op.body.arguments, written, strict=True):
                assert isinstance(entry, DictionaryAttr)
                entries.append(DictionaryAttr({**entry.entries, CONSUMED if is_consumed(argument) else READONLY: UNIT}))
            op.set_attribute("arg_attrs", ArrayAttr(entries))
