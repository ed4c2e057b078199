"""Generated programs keep their values through every pass. docs/fuzzing.md describes the longer runs."""

import itertools

import pytest
from programs import generate
from programs.checking import SOUND, Subject
from programs.pipelines import PIPELINES, pipelines_for

from pyopt import parse, run_passes
from pyopt.checking import check_equivalence

_PROGRAMS, _A_TEST, _OTHER_PIPELINES = 250, 25, 12


@pytest.mark.parametrize("first", range(0, _PROGRAMS, _A_TEST))
def test_no_pass_breaks_a_program(first):
    """`python fuzz/campaign.py SEED --show` prints the program of a failure."""
    subjects = [Subject(generate(seed)) for seed in range(first, first + _A_TEST)]
    outcomes = {
        (subject.program.seed, pipeline): subject.check(pipeline)
        for subject in subjects
        for pipeline in pipelines_for(subject.program.seed, _OTHER_PIPELINES)
    }
    assert {case: outcome[:2] for case, outcome in outcomes.items() if outcome.verdict not in SOUND} == {}
    assert any(outcome.verdict == "agrees" for outcome in outcomes.values())


def test_those_programs_meet_every_pipeline():
    assert {pipeline for seed in range(_PROGRAMS) for pipeline in pipelines_for(seed, _OTHER_PIPELINES)} == {*PIPELINES}


def test_optimized_programs_also_agree_on_other_sizes_and_values():
    verdicts = {}
    for seed in range(40):
        before = parse(generate(seed).text)
        after = before.clone()
        run_passes(after, "optimize")
        verdicts[seed] = check_equivalence(before, after, trials=4)[0]
    assert [f"{seed}: {verdict}" for seed, verdict in verdicts.items() if verdict.outcome == "differ"] == []
    assert sum(verdict.outcome == "agree" for verdict in verdicts.values()) >= 35


def test_a_seed_always_gives_the_same_program():
    assert generate(7) == generate(7) != generate(17)


def test_a_wrong_program_is_noticed():
    subject = next(
        subject for subject in map(Subject, map(generate, range(50))) if "arith.subi" in subject.program.text
    )
    assert subject.execute(parse(subject.program.text.replace("arith.subi", "arith.addi"))).verdict == "wrong value"


def test_a_run_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr("programs.checking.run_pipeline", lambda *_: any(False for _ in itertools.count()))
    assert Subject(generate(0)).check("cse", seconds=0.05).verdict == "too slow"
