import random

import pytest

from pyopt.support.excerpts import Excerpt, HexDigits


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


@pytest.mark.parametrize("size", [4, 5000, 100_000])
@pytest.mark.parametrize("is_splat", [False, True])
def test_bytes_and_their_text_are_one_key(size, is_splat):
    data = b"\xab\x01" * (size // 2) if is_splat else random.Random(size).randbytes(size)
    digits, text = HexDigits(data), Excerpt(data.hex().upper())
    assert {digits: "found"}[text] == "found"
    assert digits.repeats(digits[:4]) == text.repeats(text[:4]) == is_splat
