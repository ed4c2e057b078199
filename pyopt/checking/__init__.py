"""Judges whether two versions of a program compute the same."""

from pyopt.checking.equivalence import Verdict, check_equivalence, overall
from pyopt.checking.inputs import Inputs

__all__ = ["Inputs", "Verdict", "check_equivalence", "overall"]
