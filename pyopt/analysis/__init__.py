"""Facts about the IR, computed without changing it."""
