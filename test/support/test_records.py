from __future__ import annotations

import pytest

from pyopt.support.records import NamedTuple


class Span(NamedTuple):
    start: int
    end: int = 10

    @property
    def length(self):
        return self.end - self.start

    def __str__(self):
        return f"{self.start}..{self.end}"


def test_a_record_is_a_tuple_with_defaults_and_methods():
    span = Span(4)
    assert (span, span.length, str(span._replace(end=6))) == ((4, 10), 6, "4..6")
    assert Span.__module__ == __name__
    with pytest.raises(TypeError):
        Span()
