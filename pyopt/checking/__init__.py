"""Judges whether two versions of a program compute the same."""

from pyopt.checking.equivalence import check_equivalence
from pyopt.checking.inputs import Inputs
from pyopt.checking.verdicts import Equivalence, Verdict, overall

__all__ = ["Equivalence", "Inputs", "Verdict", "check_equivalence", "overall"]
