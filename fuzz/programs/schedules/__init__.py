"""Seeded schedules for generated programs. The pipeline `schedule:NAME` draws one of that kind and runs it."""

import pyopt
from programs.schedules import layouts, tiling
from programs.schedules.draft import Draft

KINDS = {**tiling.KINDS, **layouts.KINDS}
"""By name, a function that adds steps to a `Draft`."""
_PREFIX = "schedule:"
PIPELINES = [_PREFIX + name for name in KINDS]
LAYOUT_PIPELINES = [_PREFIX + name for name in layouts.KINDS]
_ERASE = "test-transform-dialect-erase-schedule"
_PASSES = f"transform-interpreter,{_ERASE}"


def passes_of(pipeline):
    return _PASSES if pipeline.startswith(_PREFIX) else pipeline


def prepare(module, seed, pipeline):
    """A copy of the module that holds the pipeline's schedule, if it is one, and the passes to run on it."""
    module = module.clone()
    if pipeline.startswith(_PREFIX):
        draft = Draft(module, f"{seed} {pipeline}")
        KINDS[pipeline.removeprefix(_PREFIX)](draft)
        module.body.insert(pyopt.parse(draft.text()))
    return module, passes_of(pipeline)


def left_alone(module):
    """The text that a schedule leaves if it changes nothing."""
    module = module.clone()
    pyopt.run_passes(module, _ERASE)
    return pyopt.to_text(module)


def with_schedule(text, seed, pipeline):
    return pyopt.to_text(prepare(pyopt.parse(text), seed, pipeline)[0]) if pipeline.startswith(_PREFIX) else text
