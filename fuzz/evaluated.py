"""Holds `--evaluate-constants` to LLVM's mlir-runner, which shares no arithmetic with it.

python fuzz/evaluated.py 0:400

A generated program's arguments become constants. LLVM then runs it as it is and as the pass leaves it.
"""

import math
import re
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import programs
from against_runner import define, printed_numbers
from campaign import seed_ranges
from programs.checking import Subject

import pyopt

_BATCH = 10
_TOLERANCE = 1e-5
"""For floats, whose math functions and sums may round differently."""


def versions(seed):
    """The closed program before and after the pass; none if it is not in f32 and integers, or nothing is evaluated."""
    program = programs.generate(seed)
    if "?" in program.text or re.search("f16|f64|complex|memref", program.text):
        return []
    subject = Subject(program)
    pairs = zip(program.arguments, subject.trial.arguments, strict=True)
    constants = [define(value.name, value, array.data) for (value, _), array in pairs]
    header, _, body = program.text.partition("\n")
    module = pyopt.parse("\n".join([re.sub(r"\(.*?\)", "()", header, count=1), *constants, body]))
    texts = []
    for pipeline in "canonicalize", "evaluate-constants":
        pyopt.run_passes(module, pipeline)
        texts.append("\n".join(map(pyopt.to_text, module.body.ops)))
    function, trial = module.body.ops[0], SimpleNamespace(arguments=[])
    closed = [program._replace(seed=2 * seed + at, text=text, arguments=[]) for at, text in enumerate(texts)]
    return [SimpleNamespace(program=each, function=function, trial=trial) for each in closed] * (texts[0] != texts[1])


def verdict(function, before, after):
    """Each result is printed as its sizes and then its elements, a float as the bits of an f64."""
    if len(before) != len(after):
        return "DIFFERS in shape"
    end = 0
    for type in function.signature.results:
        start, end = end + type.rank, end + type.rank + math.prod(type.shape)
        old, new = (np.array(numbers[start:end], np.int64) for numbers in (before, after))
        if str(type.element) == "f32":
            old, new = old.view(np.float64), new.view(np.float64)
            margin = _TOLERANCE * abs(old[np.isfinite(old)]).max(initial=1)
            if not np.allclose(old, new, rtol=0, atol=margin, equal_nan=True):
                return "DIFFERS in value"
        elif not np.array_equal(old, new):
            return "DIFFERS in value"
    return "agrees"


def verdicts(subjects):
    try:
        numbers = printed_numbers(subjects)
    except ChildProcessError:
        pairs = [subjects[at : at + 2] for at in range(0, len(subjects), 2)]
        return [outcome for pair in pairs for outcome in verdicts(pair)] if len(pairs) > 1 else ["not run"]
    return list(map(verdict, [subject.function for subject in subjects[::2]], numbers[::2], numbers[1::2]))


def main(seeds):
    counts, subjects = Counter(), [subject for seed in seeds for subject in versions(seed)]
    for start in range(0, len(subjects), 2 * _BATCH):
        batch = subjects[start : start + 2 * _BATCH]
        for subject, outcome in zip(batch[::2], verdicts(batch), strict=True):
            counts[outcome] += 1
            if outcome.startswith("DIFFERS"):
                print(f"seed {subject.program.seed // 2}: {outcome}", flush=True)
    print(*(f"{count:9} {outcome}" for outcome, count in counts.most_common()), sep="\n")
    return int(not counts["agrees"] or any(outcome.startswith("DIFFERS") for outcome in counts))


if __name__ == "__main__":
    sys.exit(main(seed_ranges(sys.argv[1])))
