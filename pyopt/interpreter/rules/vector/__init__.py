"""Vector ops. Importing the modules registers their rules."""

from pyopt.interpreter.rules.vector import arithmetic, elements, masks, memory, printing  # noqa: F401
