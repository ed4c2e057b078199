"""Guesses at what a mistyped name was meant to be."""

from __future__ import annotations

from collections.abc import Iterable


def did_you_mean(word: str, known: Iterable[str], prefix: str = "") -> str:
    """The end of an error message that names the closest of `known`; empty when none is close."""
    from difflib import get_close_matches

    closest = get_close_matches(word, sorted(known), n=1, cutoff=0.75)
    return f"; did you mean '{prefix}{closest[0]}'?" if closest else ""
