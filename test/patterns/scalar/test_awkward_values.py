"""Every fold and scalar pattern is executed on signed zeros, NaN, infinities and the limits of its types."""

import random
from collections import Counter

import folds
import pytest

from pyopt.dialects import arith
from pyopt.dialects import complex as complex_dialect


def faults_alone(kinds):
    rng, counts = random.Random(0), Counter()
    return list(folds.faults((term for kind in kinds for term in folds.single_ops(kind, rng, 4)), counts)), counts


def test_every_scalar_op_is_tried():
    assert [kind.name for kind in folds.scalar_ops() if not folds.forms_of(kind)] == []


@pytest.mark.parametrize("dialect", folds.DIALECTS)
def test_each_op_alone(dialect):
    faults, counts = faults_alone([kind for kind in folds.scalar_ops() if kind.name.startswith(f"{dialect}.")])
    assert faults == []
    assert counts["rewritten"] > 20


def test_random_terms():
    rng, counts = random.Random(0), Counter()
    assert list(folds.faults((folds.random_term(rng) for _ in range(2000)), counts)) == []
    assert counts["rewritten"] > 200


@pytest.mark.parametrize(
    ("kind", "name", "false"),
    [
        (arith.AddF, "neutral", 0.0),
        (arith.MaxNumF, "neutral", float("-inf")),
        (arith.SubI, "fold", lambda op: op.rhs if op.lhs.constant and not op.lhs.constant.bits else None),
        (complex_dialect.Mul, "needed_flags", frozenset()),
        (complex_dialect.Add, "needed_flags", frozenset()),
    ],
)
def test_a_false_fold_is_found(monkeypatch, kind, name, false):
    monkeypatch.setattr(kind, name, false)
    assert faults_alone([kind])[0]
