"""Finds the pass that changed a value, in the IR that a compiler printed after each pass."""
