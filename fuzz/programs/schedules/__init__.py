"""Seeded schedules for generated programs. The pipeline `schedule:NAME` draws one of that kind and runs it."""

import pyopt
from programs.schedules import layouts, tiling
from programs.schedules.draft import Draft

KINDS = {**tiling.KINDS, **layouts.KINDS}
"""By name, a function that adds steps to a `Draft`."""
_PREFIX = "schedule:"
PIPELINES = [_PREFIX + name for name in KINDS]
LAYOUT_PIPELINES = [_PREFIX + name for name in layouts.KINDS]
_PASSES = "transform-interpreter,test-transform-dialect-erase-schedule"


def passes_of(pipeline):
    return _PASSES if pipeline.startswith(_PREFIX) else pipeline


def draft_for(module, seed, pipeline):
    """The pipeline's schedule for this module, or None if it is not one."""
    if not pipeline.startswith(_PREFIX):
        return None
    draft = Draft(module, f"{seed} {pipeline}")
    KINDS[pipeline.removeprefix(_PREFIX)](draft)
    return draft


def with_schedule(text, seed, pipeline):
    if not (draft := draft_for(pyopt.parse(text), seed, pipeline)):
        return text
    module = draft.marked_payload()
    module.body.insert(pyopt.parse(draft.text()))
    return pyopt.to_text(module)
