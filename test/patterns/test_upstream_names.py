"""The table of upstream's names follows the patterns."""

from pyopt import registry
from pyopt.ir.dialect import load
from pyopt.patterns.upstream_names import UPSTREAM_NAMES
from pyopt.rewrite.pattern import loaded


def test_every_row_names_a_canonicalisation_pattern():
    dialects = map(registry.find_dialect, list(registry.DIALECTS))
    parts = [part for dialect in dialects for part in (dialect.general_canonicalizations, dialect.canonicalizations)]
    assert set(UPSTREAM_NAMES) - {pattern.name for part in parts for pattern in loaded(load(part))} == set()
