"""Moved to pyopt.analysis.signatures."""

from pyopt.analysis.signatures import passed_values

__all__ = ["passed_values"]
