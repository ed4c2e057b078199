"""The ops of iree_linalg_ext and tm_tensor."""

from pyopt.interpreter.rules.linalg_ext import indexed, mapped, rows  # noqa: F401
