import pytest

from pyopt.support.excerpts import Excerpt


def test_it_reads_as_its_own_characters():
    middle = Excerpt("..ABCDEF..", 2, 8)
    assert (str(middle), len(middle), middle[:2], middle[4:99], middle[-1:]) == ("ABCDEF", 6, "AB", "EF", "F")


def test_equality_looks_at_every_character():
    long = "0" * 100_000
    assert Excerpt(f"x{long}", 1) == Excerpt(long)
    assert hash(Excerpt(f"x{long}", 1)) == hash(Excerpt(long))
    assert Excerpt(f"01{long}") != Excerpt(f"00{long}")
    assert "".join(Excerpt(f"x1{long}", 1).chunks()) == f"1{long}"


@pytest.mark.parametrize(("text", "repeats"), [("ABAB", True), ("ABBAAB", False), ("BABAB", False), ("ABAC", False)])
def test_repeats(text, repeats):
    assert Excerpt(f"AB{text}AB", 2, 2 + len(text)).repeats("AB") is repeats
