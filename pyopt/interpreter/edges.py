"""The former place of `analysis.signatures`."""

from pyopt.analysis.signatures import passed_values as passed_values
