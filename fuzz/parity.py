"""Compares pyopt's text with the reference tools', and says why it differs."""

import departures
import reference
from programs import schedules
from programs.pipelines import COLLAPSE, FUSE_KEEPING_OUTS

import pyopt
from pyopt.checking import check_equivalence

UNEXPLAINED = "text differs, unexplained"
_INVALID = "text differs, upstream's IR is invalid"
_PYOPT_ONLY = (
    COLLAPSE,
    FUSE_KEEPING_OUTS,
    "optimize",
    "evaluate-constants",
    "linalg-channels-last",
    "linalg-convolutions-to-matmuls",
    "linalg-factor-scales",
    "linalg-fold-scales-into-weights",
    "linalg-fuse-into-readers",
    "linalg-generalize-for-fusion",
    "linalg-hoist-invariants",
    "linalg-raise-attention",
    "linalg-raise-rotations",
    "linalg-raise-softmax",
    "linalg-reassociate",
    "linalg-tile-and-fuse",
    "linalg-weights-to-panels",
    "linalg-restore-named-ops",
)


def is_comparable(pipeline):
    """Upstream's multi-use test pattern is left out: it often never ends, and each time that takes seconds to tell."""
    return pipeline.partition("{")[0] not in _PYOPT_ONLY and "multiuse" not in pipeline


def compare(pipeline, cases):
    """A verdict for each pair of a `Subject` and the text that pyopt made of it."""
    texts = [schedules.with_schedule(subject.program.text, subject.program.seed, pipeline) for subject, _ in cases]
    outputs = reference.optimize_each(reference.command_for(schedules.passes_of(pipeline)), texts)
    return [_verdict(pipeline, *case, output) for case, output in zip(cases, outputs, strict=True)]


def _verdict(pipeline, subject, ours, theirs):
    if theirs is None:
        return "text differs, upstream crashes or never ends"
    if theirs.strip() == ours.strip():
        return "text is the same"
    if not theirs:
        return _INVALID
    try:
        module = pyopt.parse(theirs)
    except pyopt.Error:
        return UNEXPLAINED if reference.optimize_each(["mlir-opt-22"], [theirs])[0] else _INVALID
    if subject.execute(module).verdict == "wrong value":
        return "text differs, upstream's values are wrong"
    if pipeline in schedules.PIPELINES:
        return UNEXPLAINED
    if condition := departures.by_stand_ins(subject.module, pipeline, theirs):
        return f"text differs on purpose: {condition}"
    if any(verdict.outcome == "differ" for verdict in check_equivalence(subject.module, module, trials=8)):
        return "text differs, upstream's values are wrong"  # On other sizes or values than the program's own.
    if condition := departures.by_remarks(subject.module, pipeline):
        return f"text differs on purpose, by its remark: {condition}"
    return UNEXPLAINED
