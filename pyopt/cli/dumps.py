"""`pyopt-equiv INPUT --dumps LOG`"""

from __future__ import annotations

from collections.abc import Callable

from pyopt.hunting.dumps.history import History, Version, entry_points
from pyopt.hunting.dumps.hunt import Hunt
from pyopt.hunting.dumps.judging import Judge
from pyopt.hunting.dumps.logs import read_dumps
from pyopt.hunting.dumps.search import Search
from pyopt.interpreter.functions import functions_of
from pyopt.ir.core import Op
from pyopt.support.diagnostics import Error
from pyopt.support.progress import Progress


def hunt_in_log(
    input: Op, path: str, only: Op | None, judge: Judge, supply_weights: Callable[[Op], None], runs_all: bool
) -> Hunt:
    names = [name for name, function in functions_of(input).items() if function is only] or entry_points(input)
    if not names:
        raise Error("the input defines no function")
    history, progress = History(input, read_dumps(path), supply_weights), Progress()
    if not history.slots:
        raise Error(f"no dump in '{path}' shows @{names[0]}; is it the log of this input?")

    def announce(function: str, version: Version) -> None:
        dump = history.dumps[version.number]
        progress.write(f"checking @{function} in dump {version.number + 1} of {len(history.dumps)}, {dump}")

    try:
        return Hunt(Search(history, judge, runs_all, announce), names)
    finally:
        progress.write("")
