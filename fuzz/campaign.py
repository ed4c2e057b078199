"""Sends generated programs through the passes, and counts the verdicts.

python fuzz/campaign.py 0:50000 [--others N] [--compare REGEX]
"""

import argparse
import gc
import random
import re
import sys
import time
from collections import Counter, defaultdict

import parity
import programs
from programs import schedules
from programs.checking import SOUND, Subject
from programs.pipelines import AIMS, PIPELINES, pipelines_for

_ROUND = 1000
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def seed_ranges(text):
    """From `7,100:200`."""
    bounds = [[int(bound) for bound in part.split(":")] for part in text.split(",")]
    return [seed for first, *end in bounds for seed in range(first, *(end or [first + 1]))]


def shown(seed, pipelines):
    """The program, with its schedule if the first pipeline is one."""
    text = programs.generate(seed).text
    return schedules.with_schedule(text, seed, pipelines[0]) if pipelines else text


def outcomes(subject, options):
    seed = subject.program.seed
    pipelines = options.only or pipelines_for(seed, options.others)
    yield from ((pipeline, subject.check(pipeline)) for pipeline in pipelines)
    rest = [kind for kind in schedules.PIPELINES if kind not in pipelines] if options.one_schedule else []
    for kind in random.Random(seed).sample(rest, len(rest)):
        yield kind, (outcome := subject.check(kind))
        if outcome.verdict not in ("unchanged", "refused"):
            return


def run_round(seeds, options, counts):
    """Count the verdicts on these seeds, and print each one that needs looking into."""
    to_compare = defaultdict(list)
    for seed in seeds:
        subject = Subject(programs.generate(seed))
        for pipeline, outcome in outcomes(subject, options):
            counts[pipeline][outcome.verdict] += 1
            if outcome.verdict not in SOUND:
                print(f"seed {seed}, {pipeline}: {outcome.verdict}: {outcome.detail}", flush=True)
                if options.first:
                    sys.exit(1)
            elif options.compare and re.search(options.compare, pipeline) and parity.is_comparable(pipeline):
                if outcome.verdict == "unchanged" and not outcome.text:
                    continue
                to_compare[pipeline].append((subject, outcome.text))
    for pipeline, cases in to_compare.items():
        for (subject, _), verdict in zip(cases, parity.compare(pipeline, cases), strict=True):
            counts[pipeline][verdict] += 1
            if verdict == parity.UNEXPLAINED:
                print(f"seed {subject.program.seed}, {pipeline}: {verdict}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seeds", type=seed_ranges, help="such as 7,100:200")
    parser.add_argument("--others", type=int, default=len(PIPELINES), help="pipelines besides those a program aims at")
    parser.add_argument("--only", action="append", metavar="PIPELINE", help="run this pipeline alone")
    parser.add_argument("--compare", metavar="REGEX", help="for these pipelines, compare the text with upstream's")
    parser.add_argument("--family", choices=AIMS, help="leave out the programs of other families")
    parser.add_argument("--first", action="store_true", help="stop at the first failure")
    parser.add_argument("--show", action="store_true", help="only print the programs")
    parser.add_argument("--schedules", action="store_true", help="run every kind of schedule, and no pass")
    parser.add_argument("--one-schedule", action="store_true", help="also try schedules until one changes the program")
    options = parser.parse_args()
    options.only = schedules.PIPELINES if options.schedules else options.only
    options.seeds = [seed for seed in options.seeds if options.family in (None, programs.family_of(seed))]
    if options.show:
        print("// -----\n".join(shown(seed, options.only) for seed in options.seeds), end="")
        return 0

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    counts = defaultdict(Counter)
    for start in range(0, len(options.seeds), _ROUND):
        run_round(options.seeds[start : start + _ROUND], options, counts)
        print(f"{min(start + _ROUND, len(options.seeds))} programs, {time.process_time():.0f} s", file=sys.stderr)
    total = sum(counts.values(), Counter())
    for title, verdicts in [*sorted(counts.items()), ("all", total)]:
        print(title, *(f"{count:9} {verdict}" for verdict, count in sorted(verdicts.items())), sep="\n")
    return int(any(verdict not in SOUND and not verdict.startswith("text") for verdict in total))


if __name__ == "__main__":
    sys.exit(main())
